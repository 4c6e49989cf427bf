(** Checking deaths by running the worms, and that a catalogue covers the whole decision tree. *)

From Coq Require Import Arith NArith List Bool Lia.
From Wormery Require Import Worm Steps Runner Exits.
Import ListNotations.

(** * The checker *)

Definition for_ever (_ : runner) := false.

Definition seen_after (rule : list nat) (steps : N) : option situation :=
  match run_until for_ever (N.to_nat steps) (runner_of rule) with
  | (last, 0) => Some (runner_sees last)
  | _ => None
  end.

(** That a worm never dies takes a certificate. *)
Definition check_by_running (e : entry) : bool :=
  match e with
  | NeverDies _ => false
  | DiesAt rule steps => match seen_after rule steps with Some [] => true | _ => false end
  | AliveAt prefix steps =>
    match seen_after prefix steps with Some (_ :: _) => true | _ => false end
  end.

(** If the worm stops for want of a digit: the digits that it could take. *)
Definition wanted_after (prefix : list nat) : option situation :=
  let (last, _) := run_until for_ever patience (runner_of prefix) in
  let m := mind (walker last) in
  match runner_sees last, choose (runner_sees last) m, unused m with
  | _ :: _, None, [] => Some (runner_sees last)
  | _, _, _ => None
  end.

Definition digits_of (e : entry) : list nat :=
  match e with NeverDies digits | DiesAt digits _ | AliveAt digits _ => digits end.

(** Every branch below [prefix] reaches an entry, or is a mirror image. *)
Fixpoint check_branches (entries : list entry) (depth : nat) (prefix : list nat) : bool :=
  if 2 <? hd 0 prefix then true
  else if in_dec same_digits prefix (map digits_of entries) then true
  else match depth, wanted_after prefix with
       | S less, Some turns =>
         forallb (fun turn => check_branches entries less (prefix ++ [turn])) turns
       | _, _ => false
       end.

(** A rule has at most one digit for each situation, so 31 is deep enough. *)
Definition check_tree (entries : list entry) : bool := check_branches entries 31 [].

(** * Running is sound *)

Lemma seen_after_sound rule steps free :
  seen_after rule steps = Some free ->
  exists w, after (N.to_nat steps) (newborn rule) = Some w /\ sees w = free.
Proof.
  unfold seen_after. destruct (run_until _ _ _) as [last [|]] eqn:ran; [intros [= <-]|easy].
  apply run_rule_sound in ran as (taken & -> & reached & ->). eauto.
Qed.

Theorem running_is_sound e : check_by_running e = true -> holds e.
Proof.
  destruct e as [|rule steps|rule steps]; cbn [check_by_running holds]; [easy| |];
    destruct (seen_after rule steps) as [[|]|] eqn:seen; try easy; intros _;
    apply seen_after_sound in seen as (w & reached & free); exists w; now rewrite free.
Qed.

(** * Digits that are not yet used make no difference *)

Definition more (rest : list nat) (m : memory) := Memory (habits m) (unused m ++ rest).
Definition given (rest : list nat) (w : worm) := with_mind (more rest (mind w)) w.

Lemma choose_more rest free m turn next :
  choose free m = Some (turn, next) -> choose free (more rest m) = Some (turn, more rest next).
Proof.
  unfold choose. change (recall free (more rest m)) with (recall free m). cbn [more unused].
  destruct free as [|first [|]]; [easy|now intros [= <- <-]|].
  destruct (recall _ m) as [[]|]; [now intros [= <- <-]|].
  destruct (unused m); [easy|]. cbn [app]. destruct (existsb _ _); [now intros [= <- <-]|easy].
Qed.

Lemma after_given rest steps : forall w last,
  after steps w = Some last -> after steps (given rest w) = Some (given rest last).
Proof.
  induction steps as [|steps IH]; intros w last; cbn [after]; [now intros [= <-]|].
  unfold given at 1. rewrite step_with_mind. unfold step.
  destruct (choose (sees w) (mind w)) as [[turn m]|] eqn:chosen; [|easy].
  rewrite (choose_more _ _ _ _ _ chosen). apply (IH (crawl w _ m)).
Qed.

Lemma newborn_given prefix rest : newborn (prefix ++ rest) = given rest (newborn prefix).
Proof. reflexivity. Qed.

(** * Every rule is found *)

