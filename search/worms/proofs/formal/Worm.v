(** What the theorems mean. This is the only file that a sceptic must read: every theorem about a
    worm is stated in its terms, and Coq checks the rest. *)

From Coq Require Import Arith ZArith List Bool.
Import ListNotations.

(** * The triangular grid

          D4  D5
            \ /
       D3 -- o -- D0
            / \
          D2  D1          *)

Inductive direction := D0 | D1 | D2 | D3 | D4 | D5.
Scheme Equality for direction.  (* defines the test [direction_beq] *)

Definition vertex : Type := Z * Z.
Definition same_vertex (p q : vertex) : bool := (fst p =? fst q)%Z && (snd p =? snd q)%Z.

Definition move (d : direction) : vertex :=
  match d with
  | D0 => (1, 0) | D1 => (1, 1) | D2 => (0, 1) | D3 => (-1, 0) | D4 => (-1, -1) | D5 => (0, -1)
  end%Z.

Definition neighbour (p : vertex) (d : direction) : vertex :=
  (fst p + fst (move d), snd p + snd (move d))%Z.

Definition clockwise (d : direction) : direction :=
  match d with D0 => D1 | D1 => D2 | D2 => D3 | D3 => D4 | D4 => D5 | D5 => D0 end.

(** A turn is a digit: 0 is straight on, 1 and 2 are right, 3 is back, 4 and 5 are left. *)
Definition turned (heading : direction) (turn : nat) := Nat.iter turn clockwise heading.
Definition opposite (d : direction) : direction := turned d 3.

(** * Choosing a turn *)

(** What the worm sees at a vertex: the turns that lead along an edge not yet eaten. *)
Definition situation := list nat.
Definition same_digits := list_eq_dec Nat.eq_dec.

Definition free_turns (is_eaten : direction -> bool) (heading : direction) : situation :=
  filter (fun turn => negb (is_eaten (turned heading turn))) [0; 1; 2; 3; 4; 5].

(** The turn taken in each situation met so far, and the digits of the rule that are left. *)
Record memory := Memory { habits : list (situation * nat); unused : list nat }.

Definition recall (free : situation) (m : memory) : option (situation * nat) :=
  find (fun habit => if same_digits (fst habit) free then true else false) (habits m).

(** A single free edge is taken. In a known situation the worm turns as it did before. In a new
    one it takes its next digit, if there is one and that edge is free. *)
Definition choose (free : situation) (m : memory) : option (nat * memory) :=
  match free with
  | [] => None
  | [only] => Some (only, m)
  | _ =>
    match recall free m, unused m with
    | Some (_, turn), _ => Some (turn, m)
    | None, turn :: rest =>
      if existsb (Nat.eqb turn) free then Some (turn, Memory ((free, turn) :: habits m) rest)
      else None
    | None, [] => None
    end
  end.

(** * The worm *)

Record worm := Worm {
  position : vertex;
  heading : direction;
  eaten : vertex -> direction -> bool;  (* an edge is marked at both of its ends *)
  mind : memory;
}.

(** Its one inborn habit makes step 1 go straight on, from (0, 0) to (1, 0). *)
Definition newborn (rule : list nat) : worm :=
  Worm (0, 0)%Z D0 (fun _ _ => false) (Memory [([0; 1; 2; 3; 4; 5], 0)] rule).

Definition crawl (w : worm) (d : direction) : memory -> worm :=
  let here := position w in
  let there := neighbour here d in
  Worm there d (fun p e => eaten w p e
                        || same_vertex p here && direction_beq e d
                        || same_vertex p there && direction_beq e (opposite d)).

Definition sees (w : worm) : situation := free_turns (eaten w (position w)) (heading w).

Definition step (w : worm) : option worm :=
  match choose (sees w) (mind w) with
  | Some (turn, m) => Some (crawl w (turned (heading w) turn) m)
  | None => None
  end.

(** [None] if the worm cannot take that many steps. *)
Fixpoint after (steps : nat) (w : worm) : option worm :=
  match steps with
  | 0 => Some w
  | S fewer => match step w with Some next => after fewer next | None => None end
  end.

(** * Fates *)

Definition never_dies (rule : list nat) : Prop :=
  forall steps, exists w, after steps (newborn rule) = Some w.

Definition dies_at (rule : list nat) (steps : N) : Prop :=
  exists w, after (N.to_nat steps) (newborn rule) = Some w /\ sees w = [].

Definition alive_at (rule : list nat) (steps : N) : Prop :=
  exists w, after (N.to_nat steps) (newborn rule) = Some w /\ sees w <> [].

(** * The whole catalogue *)

(** The first digit is 0, 1 or 2, which leaves out mirror images; the worm uses every digit; and
    nothing but death stops it. *)
Definition is_rule (digits : list nat) : Prop :=
  hd 0 digits <= 2
  /\ (exists steps w, after steps (newborn digits) = Some w /\ unused (mind w) = [])
  /\ (forall steps w, after steps (newborn digits) = Some w -> step w = None -> sees w = []).

Inductive entry :=
| NeverDies (rule : list nat)
| DiesAt (rule : list nat) (steps : N)
| AliveAt (prefix : list nat) (steps : N).

Definition holds (e : entry) : Prop :=
  match e with
  | NeverDies rule => never_dies rule
  | DiesAt rule steps => dies_at rule steps
  | AliveAt prefix steps => alive_at prefix steps
  end.

Definition covers (e : entry) (digits : list nat) : Prop :=
  match e with
  | NeverDies rule | DiesAt rule _ => digits = rule
  | AliveAt prefix _ => exists rest, digits = prefix ++ rest
  end.

Definition is_catalogue (entries : list entry) : Prop :=
  Forall holds entries
  /\ forall digits, is_rule digits -> exists e, In e entries /\ covers e digits.
