(** A table of lemmas as a rewriting system on pictures, which are grids of block numbers. *)

From Coq Require Import ZArith List Bool Lia.
From Wormery Require Import Worm Dictionary.
Import ListNotations.
Local Open Scope Z_scope.

Definition picture := Z -> Z -> Z.

(** Block 1 at the origin, and blanks everywhere else. *)
Definition start : picture := fun x y => if same_vertex (x, y) (0, 0) then 1 else 0.

(** Nine block numbers, row by row. *)
Definition window := list Z.
Definition places : list vertex := [(0,0); (1,0); (2,0); (0,1); (1,1); (2,1); (0,2); (1,2); (2,2)].
Definition picture_of (w : window) : picture := fun x y => nth (Z.to_nat (3 * y + x)) w 0.
Definition window_at (g : picture) (west north : Z) : window :=
  map (fun '(x, y) => g (west + x) (north + y)) places.

Definition inside (size x y : Z) : bool :=
  if 0 <=? x then if x <? size then if 0 <=? y then y <? size else false else false else false.

(** [big], with a square from [small] pasted over it. *)
Definition paste (size : Z) (small : picture) (west north : Z) (big : picture) : picture :=
  fun x y => if inside size (x - west) (y - north) then small (x - west) (y - north) else big x y.

(** [shift], the head's move, only tells the checker where to look next. *)
Record lemma := Rewrite { before : window; becomes : window; shift : vertex }.

(** The picture can be rewritten [count] times in a row. *)
Fixpoint rewrites (lemmas : list lemma) (count : nat) (g : picture) : Prop :=
  match count with
  | O => True
  | S fewer => exists one west north,
    In one lemmas /\ window_at g west north = before one
    /\ rewrites lemmas fewer (paste 3 (picture_of (becomes one)) west north g)
  end.

(** A layer's blocks. Nothing relies on [number_of]: its answers are checked. *)
Record numbering := Numbering { block_of : Z -> list Z; number_of : list Z -> Z }.

Definition begins_with (blank first : list Z) (blocks : numbering) : bool :=
  if same_key (block_of blocks 0) blank then if same_key (block_of blocks 1) first then true
  else false else false.

(** The window that has [wanted x y] as its block at each place. *)
Definition window_of (blocks : numbering) (wanted : Z -> Z -> list Z) : option window :=
  let nine := map (fun '(x, y) => wanted x y) places in
  let numbers := map (number_of blocks) nine in
  if list_eq_dec same_key (map (block_of blocks) numbers) nine then Some numbers else None.

(** A lemma for each window, or nothing. *)
Fixpoint table_for (derive : window -> option lemma) (windows : list window) :=
  match windows with
  | [] => Some []
  | w :: rest => match derive w, table_for derive rest with
                 | Some one, Some others => Some (one :: others)
                 | _, _ => None
                 end
  end.

(** * Facts *)

Lemma inside_spec size x y : reflect (0 <= x < size /\ 0 <= y < size) (inside size x y).
Proof.
  apply iff_reflect. unfold inside.
  destruct (Z.leb_spec 0 x), (Z.ltb_spec x size), (Z.leb_spec 0 y), (Z.ltb_spec y size); lia.
Qed.

(** Takes the cases of being inside or outside each square, and drops the impossible ones. *)
Ltac inside_or_not :=
  unfold paste;
  repeat match goal with |- context [inside ?size ?x ?y] =>
    destruct (inside_spec size x y); try (exfalso; lia)
  end.

Lemma three_cases x : 0 <= x < 3 -> x = 0 \/ x = 1 \/ x = 2.
Proof. lia. Qed.

Lemma in_places x y : In (x, y) places <-> 0 <= x < 3 /\ 0 <= y < 3.
Proof.
  split.
  - intros listed. now repeat destruct listed as [[= <- <-]|listed].
  - intros [[->|[->| ->]]%three_cases [->|[->| ->]]%three_cases]; cbn; tauto.
Qed.

Lemma picture_of_places (f : vertex -> Z) x y :
  0 <= x < 3 -> 0 <= y < 3 -> picture_of (map f places) x y = f (x, y).
Proof. now intros [->|[->| ->]]%three_cases [->|[->| ->]]%three_cases. Qed.

Lemma picture_of_window_at g west north x y :
  0 <= x < 3 -> 0 <= y < 3 -> picture_of (window_at g west north) x y = g (west + x) (north + y).
Proof. intros ? ?. unfold window_at. now rewrite picture_of_places. Qed.

Lemma window_at_ext g h west north west' north' :
  (forall x y, 0 <= x < 3 -> 0 <= y < 3 -> g (west + x) (north + y) = h (west' + x) (north' + y)) ->
  window_at g west north = window_at h west' north'.
Proof. intros same. apply map_ext_in. intros [x y] []%in_places. auto. Qed.

Lemma window_of_sound blocks wanted w x y :
  window_of blocks wanted = Some w -> 0 <= x < 3 -> 0 <= y < 3 ->
  block_of blocks (picture_of w x y) = wanted x y.
Proof.
  unfold window_of. rewrite !map_map. destruct (list_eq_dec _ _ _) as [same|]; [|easy].
  intros found ? ?. replace w with (map (fun p => number_of blocks (wanted (fst p) (snd p))) places)
    by now injection found.
  rewrite picture_of_places by easy. now apply (ext_in_map same (x, y)), in_places.
Qed.

Lemma begins_with_sound blank first blocks :
  begins_with blank first blocks = true -> block_of blocks 0 = blank /\ block_of blocks 1 = first.
Proof. unfold begins_with. now repeat destruct (same_key _ _). Qed.

Lemma table_for_sound derive windows : forall lemmas one,
  table_for derive windows = Some lemmas -> In one lemmas -> exists w, derive w = Some one.
Proof.
  induction windows as [|w rest IH]; intros lemmas one; cbn; [now intros [= <-]|].
  destruct (derive w) eqn:?, (table_for derive rest); try easy. intros [= <-] [<-|]; eauto.
Qed.

Lemma rewrites_weaken lemmas more count : forall fewer g h,
  rewrites lemmas count g -> incl lemmas more -> (fewer <= count)%nat ->
  (forall x y, g x y = h x y) -> rewrites more fewer h.
Proof.
  induction count as [|count IH]; intros [|fewer] g h; try easy.
  intros (one & west & north & listed & shown & rest) included ? same. exists one, west, north.
  split; [auto|]. split; [rewrite <- shown; now apply window_at_ext|].
  apply (IH _ _ _ rest); [easy|lia|]. intros x y. now inside_or_not.
Qed.

(** To use [known] for a goal with as many rewrites or fewer, show that the pictures are equal. *)
Ltac same_picture_as known :=
  apply (rewrites_weaken _ _ _ _ _ _ known); [apply incl_refl|lia|intros ? ?].