Lemma wanted_after_sound prefix turns rest :
  wanted_after prefix = Some turns -> is_rule (prefix ++ rest) ->
  exists turn later, rest = turn :: later /\ In turn turns.
Proof.
  unfold wanted_after. destruct (run_until _ _ _) as [last spare] eqn:ran.
  apply run_rule_sound in ran as (steps & _ & reached & ->). set (w := walker last) in *.
  intros wanted (_ & _ & only_death_stops).
  specialize (only_death_stops steps _ (after_given rest _ _ _ reached)).
  unfold given in only_death_stops. rewrite step_with_mind in only_death_stops.
  change (sees (with_mind _ w)) with (sees w) in only_death_stops.
  revert wanted only_death_stops. unfold choose.
  change (recall (sees w) (more rest (mind w))) with (recall (sees w) (mind w)). cbn [more unused].
  destruct (sees w) as [|first [|second others]]; [easy..|].
  destruct (recall _ _) as [[]|]; [easy|]. destruct (unused (mind w)); [|now destruct existsb].
  intros [= <-]. destruct rest as [|turn later]; cbn [app]; [now intros stuck; discriminate stuck|].
  destruct (existsb _ _) eqn:is_free; [intros _|now intros stuck; discriminate stuck].
  apply existsb_exists in is_free as (? & ? & <-%Nat.eqb_eq). eauto.
Qed.

Lemma check_branches_sound entries depth : forall prefix rest,
  check_branches entries depth prefix = true -> is_rule (prefix ++ rest) ->
  exists e later, In e entries /\ prefix ++ rest = digits_of e ++ later.
Proof.
  induction depth as [depth IH] using lt_wf_ind. intros prefix rest checked rule.
  assert (canonical : 2 <? hd 0 prefix = false).
  { apply Nat.ltb_ge. destruct prefix; [cbn; lia|apply rule]. }
  destruct (in_dec same_digits prefix (map digits_of entries)) as [listed|] eqn:found.
  { clear found. apply in_map_iff in listed as (e & <- & listed). eauto. }
  destruct depth as [|less]; cbn [check_branches] in checked;
    rewrite canonical, found in checked; [easy|].
  destruct (wanted_after prefix) as [turns|] eqn:wanted; [|easy].
  destruct (wanted_after_sound _ _ _ wanted rule) as (turn & later & -> & is_free).
  rewrite forallb_forall in checked. change (turn :: later) with ([turn] ++ later) in *.
  rewrite app_assoc in *. apply (IH less); auto.
Qed.

(** A worm that dies, or lives for ever, has no use for more digits. *)
Lemma no_more_digits e rest :
  holds e -> is_rule (digits_of e ++ rest) -> covers e (digits_of e ++ rest).
Proof.
  intros fate (_ & (steps & w & reached & used) & _).
  assert (enough : lives steps (newborn (digits_of e)) -> digits_of e ++ rest = digits_of e).
  { intros [v also_reached%(after_given rest)]. rewrite newborn_given, also_reached in reached.
    injection reached as <-. apply app_eq_nil in used as [_ ->]. apply app_nil_r. }
  destruct e as [rule|rule length|prefix length]; cbn [covers digits_of] in *; [| |eauto].
  - apply enough, fate.
  - destruct fate as (dead & died & starved). apply enough.
    destruct (le_lt_dec steps (N.to_nat length)); [eapply lives_fewer; [exists dead|]; eauto|].
    replace steps with (N.to_nat length + S (steps - N.to_nat length - 1)) in reached by lia.
    rewrite after_add, newborn_given, (after_given _ _ _ _ died) in reached. cbn [after] in reached.
    unfold given in reached. now rewrite step_with_mind, starved in reached.
Qed.

Theorem tree_is_sound entries :
  Forall holds entries -> check_tree entries = true -> is_catalogue entries.
Proof.
  intros all_hold checked. split; [easy|]. intros digits rule.
  destruct (check_branches_sound _ _ [] digits checked rule) as (e & later & listed & same).
  cbn [app] in same. subst digits. exists e. rewrite Forall_forall in all_hold.
  auto using no_more_digits.
Qed.

(** Gathers a long list of theorems. [Forall_cons] would repeat the rest of the list for each. *)
Lemma all_proved (proved : list (sig holds)) : Forall holds (map (@proj1_sig _ _) proved).
Proof. apply Forall_map, Forall_forall. now intros []. Qed.
