(** How a fan's sectors divide the plane into cells. docs/proofs.md has a picture. *)

From Coq Require Import ZArith List Bool Lia.
From Wormery Require Import Worm Steps.
Import ListNotations.
Local Open Scope Z_scope.

Definition cross (p q : vertex) : Z := fst p * snd q - snd p * fst q.

(** The vertices [first + m * ray1 + n * ray2]. A ray that the cell lacks is given as (0, 0). *)
Record cell := Cell { first : vertex; ray1 : vertex; ray2 : vertex }.

Definition point (c : cell) (m n : Z) : vertex :=
  (fst (first c) + m * fst (ray1 c) + n * fst (ray2 c),
   snd (first c) + m * snd (ray1 c) + n * snd (ray2 c)).

Definition is_count (ray : vertex) (m : Z) : Prop := 0 <= m /\ (ray = origin -> m = 0).

Inductive sector := Sector (r s : vertex) (r_threshold s_threshold : Z).

Definition contains (p : vertex) (a : sector) : bool :=
  let (r, s, _, _) := a in (0 <? cross p s) && (0 <=? cross r p).

(** The ray, and how often it can be subtracted; no ray if the vertex is not past the threshold. *)
Definition fold (ray : vertex) (excess area : Z) : vertex * Z :=
  if excess <? 0 then (origin, 0) else (ray, excess / area).

Definition locate_in (a : sector) (p : vertex) : cell * Z * Z :=
  let (r, s, r_threshold, s_threshold) := a in
  let (ray1, m) := fold r (cross p s - 1 - r_threshold) (cross r s) in
  let (ray2, n) := fold s (cross r p - s_threshold) (cross r s) in
  (Cell (point (Cell p ray1 ray2) (- m) (- n)) ray1 ray2, m, n).

(** The cell that holds a vertex, and the vertex's counts in it. As this is a function, cells
    cannot overlap, and there is no need to know that the sectors go all the way round. *)
Definition locate (sectors : list sector) (p : vertex) : cell * Z * Z :=
  match find (contains p) sectors with
  | Some a => locate_in a p
  | None => (Cell p origin origin, 0, 0)
  end.

Definition is_proper (a : sector) : bool :=
  let (r, s, r_threshold, s_threshold) := a in
  (0 <? cross r s) && (0 <=? r_threshold) && (0 <=? s_threshold).

(** All of [b] is on the far side of the second ray of [a]. *)
Definition is_beyond (a b : sector) : bool :=
  let (_, border, _, _) := a in
  let (r, s, _, _) := b in (cross r border <=? 0) && (cross s border <=? 0).

Fixpoint check_sectors (sectors : list sector) : bool :=
  match sectors with
  | [] => true
  | a :: rest =>
    is_proper a && forallb (fun b => is_beyond a b || is_beyond b a) rest && check_sectors rest
  end.

(** * Sectors do not overlap *)

Lemma beyond_excludes a b p :
  is_proper b = true -> is_beyond a b = true -> contains p b = true -> contains p a = false.
Proof.
  destruct a as [a_ray border ? ?], b as [r s ? ?]. cbn [is_proper is_beyond contains].
  rewrite !andb_true_iff, andb_false_iff, !Z.ltb_lt, !Z.leb_le, Z.ltb_ge. intros. left.
  assert (cross r s * cross p border = cross p s * cross r border + cross r p * cross s border)
    by (unfold cross; ring).
  nia.
Qed.

Lemma find_sector sectors a :
  check_sectors sectors = true -> In a sectors ->
  is_proper a = true /\ forall p, contains p a = true -> find (contains p) sectors = Some a.
Proof.
  induction sectors as [|b rest IH]; [easy|]. cbn [check_sectors find].
  rewrite !andb_true_iff, forallb_forall. intros [[b_proper apart] checked] [->|later].
  - split; [easy|]. now intros p ->.
  - destruct (IH checked later) as [a_proper found]. split; [easy|]. intros p inside.
    destruct (contains p b) eqn:also_inside; [|auto].
    apply apart, orb_prop in later as [beyond|beyond];
      apply beyond_excludes with (p := p) in beyond; congruence.
Qed.

(** * A cell holds all of its lattice *)

(** One coordinate of a sector. Each use of [ray] adds [area] to the excess. *)
Lemma fold_moved ray excess area kept m :
  0 < area -> ray <> origin -> fold ray excess area = (kept, m) ->
  is_count kept m /\ forall count, is_count kept count ->
    let moved := excess + (count - m) * area in
    fold ray moved area = (kept, count)
    /\ (kept = ray /\ 0 <= moved \/ kept = origin /\ count = m).
Proof.
  intros ? ?. unfold fold, is_count. destruct (Z.ltb_spec excess 0); intros [= <- <-].
  - split; [easy|]. intros count [_ ->]; [|easy].
    destruct (Z.ltb_spec (excess + (0 - 0) * area) 0); [auto|lia].
  - split; [split; [now apply Z.div_pos|easy]|]. intros count [? _].
    pose proof (Z.mul_div_le excess area). rewrite Z.div_add by lia.
    destruct (Z.ltb_spec (excess + (count - excess / area) * area) 0); [nia|].
    split; [f_equal; lia|auto].
Qed.

Lemma locate_in_sound a p c m n :
  is_proper a = true -> contains p a = true -> locate_in a p = (c, m, n) ->
  p = point c m n /\ is_count (ray1 c) m /\ is_count (ray2 c) n
  /\ forall i j, is_count (ray1 c) i -> is_count (ray2 c) j ->
       contains (point c i j) a = true /\ locate_in a (point c i j) = (c, i, j).
Proof.
  destruct a as [r s r_threshold s_threshold]. cbn [is_proper contains locate_in].
  rewrite !andb_true_iff, !Z.ltb_lt, !Z.leb_le. intros proper inside.
  assert (r <> origin /\ s <> origin) as [] by (split; intros ->; unfold cross in *; cbn in *; lia).
  destruct (fold r _ _) as [r' m'] eqn:along_r, (fold s _ _) as [s' n'] eqn:along_s.
  apply fold_moved in along_r as [? along_r], along_s as [? along_s]; [|easy..].
  intros [= <- -> ->]. cbn [ray1 ray2].
  split; [destruct p; unfold point; cbn; f_equal; ring|]. do 2 (split; [easy|]).
  intros i j [folds_r r_cases]%along_r [folds_s s_cases]%along_s. set (q := point _ i j).
  assert (cross q s = cross p s + (i - m) * cross r s
          /\ cross r q = cross r p + (j - n) * cross r s) as [u v].
  { destruct r_cases as [[-> _]|[-> ->]], s_cases as [[-> _]|[-> ->]];
      unfold q, point, cross; cbn [fst snd first ray1 ray2 origin]; split; ring. }
  split.
  - rewrite andb_true_iff, Z.ltb_lt, Z.leb_le, u, v.
    destruct r_cases as [[_ ?]|[_ ->]], s_cases as [[_ ?]|[_ ->]]; lia.
  - replace (cross q s - 1 - r_threshold) with (cross p s - 1 - r_threshold + (i - m) * cross r s)
      by lia.
    replace (cross r q - s_threshold) with (cross r p - s_threshold + (j - n) * cross r s) by lia.
    rewrite folds_r, folds_s. do 3 f_equal. unfold q, point. cbn. f_equal; ring.
Qed.

Lemma point_at_zero c : point c 0 0 = first c.
Proof. destruct c as [[] ? ?]. unfold point. cbn. f_equal; lia. Qed.

Theorem locate_sound sectors p c m n :
  check_sectors sectors = true -> locate sectors p = (c, m, n) ->
  p = point c m n /\ is_count (ray1 c) m /\ is_count (ray2 c) n
  /\ forall i j, is_count (ray1 c) i -> is_count (ray2 c) j ->
       locate sectors (point c i j) = (c, i, j).
Proof.
  intros checked. unfold locate. destruct (find (contains p) sectors) as [a|] eqn:found.
  - apply find_some in found as [listed inside].
    destruct (find_sector _ _ checked listed) as [proper finds].
    intros (? & ? & ? & closed)%locate_in_sound; [|easy..]. do 3 (split; [easy|]).
    intros i j is_i is_j. destruct (closed i j is_i is_j) as [->%finds ?]. easy.
  - intros [= <- <- <-]. rewrite point_at_zero. do 3 (split; [easy|]).
    intros i j [_ ->] [_ ->]; [|easy..]. rewrite point_at_zero. cbn [first]. now rewrite found.
Qed.
