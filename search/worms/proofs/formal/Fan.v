(** The checker of fan certificates. It checks the hypotheses of Visits.v for all the vertices of a
    cell at once. A vertex of the core is a cell with no rays. *)

From Coq Require Import ZArith List Bool Lia.
From Wormery Require Import Worm Steps Dictionary Runner Exits Visits Quadratics Sectors.
Import ListNotations.
Local Open Scope Z_scope.

(** A cell's first vertex, and its visits. *)
Definition listing : Type := vertex * list (visit polynomial).
Definition key_of_listing (one : listing) : list Z := key_of (fst one).

Definition same_visit (u v : visit polynomial) : {u = v} + {u <> v}.
Proof. decide equality; try apply direction_eq_dec. decide equality; apply Z.eq_dec. Defined.

Definition visit_at (m n : Z) (v : visit polynomial) : visit Z :=
  Visit (value (time v) m n) (way_in v) (way_out v).

Definition constant_birth := Visit (constant 0) D3 D0.

Definition shifted (c : cell) (by_how_much : vertex) : cell :=
  Cell (fst (first c) + fst by_how_much, snd (first c) + snd by_how_much) (ray1 c) (ray2 c).

(** What a move by [ray] adds to the counts of cell [c], if it stays in that cell. *)
Definition counts_of (ray : vertex) (c : cell) : option (Z * Z) :=
  if same_vertex ray origin then Some (0, 0)
  else if same_vertex ray (ray1 c) then Some (1, 0)
  else if same_vertex ray (ray2 c) then Some (0, 1)
  else None.

Section Checker.
  Variables (table : memory) (sectors : list sector) (listings : dictionary listing).
  Variable most_splits : nat.

  Definition listed (p : vertex) : list (visit polynomial) :=
    match get listings (key_of p) with Some (_, visits) => visits | None => [] end.

  Definition claims (p : vertex) : list (visit Z) :=
    let '(c, m, n) := locate sectors p in map (visit_at m n) (listed (first c)).

  (** Does every vertex of [piece] claim a visit at time [t], whose ways in and out are [wanted]?
      A piece that leaves its cell is split into its first slice and the rest. *)
  Fixpoint check_piece (splits : nat) (wanted : direction -> direction -> bool)
                       (piece : cell) (t : Z -> Z -> Z) : bool :=
    let '(c, m, n) := locate sectors (first piece) in
    let (p, r, s) := piece in
    match counts_of r c, counts_of s c, splits with
    | Some along_r, Some along_s, _ =>
      existsb (fun v => if wanted (way_in v) (way_out v)
                        then agree t (restricted (value (time v)) (m, n) along_r along_s)
                        else false)
              (listed (first c))
    | _, _, O => false
    | None, _, S fewer =>
      if check_piece fewer wanted (Cell p origin s) (restricted t (0, 0) (0, 0) (0, 1))
      then check_piece fewer wanted (shifted piece r) (restricted t (1, 0) (1, 0) (0, 1))
      else false
    | _, None, S fewer =>
      if check_piece fewer wanted (Cell p r origin) (restricted t (0, 0) (1, 0) (0, 0))
      then check_piece fewer wanted (shifted piece s) (restricted t (0, 1) (1, 0) (0, 1))
      else false
    end.

  Definition check_order (visits : list (visit polynomial)) (v : visit polynomial) : bool :=
    forallb (fun u => if same_visit u v then true
                      else precedes (time u) (time v) || precedes (time v) (time u)) visits.

  (** The first vertex is enough, since the visits come in the same order at every other. *)
  Definition check_rule (visits : list (visit polynomial)) (v : visit polynomial) : bool :=
    let is_eaten := eaten_by (value (time v) 0 0) (map (visit_at 0 0) visits) in
    match exit table is_eaten (opposite (way_in v)) with
    | Some d => direction_beq d (way_out v)
    | None => false
    end.

  Definition check_successor (c : cell) (v : visit polynomial) : bool :=
    check_piece most_splits (fun d _ => direction_beq d (opposite (way_out v)))
                (shifted c (move (way_out v))) (fun m n => value (time v) m n + 1).

  (** Only the start needs none. *)
  Definition check_predecessor (c : cell) (v : visit polynomial) : bool :=
    if same_visit v constant_birth
    then same_vertex (first c) origin && same_vertex (ray1 c) origin && same_vertex (ray2 c) origin
    else precedes (constant 0) (time v)
         && check_piece most_splits (fun _ d => direction_beq d (opposite (way_in v)))
                        (shifted c (move (way_in v))) (fun m n => value (time v) m n + -1).

  Definition check_listing (one : listing) : bool :=
    let (p, visits) := one in
    let '(c, _, _) := locate sectors p in
    forallb (fun v => check_order visits v && check_rule visits v
                      && check_successor c v && check_predecessor c v) visits.

  Definition check_birth : bool :=
    let '(c, _, _) := locate sectors origin in
    if in_dec same_visit constant_birth (listed (first c)) then true else false.
End Checker.

Definition check_fan (table : memory) (sectors : list sector) (all : list listing) most_splits :=
  let listings := index_by key_of_listing all in
  if check_sectors sectors
  then check_birth sectors listings
       && forallb (check_listing table sectors listings most_splits) all
  else false.

(** * Pieces *)

Lemma counts_of_sound ray c i j :
  counts_of ray c = Some (i, j) ->
  is_count (ray1 c) i /\ is_count (ray2 c) j /\ ray = point (Cell origin (ray1 c) (ray2 c)) i j.
Proof.
  unfold counts_of, is_count, point. cbn [first ray1 ray2 origin fst snd].
  destruct (same_vertex_spec ray origin) as [->|]; [now intros [= <- <-]|].
  destruct (same_vertex_spec ray (ray1 c)) as [<-|];
    [|destruct (same_vertex_spec ray (ray2 c)) as [<-|]; [|easy]];
    intros [= <- <-]; repeat split; try easy; destruct ray; cbn [fst snd]; f_equal; ring.
Qed.

Lemma is_count_sum ray start a b m n :
  is_count ray start -> is_count ray a -> is_count ray b -> 0 <= m -> 0 <= n ->
  is_count ray (start + m * a + n * b).
Proof.
  intros [? no_start] [? no_a] [? no_b] ? ?. split; [nia|].
  intros lacking. rewrite no_start, no_a, no_b by easy. ring.
Qed.

Section Soundness.
  Variables (table : memory) (sectors : list sector) (all : list listing) (most_splits : nat).
  Let listings := index_by key_of_listing all.
  Let claims := claims sectors listings.
  Hypothesis sectors_checked : check_sectors sectors = true.

  Definition has_visit (wanted : direction -> direction -> bool) (p : vertex) (t : Z) : Prop :=
    exists v, In v (claims p) /\ time v = t /\ wanted (way_in v) (way_out v) = true.

  Lemma has_visit_same wanted p q t u :
    has_visit wanted p t -> p = q -> t = u -> has_visit wanted q u.
  Proof. now intros ? <- <-. Qed.

  Lemma piece_within_cell wanted p r s t c m0 n0 along_r along_s v m n :
    locate sectors p = (c, m0, n0) ->
    counts_of r c = Some along_r -> counts_of s c = Some along_s ->
    In v (listed listings (first c)) -> wanted (way_in v) (way_out v) = true ->
    t = restricted (value (time v)) (m0, n0) along_r along_s m n -> 0 <= m -> 0 <= n ->
    has_visit wanted (point (Cell p r s) m n) t.
  Proof.
    destruct along_r as [ri rj], along_s as [si sj].
    intros (-> & ? & ? & closed)%locate_sound (? & ? & ->)%counts_of_sound
           (? & ? & ->)%counts_of_sound is_listed ? -> ? ?; [|easy].
    set (i := m0 + m * ri + n * si). set (j := n0 + m * rj + n * sj).
    replace (point _ m n) with (point c i j)
      by (unfold point, i, j; cbn [first ray1 ray2 origin fst snd]; f_equal; ring).
    exists (visit_at i j v). split; [|easy].
    unfold claims, Fan.claims. rewrite closed by now apply is_count_sum. now apply in_map.
  Qed.

  Lemma check_piece_sound wanted splits : forall piece t m n,
    is_quadratic t -> check_piece sectors listings splits wanted piece t = true ->
    0 <= m -> 0 <= n -> has_visit wanted (point piece m n) (t m n).
  Proof.
    induction splits as [|fewer IH]; intros [p r s] t m n quadratic; cbn [check_piece first];
      destruct (locate sectors p) as [[c m0] n0] eqn:located;
      destruct (counts_of r c) eqn:along_r; try destruct (counts_of s c) eqn:along_s; try easy.
    (* The piece is within one cell. *)
    1, 2: intros (v & ? & fits)%existsb_exists; destruct (wanted _ _) eqn:? in fits; [|easy];
      apply agree_sound with (m := m) (n := n) in fits;
      eauto using piece_within_cell, restricted_is_quadratic, value_is_quadratic.
    (* Or it is split: the vertex is in the first slice, or one count earlier in the rest. *)
    all: destruct (check_piece _ _ _ _ (Cell p _ _) _) eqn:slice; [intros rest ? ?|easy].
    1: destruct (Z.eq_dec n 0) as [->|];
      [apply (IH _ _ m 0) in slice as found|apply (IH _ _ m (n - 1)) in rest as found].
    all: try (now apply restricted_is_quadratic); try lia.
    3, 4: destruct (Z.eq_dec m 0) as [->|];
      [apply (IH _ _ 0 n) in slice as found|apply (IH _ _ (m - 1) n) in rest as found].
    all: try (now apply restricted_is_quadratic); try lia.
    all: apply (has_visit_same _ _ _ _ _ found); unfold point, restricted;
      cbn [shifted first ray1 ray2 origin fst snd]; f_equal; ring.
  Qed.

  Lemma check_far_end wanted c d f later m n :
    check_piece sectors listings most_splits wanted (shifted c (move d))
                (fun m n => value f m n + later) = true ->
    0 <= m -> 0 <= n -> has_visit wanted (neighbour (point c m n) d) (value f m n + later).
  Proof.
    intros checked ? ?. apply check_piece_sound with (m := m) (n := n) in checked;
      auto using plus_is_quadratic, value_is_quadratic.
    apply (has_visit_same _ _ _ _ _ checked); [|easy].
    unfold point, neighbour. cbn [shifted first ray1 ray2 fst snd]. f_equal; ring.
  Qed.

  (** * The visits to one vertex *)

  Section OneVertex.
    Variables (c : cell) (m n : Z) (visits : list (visit polynomial)).
    Hypotheses (m_counts : 0 <= m) (n_counts : 0 <= n).

    Lemma check_order_sound u v :
      check_order visits v = true -> In u visits ->
      u = v \/ value (time u) 0 0 < value (time v) 0 0 /\ value (time u) m n < value (time v) m n
            \/ value (time v) 0 0 < value (time u) 0 0 /\ value (time v) m n < value (time u) m n.
    Proof.
      unfold check_order. rewrite forallb_forall. intros ordered comparable%ordered.
      destruct (same_visit u v); [auto|]. right.
      apply orb_prop in comparable as [|]; [left|right]; split; now apply precedes_sound.
    Qed.

    Lemma check_predecessor_sound v :
      check_predecessor sectors listings most_splits c v = true ->
      point c m n = origin /\ v = constant_birth
      \/ 0 < value (time v) 0 0 /\ 0 < value (time v) m n
         /\ has_predecessor claims (point c m n) (visit_at m n v).
    Proof.
      unfold check_predecessor. destruct (same_visit v constant_birth); rewrite !andb_true_iff.
      - rewrite !same_vertex_iff. unfold point. intros [[-> ->] ->].
        left. cbn. now rewrite !Z.mul_0_r.
      - intros [positive checked]. right.
        split; [now apply precedes_sound with (m := 0) (n := 0) in positive|].
        split; [now apply precedes_sound with (m := m) (n := n) in positive|].
        apply check_far_end with (m := m) (n := n) in checked; [|easy..].
        destruct checked as (last & ? & ? & ?%same_direction_iff). now exists last.
    Qed.

    Lemma same_edges_eaten v d :
      check_order visits v = true ->
      (forall u, In u visits -> check_predecessor sectors listings most_splits c u = true) ->
      eaten_by (value (time v) m n) (map (visit_at m n) visits) d
      = eaten_by (value (time v) 0 0) (map (visit_at 0 0) visits) d.
    Proof.
      intros ordered preceded. apply eq_true_iff_eq. rewrite !eaten_by_iff.
      split; intros (? & (u & <- & is_listed)%in_map_iff & eats); eexists;
        (split; [apply in_map, is_listed|]); cbn [visit_at time way_in way_out] in *;
        destruct (check_order_sound u v ordered is_listed) as [<-|],
                 (check_predecessor_sound u (preceded u is_listed)) as [[_ ->]|(? & ? & _)];
        cbn [constant_birth time] in *; rewrite ?value_of_constant in *; intuition lia.
    Qed.
  End OneVertex.

  Hypothesis listings_checked :
    forallb (check_listing table sectors listings most_splits) all = true.

  Lemma listed_checked p c m n v :
    locate sectors p = (c, m, n) -> In v (listed listings (first c)) ->
    let visits := listed listings (first c) in
    check_order visits v && check_rule table visits v
    && check_successor sectors listings most_splits c v
    && check_predecessor sectors listings most_splits c v = true.
  Proof.
    intros (_ & _ & _ & closed)%locate_sound; [|easy]. unfold listed.
    destruct (get listings (key_of (first c))) as [[q visits]|] eqn:found; [|easy].
    apply get_index_by in found as [checked same%key_of_injective]. cbn [fst] in same.
    apply (proj1 (forallb_forall _ _) listings_checked) in checked. unfold check_listing in checked.
    rewrite same, <- point_at_zero, closed, forallb_forall in checked by easy. apply checked.
  Qed.

  Lemma claims_fit p claim : In claim (claims p) -> fits table claims p claim.
  Proof.
    destruct (locate sectors p) as [[c m] n] eqn:located.
    assert (here : claims p = map (visit_at m n) (listed listings (first c)))
      by (unfold claims, Fan.claims; now rewrite located).
    pose proof (fun v => listed_checked _ _ _ _ v located) as checked. cbv zeta in checked.
    apply locate_sound in located as (-> & [? _] & [? _] & _); [|easy].
    rewrite here. intros (v & <- & is_listed)%in_map_iff.
    apply checked in is_listed. rewrite !andb_true_iff in is_listed.
    destruct is_listed as [[[ordered obeys] succeeded] preceded]. split.
    - rewrite here. intros ? (u & <- & also_listed)%in_map_iff. cbn [visit_at time].
      now destruct (check_order_sound m n _ ltac:(easy) ltac:(easy) u v ordered also_listed)
        as [->|]; [|lia].
    - unfold check_rule in obeys. destruct (exit _ _ _) eqn:exits in obeys; [|easy].
      apply same_direction_iff in obeys as ->. rewrite here. etransitivity; [|exact exits].
      apply exit_ext. intros d. apply (same_edges_eaten c); try easy.
      now intros u [_ ?]%checked%andb_prop.
    - apply check_far_end with (m := m) (n := n) in succeeded; [|easy..].
      destruct succeeded as (next & ? & ? & ?%same_direction_iff). now exists next.
    - apply (check_predecessor_sound c m n) in preceded as [[? ->]|]; [now left|now right|easy..].
  Qed.
End Soundness.

Theorem fan_is_sound table sectors all most_splits :
  check_fan table sectors all most_splits = true -> forall steps, lives steps (born_knowing table).
Proof.
  unfold check_fan. set (listings := index_by _ all).
  destruct (check_sectors sectors) eqn:?; [intros [born checked]%andb_prop|easy].
  apply claims_come_true with (claims sectors listings); [|now apply claims_fit with most_splits].
  unfold check_birth in born. unfold claims. destruct (locate sectors origin) as [[c m] n].
  destruct (in_dec _ _ _) as [is_listed|]; [|easy]. exact (in_map (visit_at m n) _ _ is_listed).
Qed.
