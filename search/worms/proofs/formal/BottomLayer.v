(** In layer 0 of a scale certificate a block is one vertex, and a rewrite is one step. *)

From Coq Require Import ZArith List Bool Lia.
From Wormery Require Import Worm Steps Runner Exits Rewriting.
Import ListNotations.
Local Open Scope Z_scope.

(** A vertex's eaten edges, and the heading of the head if it is there. *)
Definition spot : Type := mask * option direction.

Definition spot_at (w : worm) (p : vertex) : spot :=
  (mask_at w p, if same_vertex p (position w) then Some (heading w) else None).

Definition index (d : direction) : Z :=
  match d with D0 => 0 | D1 => 1 | D2 => 2 | D3 => 3 | D4 => 4 | D5 => 5 end.
Definition numbered (d : Z) : direction := turned D0 (Z.to_nat (d mod 6)).

Definition written (s : spot) : list Z :=
  let bit d := if has (fst s) d then 2 ^ index d else 0 in
  [bit D0 + bit D1 + bit D2 + bit D3 + bit D4 + bit D5;
   match snd s with Some d => index d | None => -1 end].

Definition read (block : list Z) : spot :=
  (mask_of (fun d => Z.testbit (nth 0 block 0) (index d)),
   if nth 1 block 0 <? 0 then None else Some (numbered (nth 1 block 0))).

(** What a step in direction [d] does to the spot at [offset] from the head. *)
Definition spot_after (d : direction) (offset : vertex) (s : spot) : spot :=
  if same_vertex offset (move d) then (eat (opposite d) (fst s), Some d)
  else if same_vertex offset origin then (eat d (fst s), None)
  else s.

Definition step_lemma (table : memory) (blocks : numbering) (w : window) : option lemma :=
  let spot_in x y := read (block_of blocks (picture_of w x y)) in
  match spot_in 1 1 with
  | (edges, Some heading) =>
    match exit table (has edges) heading with
    | Some d =>
      let next x y := written (spot_after d (x - 1, y - 1) (spot_in x y)) in
      option_map (fun result => Rewrite w result (move d)) (window_of blocks next)
    | None => None
    end
  | _ => None
  end.

Definition bottom_layer (table : memory) (blocks : numbering) (windows : list window) :=
  if begins_with [0; -1] [0; 0] blocks then table_for (step_lemma table blocks) windows else None.

(** * Each rewrite is a step *)

Lemma read_written s : read (written s) = s.
Proof. now destruct s as [[[] [] [] [] [] []] [[]|]]. Qed.

Lemma spot_after_crawl w d m x y :
  spot_at (crawl w d m) (x, y)
  = spot_after d (x - fst (position w), y - snd (position w)) (spot_at w (x, y)).
Proof.
  unfold spot_at, spot_after. rewrite mask_after_crawl. cbn [crawl position heading fst].
  set (offset := (x - _, y - _)).
  replace (same_vertex offset (move d)) with (same_vertex (x, y) (neighbour (position w) d)).
  replace (same_vertex offset origin) with (same_vertex (x, y) (position w)).
  1: now destruct (same_vertex (x, y) (neighbour (position w) d)),
                  (same_vertex (x, y) (position w)).
  all: apply eq_true_iff_eq; unfold same_vertex; rewrite !andb_true_iff, !Z.eqb_eq; cbn; lia.
Qed.

Lemma spot_far_away d x y s : ~ (-1 <= x <= 1 /\ -1 <= y <= 1) -> spot_after d (x, y) s = s.
Proof.
  intros far. unfold spot_after.
  destruct (same_vertex_spec (x, y) (move d)) as [near|]; [destruct d; injection near; lia|].
  destruct (same_vertex_spec (x, y) origin) as [[= ? ?]|]; [lia|easy].
Qed.

Definition portrays (blocks : numbering) (g : picture) (w : worm) : Prop :=
  forall x y, block_of blocks (g x y) = written (spot_at w (x, y)).

Lemma step_lemma_sound table blocks g w west north listed one :
  knows table w -> portrays blocks g w ->
  step_lemma table blocks listed = Some one -> window_at g west north = before one ->
  exists next, step w = Some next /\ knows table next
               /\ portrays blocks (paste 3 (picture_of (becomes one)) west north g) next.
Proof.
  intros knowing portrait. unfold step_lemma.
  destruct (read _) as [edges [heading|]] eqn:centre; [|easy].
  destruct (exit _ _ _) as [d|] eqn:exits; [|easy].
  destruct (window_of _ _) as [result|] eqn:found; [|easy]. intros [= <-]. cbn [before becomes].
  intros <-. rewrite picture_of_window_at, portrait, read_written in centre by lia.
  unfold spot_at in centre.
  destruct (same_vertex_spec (west + 1, north + 1) (position w)) as [head|]; [|easy].
  injection centre as <- <-.
  exists (crawl w d (mind w)). split; [|split; [easy|]].
  - apply (step_by_exit table); [easy|]. rewrite <- exits, <- head.
    apply exit_ext. intros e. now rewrite has_mask_at.
  - intros x y. rewrite spot_after_crawl, <- head. cbn [fst snd]. inside_or_not.
    + rewrite (window_of_sound _ _ _ _ _ found), picture_of_window_at by lia.
      rewrite portrait, read_written. do 2 f_equal; [|f_equal]; f_equal; lia.
    + now rewrite spot_far_away by lia.
Qed.

Theorem bottom_layer_sound table blocks windows lemmas steps :
  bottom_layer table blocks windows = Some lemmas ->
  rewrites lemmas steps start -> lives steps (born_knowing table).
Proof.
  unfold bottom_layer. destruct (begins_with _ _ _) eqn:begins; [intros derived|easy].
  assert (portrait : portrays blocks start (born_knowing table)).
  { apply begins_with_sound in begins. intros x y. unfold start, spot_at.
    cbn [born_knowing with_mind newborn position]. destruct (same_vertex _ _); apply begins. }
  assert (knowing : knows table (born_knowing table)) by easy.
  revert knowing portrait. generalize start, (born_knowing table).
  induction steps as [|steps IH]; intros g w knowing portrait; [now exists w|].
  intros (one & west & north & is_listed & shown & rest).
  destruct (table_for_sound _ _ _ _ derived is_listed) as [listed stepped].
  destruct (step_lemma_sound _ _ _ _ _ _ _ _ knowing portrait stepped shown) as (next & ? & ? & ?).
  eauto using lives_after_step.
Qed.
