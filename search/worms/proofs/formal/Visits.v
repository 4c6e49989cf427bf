(** The induction behind fan certificates. Suppose that each vertex has a list of claimed visits.
    If the claims fit together, and obey the exit table, then they are the worm's trail. *)

From Coq Require Import ZArith List Bool Lia.
From Wormery Require Import Worm Steps Exits.
Import ListNotations.
Local Open Scope Z_scope.

(** The visit at time t is the arrival by step t and the departure by step t + 1. Both of its
    directions point away from the vertex. *)
Record visit (T : Type) := Visit { time : T; way_in : direction; way_out : direction }.
Arguments Visit {T}.
Arguments time {T}.
Arguments way_in {T}.
Arguments way_out {T}.

(** The start counts as a visit at time 0, whose way in is not eaten. *)
Definition birth : visit Z := Visit 0 D3 D0.

Definition eats_by (t : Z) (d : direction) (v : visit Z) : bool :=
  (0 <? time v) && (time v <=? t) && direction_beq d (way_in v)
  || (time v <? t) && direction_beq d (way_out v).

Definition eaten_by (t : Z) (visits : list (visit Z)) (d : direction) : bool :=
  existsb (eats_by t d) visits.

Lemma eaten_by_iff t visits d :
  eaten_by t visits d = true <->
  exists v, In v visits /\ (0 < time v <= t /\ d = way_in v \/ time v < t /\ d = way_out v).
Proof.
  unfold eaten_by, eats_by. rewrite existsb_exists.
  split; intros (v & listed & eats); exists v; (split; [easy|]); revert eats;
    now rewrite orb_true_iff, !andb_true_iff, !Z.ltb_lt, Z.leb_le, !same_direction_iff.
Qed.

Section Claims.
  Variable table : memory.
  Variable visits : vertex -> list (visit Z).

  Definition has_successor (p : vertex) (v : visit Z) : Prop :=
    exists next, In next (visits (neighbour p (way_out v)))
                 /\ time next = time v + 1 /\ way_in next = opposite (way_out v).

  Definition has_predecessor (p : vertex) (v : visit Z) : Prop :=
    exists last, In last (visits (neighbour p (way_in v)))
                 /\ time last = time v - 1 /\ way_out last = opposite (way_in v).

  (** The fields have the names of the conditions in docs/proofs.md. *)
  Record fits (p : vertex) (v : visit Z) : Prop := {
    order : forall u, In u (visits p) -> time u = time v -> u = v;
    rule : exit table (eaten_by (time v) (visits p)) (opposite (way_in v)) = Some (way_out v);
    successor : has_successor p v;
    predecessor : p = origin /\ v = birth \/ 0 < time v /\ has_predecessor p v;
  }.

  Hypothesis birth_is_claimed : In birth (visits origin).
  Hypothesis all_fit : forall p v, In v (visits p) -> fits p v.

  (** The worm is making the visit [v], which is the only one claimed for that time, and has eaten
      just what the claims say. *)
  Record making (w : worm) (v : visit Z) : Prop := {
    knows_table : knows table w;
    claimed : In v (visits (position w));
    came_in : heading w = opposite (way_in v);
    alone : forall p u, In u (visits p) -> time u = time v -> p = position w /\ u = v;
    trail : forall p d, eaten w p d = eaten_by (time v) (visits p) d;
  }.

  Lemma not_before_birth p v : In v (visits p) -> 0 <= time v.
  Proof. intros [[_ ->]|[? _]]%all_fit%predecessor; cbn; lia. Qed.

  Lemma making_birth : making (born_knowing table) birth.
  Proof.
    split; try easy.
    - intros p u [|[]]%all_fit%predecessor; cbn; [easy|lia].
    - intros p d. symmetry. apply not_true_iff_false.
      intros (v & ?%not_before_birth & ?)%eaten_by_iff. cbn in *. lia.
  Qed.

  Section OneStep.
    Variables (w : worm) (v next : visit Z).
    Let there := neighbour (position w) (way_out v).
    Hypothesis current : making w v.
    Hypothesis next_claimed : In next (visits there).
    Hypothesis next_time : time next = time v + 1.
    Hypothesis next_way : way_in next = opposite (way_out v).

    (** Any visit at the next time has a predecessor, which can only be [v]. *)
    Lemma next_alone p u : In u (visits p) -> time u = time next -> p = there /\ u = next.
    Proof.
      intros listed same_time. pose proof (not_before_birth _ _ (claimed _ _ current)).
      destruct (predecessor _ _ (all_fit _ _ listed)) as [[_ ->]|(_ & last & earlier & ? & way)].
      { cbn in same_time. lia. }
      destruct (alone _ _ current _ _ earlier) as [place ->]; [lia|].
      assert (p = there) as -> by (unfold there; now rewrite <- place, way, neighbour_and_back).
      split; [easy|]. now apply (order _ _ (all_fit _ _ next_claimed)).
    Qed.

    (** So the claims add one edge, at both of its ends, as the worm does. *)
    Lemma next_trail p d :
      eaten (crawl w (way_out v) (mind w)) p d = eaten_by (time next) (visits p) d.
    Proof.
      pose proof (claimed _ _ current) as v_claimed. pose proof (not_before_birth _ _ v_claimed).
      apply eq_true_iff_eq. cbn [crawl eaten]. fold there. rewrite (trail _ _ current), <- next_way.
      rewrite !orb_true_iff, !andb_true_iff, !same_vertex_iff, !same_direction_iff, !eaten_by_iff.
      split.
      - intros [[(u & ? & ?)|[-> ->]]|[-> ->]]; [exists u|exists v|exists next]; intuition lia.
      - intros (u & listed & [[arrived ->]|[departed ->]]).
        + destruct (Z.eq_dec (time u) (time next)) as [same|].
          * destruct (next_alone _ _ listed same) as [-> ->]. auto.
          * left. left. exists u. intuition lia.
        + destruct (Z.eq_dec (time u) (time v)) as [same|].
          * destruct (alone _ _ current _ _ listed same) as [-> ->]. auto.
          * left. left. exists u. split; [easy|]. right. split; [lia|easy].
    Qed.

    Lemma making_next : making (crawl w (way_out v) (mind w)) next.
    Proof.
      split; [apply current|easy| |exact next_alone|exact next_trail].
      now rewrite next_way, opposite_twice.
    Qed.
  End OneStep.

  Lemma making_lives steps : forall w v, making w v -> lives steps w.
  Proof.
    induction steps as [|steps IH]; intros w v current; [now exists w|].
    destruct (all_fit _ _ (claimed _ _ current)) as [_ obeys (next & ? & ? & ?) _].
    apply lives_after_step with (crawl w (way_out v) (mind w)).
    - apply (step_by_exit table); [apply current|].
      rewrite (came_in _ _ current), <- obeys. apply exit_ext, current.
    - now apply (IH _ next), making_next.
  Qed.

  Theorem claims_come_true steps : lives steps (born_knowing table).
  Proof. exact (making_lives steps _ _ making_birth). Qed.
End Claims.
