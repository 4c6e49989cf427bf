(** Once a worm has used every digit, its memory never changes. That memory is its exit table: a
    worm born with it makes the same trail, so certificates need speak only of the table. *)

From Coq Require Import ZArith List Lia.
From Wormery Require Import Worm Steps Runner.
Import ListNotations.

(** The direction in which the worm leaves a vertex, if it can do so without a new digit. *)
Definition exit (table : memory) (is_eaten : direction -> bool) (heading : direction) :=
  match choose (free_turns is_eaten heading) (Memory (habits table) []) with
  | Some (turn, _) => Some (turned heading turn)
  | None => None
  end.

Definition knows (table : memory) (w : worm) : Prop := mind w = Memory (habits table) [].

Definition born_knowing (table : memory) : worm :=
  with_mind (Memory (habits table) []) (newborn []).

(** How long a checker goes on with a loop before it says no. *)
Definition patience : nat := N.to_nat 10000.

Definition has_no_digits (r : runner) : bool := if unused (mind (walker r)) then true else false.

Definition table_of (rule : list nat) : option memory :=
  let (last, _) := run_until has_no_digits patience (runner_of rule) in
  if has_no_digits last then Some (mind (walker last)) else None.

Lemma exit_ext table is_eaten also_eaten heading :
  (forall d, is_eaten d = also_eaten d) ->
  exit table is_eaten heading = exit table also_eaten heading.
Proof. intros same. unfold exit. now rewrite (free_turns_ext _ _ _ same). Qed.

Lemma step_by_exit table w d :
  knows table w -> exit table (eaten w (position w)) (heading w) = Some d ->
  step w = Some (crawl w d (mind w)).
Proof.
  unfold step, exit, sees. intros ->. unfold choose.
  destruct (free_turns _ _) as [|only [|]]; [easy|now intros [= <-]|].
  destruct (recall _ _) as [[? turn]|]; [now intros [= <-]|easy].
Qed.

(** * A habit, once learned, is kept *)

Definition keeps (later earlier : memory) : Prop :=
  forall free habit, recall free earlier = Some habit -> recall free later = Some habit.

Lemma choose_keeps free m turn next later :
  choose free m = Some (turn, next) -> keeps later next ->
  keeps later m /\ choose free later = Some (turn, later).
Proof.
  unfold choose. destruct free as [|first [|second others]]; [easy|now intros [= <- <-]|].
  set (free := first :: second :: others).
  destruct (recall free m) as [[seen known]|] eqn:recalled.
  - intros [= <- <-] kept. now rewrite (kept _ _ recalled).
  - destruct (unused m) as [|digit rest]; [easy|]. destruct (existsb _ free); [|easy].
    intros [= <- <-] kept. split.
    + intros other habit old. apply kept. unfold recall. cbn [habits find fst].
      destruct (same_digits free other); [congruence|exact old].
    + rewrite (kept free (free, digit)); [easy|]. unfold recall. cbn [habits find fst].
      now destruct (same_digits free free).
Qed.

Lemma after_keeps later steps : forall w last,
  after steps w = Some last -> keeps later (mind last) ->
  keeps later (mind w) /\ after steps (with_mind later w) = Some (with_mind later last).
Proof.
  induction steps as [|steps IH]; intros w last; cbn [after]; [now intros [= <-]|].
  rewrite step_with_mind. unfold step.
  destruct (choose (sees w) (mind w)) as [[turn m]|] eqn:chosen; [|easy].
  intros reached kept. destruct (IH _ _ reached kept) as [kept_next same_trail].
  now destruct (choose_keeps _ _ _ _ _ chosen kept_next) as [? ->].
Qed.

Theorem never_dies_by_table rule table :
  table_of rule = Some table -> (forall steps, lives steps (born_knowing table)) -> never_dies rule.
Proof.
  unfold table_of. destruct (run_until _ _ _) as [last spare] eqn:ran.
  apply run_rule_sound in ran as (learning & _ & reached & _). unfold has_no_digits.
  destruct (walker last) as [p h trail [learned [|]]]; [|easy]. intros [= <-] immortal steps.
  apply (lives_fewer steps (learning + steps)); [|lia].
  destruct (after_keeps (Memory learned []) _ _ _ reached) as [_ same_trail]; [easy|].
  specialize (immortal (learning + steps)). unfold lives in *. rewrite after_add in *.
  change (born_knowing _) with (with_mind (Memory learned []) (newborn rule)) in immortal.
  now rewrite same_trail in immortal; rewrite reached.
Qed.
