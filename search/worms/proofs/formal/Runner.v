(** Worm.v finds an eaten edge by going back through the whole trail. A runner takes the same steps
    quickly, by keeping each vertex's eaten edges in a dictionary. *)

From Coq Require Import ZArith List Bool.
From Wormery Require Import Worm Steps Dictionary.
Import ListNotations.

(** * Masks: which of a vertex's six edges are eaten *)

Inductive mask := Mask (d0 d1 d2 d3 d4 d5 : bool).

Definition mask_of (is_eaten : direction -> bool) : mask :=
  Mask (is_eaten D0) (is_eaten D1) (is_eaten D2) (is_eaten D3) (is_eaten D4) (is_eaten D5).

Definition has (m : mask) (d : direction) : bool :=
  let (d0, d1, d2, d3, d4, d5) := m in
  match d with D0 => d0 | D1 => d1 | D2 => d2 | D3 => d3 | D4 => d4 | D5 => d5 end.

Definition untouched : mask := mask_of (fun _ => false).
Definition eat (d : direction) (m : mask) := mask_of (fun e => has m e || direction_beq e d).
Definition mask_at (w : worm) (p : vertex) : mask := mask_of (eaten w p).

Lemma has_mask_at w p d : has (mask_at w p) d = eaten w p d.
Proof. now destruct d. Qed.

Lemma mask_after_crawl w d m p :
  mask_at (crawl w d m) p =
  if same_vertex p (neighbour (position w) d) then eat (opposite d) (mask_at w p)
  else if same_vertex p (position w) then eat d (mask_at w p)
  else mask_at w p.
Proof.
  pose proof (neighbour_differs (position w) d).
  unfold eat, mask_at, mask_of. cbn [crawl eaten has].
  destruct (same_vertex_spec p (neighbour (position w) d)), (same_vertex_spec p (position w));
    cbn [andb]; rewrite ?orb_false_r; congruence.
Qed.

(** * Runners *)

Record runner := Runner { walker : worm; masks : dictionary mask }.

Definition key_of (p : vertex) : list Z := [fst p; snd p].
Definition mask_in (known : dictionary mask) (p : vertex) := get_or untouched known (key_of p).
Definition eat_in known p d := set known (key_of p) (eat d (mask_in known p)).

Definition runner_of (rule : list nat) : runner := Runner (newborn rule) empty.

Definition runner_sees (r : runner) : situation :=
  free_turns (has (mask_in (masks r) (position (walker r)))) (heading (walker r)).

Definition runner_step (r : runner) : option runner :=
  let w := walker r in
  match choose (runner_sees r) (mind w) with
  | Some (turn, m) =>
    let d := turned (heading w) turn in
    let known := eat_in (masks r) (position w) d in
    Some (Runner (crawl w d m) (eat_in known (neighbour (position w) d) (opposite d)))
  | None => None
  end.

(** Runs until [done], or the worm stops, or the fuel is spent. Also gives the fuel that is left. *)
Fixpoint run_until (done : runner -> bool) (fuel : nat) (r : runner) : runner * nat :=
  match fuel with
  | O => (r, O)
  | S less =>
    if done r then (r, fuel)
    else match runner_step r with Some next => run_until done less next | None => (r, fuel) end
  end.

(** * A runner is faithful to its worm *)

Definition faithful (r : runner) : Prop := forall p, mask_in (masks r) p = mask_at (walker r) p.

Lemma key_of_injective p q : key_of p = key_of q -> p = q.
Proof. destruct p, q. now intros [= -> ->]. Qed.

Lemma mask_in_eat_in known q d p :
  mask_in (eat_in known q d) p =
  if same_vertex p q then eat d (mask_in known p) else mask_in known p.
Proof.
  unfold mask_in at 1, get_or, eat_in. rewrite get_set.
  destruct (same_key _ _) as [same%key_of_injective|], (same_vertex_spec p q); now subst.
Qed.

Lemma runner_of_faithful rule : faithful (runner_of rule).
Proof. intros p. unfold mask_in, get_or. cbn [runner_of masks]. now rewrite get_empty. Qed.

Lemma runner_sees_rightly r : faithful r -> runner_sees r = sees (walker r).
Proof. intros agrees. apply free_turns_ext. intros d. now rewrite agrees, has_mask_at. Qed.

Lemma runner_step_sound r next :
  faithful r -> runner_step r = Some next -> step (walker r) = Some (walker next) /\ faithful next.
Proof.
  intros agrees. unfold runner_step, step. rewrite runner_sees_rightly by easy.
  destruct (choose _ _) as [[turn m]|]; [intros [= <-]|easy]. split; [easy|].
  intros p. cbn [walker masks]. rewrite mask_after_crawl, !mask_in_eat_in, agrees.
  set (here := position _). set (d := turned _ _). pose proof (neighbour_differs here d).
  destruct (same_vertex_spec p (neighbour here d)), (same_vertex_spec p here); congruence.
Qed.

Lemma run_until_sound done fuel : forall r last spare,
  faithful r -> run_until done fuel r = (last, spare) ->
  exists steps, fuel = spare + steps /\ after steps (walker r) = Some (walker last)
                /\ faithful last.
Proof.
  induction fuel as [|less IH]; intros r last spare agrees; cbn [run_until].
  - intros [= <- <-]. now exists 0.
  - destruct (done r); [|destruct (runner_step r) as [next|] eqn:stepped].
    1, 3: intros [= <- <-]; exists 0; auto.
    apply runner_step_sound in stepped as [stepped still_agrees]; [|easy].
    intros (steps & -> & rest)%IH; [|easy]. exists (S steps). cbn [after]. now rewrite stepped.
Qed.

Lemma run_rule_sound done fuel rule last spare :
  run_until done fuel (runner_of rule) = (last, spare) ->
  exists steps, fuel = spare + steps /\ after steps (newborn rule) = Some (walker last)
                /\ runner_sees last = sees (walker last).
Proof.
  intros (steps & spent & reached & agrees)%run_until_sound; [|apply runner_of_faithful].
  exists steps. auto using runner_sees_rightly.
Qed.
