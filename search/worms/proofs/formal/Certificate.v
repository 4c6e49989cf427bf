(** Certificates as they stand in their JSON files, and the theorem that a checked one is right.

    The code that arranges a certificate for its checker needs no proof: the checkers are sound
    whatever they are given. *)

From Coq Require Import ZArith List Sint63.
From Wormery Require Import Worm Steps Dictionary Runner Exits.
From Wormery Require Import Visits Quadratics Sectors Fan Rewriting BottomLayer Scale.
Import ListNotations.
Local Open Scope Z_scope.

Inductive certificate :=
| FanCertificate (opening : int) (sectors : list (vertex * (Z * Z))) (cells : list listing)
| ScaleCertificate (period : int) (layers : list (list (list Z) * list window)).

(** * Notation for the data. Coq reads machine integers four times as fast as those of [Z]. *)

Definition sector_of x y r_threshold s_threshold :=
  ((to_Z x, to_Z y), (to_Z r_threshold, to_Z s_threshold)).
Definition cell_of x y visits : listing := ((to_Z x, to_Z y), visits).
Definition visit6 way_in way_out c a b aa ab bb :=
  Visit (Polynomial (to_Z c) (to_Z a) (to_Z b) (to_Z aa) (to_Z ab) (to_Z bb))
        (numbered (to_Z way_in)) (numbered (to_Z way_out)).
Definition visit3 way_in way_out c a aa := visit6 way_in way_out c a 0 aa 0 0.
Definition row2 a b := map to_Z [a; b].
Definition row4 a b c d := map to_Z [a; b; c; d].
Definition row9 a b c d e f g h i := map to_Z [a; b; c; d; e; f; g; h; i].

(** * Arranging a fan *)

(** Each sector ends at the next one's ray. *)
Definition paired (sectors : list (vertex * (Z * Z))) : list sector :=
  map (fun '((r, (r_threshold, s_threshold)), (s, _)) => Sector r s r_threshold s_threshold)
      (combine sectors (tl sectors ++ firstn 1 sectors)).

Definition cell_at (sectors : list sector) (p : vertex) : cell := fst (fst (locate sectors p)).

(** The file gives the times along a single ray in terms of m, even if it is the second ray. *)
Definition oriented (sectors : list sector) (one : listing) : listing :=
  let swapped (v : visit polynomial) :=
    let (c, a, b, aa, ab, bb) := time v in
    Visit (Polynomial c b a bb ab aa) (way_in v) (way_out v) in
  let (p, visits) := one in
  if same_vertex (ray1 (cell_at sectors p)) origin then (p, map swapped visits) else one.

(** Runs the opening, and lists the visits to each vertex of the core. *)
Fixpoint core (sectors : list sector) (steps : nat) (t : Z) (r : runner)
              (found : dictionary listing) : list listing :=
  match steps, runner_step r with
  | S fewer, Some next =>
    let p := position (walker r) in
    let c := cell_at sectors p in
    let v := Visit (constant t) (opposite (heading (walker r))) (heading (walker next)) in
    core sectors fewer (t + 1) next
         (if (same_vertex (ray1 c) origin && same_vertex (ray2 c) origin)%bool
          then set found (key_of p) (p, v :: snd (get_or (p, []) found (key_of p)))
          else found)
  | _, _ => values found
  end.

(** * Arranging a tower *)

Definition numbering_of (blocks : list (list Z)) : numbering :=
  let numbered := combine (map Z.of_nat (seq 0 (length blocks))) blocks in
  let by_number := index_by (fun one => [fst one]) numbered in
  let by_block := index_by snd numbered in
  Numbering (fun number => snd (get_or (0, []) by_number [number]))
            (fun block => fst (get_or (0, []) by_block block)).

Definition with_implied (blank first : list Z) (listed : list (list Z) * list window) : layer :=
  (numbering_of (blank :: first :: fst listed), snd listed).

(** * The checker *)

Definition check (rule : list nat) (proof : certificate) : bool :=
  match table_of rule, proof with
  | Some table, FanCertificate opening sectors cells =>
    let sectors := paired sectors in
    let opened := core sectors (Z.to_nat (to_Z opening)) 0 (runner_of rule) empty in
    check_fan table sectors (map (oriented sectors) cells ++ opened) patience
  | Some table, ScaleCertificate period (bottom :: others) =>
    let layers := map (with_implied [0; 0; 0; 0] [1; 0; 0; 0]) others in
    let before_cycle := Z.to_nat (Z.of_nat (length layers) - to_Z period) in
    check_scale table (with_implied [0; -1] [0; 0] bottom)
                (firstn before_cycle layers) (skipn before_cycle layers)
  | _, _ => false
  end.

Theorem check_is_sound rule proof : check rule proof = true -> never_dies rule.
Proof.
  unfold check. destruct (table_of rule) as [table|] eqn:learned; [|easy].
  intros checked. apply (never_dies_by_table _ _ learned).
  destruct proof as [opening sectors cells|period [|bottom others]]; [|easy|].
  - exact (fan_is_sound _ _ _ _ checked).
  - exact (scale_is_sound _ _ _ _ checked).
Qed.
