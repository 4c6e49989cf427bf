(** Plain facts about the grid and about taking steps. *)

From Coq Require Import ZArith List Bool Lia.
From Wormery Require Import Worm.
Import ListNotations.

Definition origin : vertex := (0, 0)%Z.

Lemma same_vertex_spec p q : reflect (p = q) (same_vertex p q).
Proof.
  apply iff_reflect. destruct p, q. unfold same_vertex. cbn.
  rewrite andb_true_iff, !Z.eqb_eq. intuition congruence.
Qed.

Lemma same_vertex_iff p q : same_vertex p q = true <-> p = q.
Proof. symmetry. apply reflect_iff, same_vertex_spec. Qed.

Lemma same_direction_iff d e : direction_beq d e = true <-> d = e.
Proof. destruct d, e; easy. Qed.

Lemma opposite_twice d : opposite (opposite d) = d.
Proof. now destruct d. Qed.

Lemma neighbour_and_back p d : neighbour (neighbour p d) (opposite d) = p.
Proof. destruct p, d; unfold neighbour; cbn; f_equal; lia. Qed.

Lemma neighbour_differs p d : neighbour p d <> p.
Proof. destruct p, d; intros [= ? ?]; lia. Qed.

Lemma free_turns_ext is_eaten also_eaten heading :
  (forall d, is_eaten d = also_eaten d) ->
  free_turns is_eaten heading = free_turns also_eaten heading.
Proof. intros same. apply filter_ext. intros turn. now rewrite same. Qed.

Lemma after_add first second w :
  after (first + second) w = match after first w with Some v => after second v | None => None end.
Proof.
  revert w. induction first as [|first IH]; intros w; cbn; [easy|]. now destruct (step w).
Qed.

Definition lives (steps : nat) (w : worm) : Prop := exists v, after steps w = Some v.

Lemma lives_fewer fewer steps w : lives steps w -> fewer <= steps -> lives fewer w.
Proof.
  intros [v reached] at_most. replace steps with (fewer + (steps - fewer)) in reached by lia.
  rewrite after_add in reached. unfold lives. destruct (after fewer w); [eauto|easy].
Qed.

Lemma lives_after_step steps w next : step w = Some next -> lives steps next -> lives (S steps) w.
Proof. unfold lives. cbn. now intros ->. Qed.

Definition with_mind (m : memory) (w : worm) : worm := Worm (position w) (heading w) (eaten w) m.

Lemma step_with_mind m w :
  step (with_mind m w) = match choose (sees w) m with
                         | Some (turn, m') => Some (crawl w (turned (heading w) turn) m')
                         | None => None
                         end.
Proof. reflexivity. Qed.
