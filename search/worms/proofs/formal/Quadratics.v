(** The times of a cell's visits: polynomials of degree two in its counts m and n. *)

From Coq Require Import ZArith List Bool Lia.
Import ListNotations.
Local Open Scope Z_scope.

(** The coefficients of 1, m, n, C(m,2), mn and C(n,2). *)
Inductive polynomial := Polynomial (c a b aa ab bb : Z).

Definition constant (c : Z) := Polynomial c 0 0 0 0 0.
Definition pairs (m : Z) : Z := Z.div2 (m * (m - 1)).

Definition value (f : polynomial) (m n : Z) : Z :=
  let (c, a, b, aa, ab, bb) := f in c + a * m + b * n + aa * pairs m + ab * m * n + bb * pairs n.

Lemma twice_pairs m : 2 * pairs m = m * (m - 1).
Proof.
  rewrite (Z.div2_odd (m * (m - 1))), Z.odd_mul, Z.odd_sub. unfold pairs.
  destruct (Z.odd m); cbn [xorb andb Z.odd Z.b2z]; lia.
Qed.

Lemma value_of_constant c m n : value (constant c) m n = c.
Proof. cbn. lia. Qed.

(** * Being earlier throughout a cell *)

Definition precedes (f g : polynomial) : bool :=
  let (c, a, b, aa, ab, bb) := f in
  let (c', a', b', aa', ab', bb') := g in
  (c <? c') && (a <=? a') && (b <=? b') && (aa <=? aa') && (ab <=? ab') && (bb <=? bb').

Lemma precedes_sound f g m n : precedes f g = true -> 0 <= m -> 0 <= n -> value f m n < value g m n.
Proof.
  destruct f, g. cbn [precedes value]. rewrite !andb_true_iff, Z.ltb_lt, !Z.leb_le.
  intros ordered ? ?. pose proof (twice_pairs m). pose proof (twice_pairs n).
  assert (0 <= pairs m /\ 0 <= pairs n) by (clear ordered; nia).
  repeat (apply Z.add_lt_le_mono || apply Z.mul_le_mono_nonneg_r); easy.
Qed.

(** * Six values fix a quadratic *)

(** Newton's formula, doubled so that there is no division. *)
Definition is_quadratic (f : Z -> Z -> Z) : Prop := forall m n,
  2 * f m n = 2 * (f 0 0 + (f 1 0 - f 0 0) * m + (f 0 1 - f 0 0) * n)
              + (f 2 0 - 2 * f 1 0 + f 0 0) * (m * (m - 1))
              + (f 1 1 - f 1 0 - f 0 1 + f 0 0) * (2 * m * n)
              + (f 0 2 - 2 * f 0 1 + f 0 0) * (n * (n - 1)).

Definition agree (f g : Z -> Z -> Z) : bool :=
  (f 0 0 =? g 0 0) && (f 1 0 =? g 1 0) && (f 0 1 =? g 0 1)
  && (f 2 0 =? g 2 0) && (f 1 1 =? g 1 1) && (f 0 2 =? g 0 2).

Lemma agree_sound f g m n : is_quadratic f -> is_quadratic g -> agree f g = true -> f m n = g m n.
Proof.
  unfold agree. rewrite !andb_true_iff, !Z.eqb_eq. intros newton_f newton_g same.
  apply (Z.mul_reg_l _ _ 2); [easy|]. rewrite (newton_f m n), (newton_g m n).
  now destruct same as [[[[[-> ->] ->] ->] ->] ->].
Qed.

Lemma value_is_quadratic f : is_quadratic (value f).
Proof.
  intros m n. rewrite <- !twice_pairs. destruct f. unfold value.
  change (pairs 0) with 0. change (pairs 1) with 0. change (pairs 2) with 1. ring.
Qed.

Lemma plus_is_quadratic f c : is_quadratic f -> is_quadratic (fun m n => f m n + c).
Proof. intros newton m n. specialize (newton m n). lia. Qed.

(** [f] on a part of its lattice. The part's own counts move by [first] and by [second]. *)
Definition restricted (f : Z -> Z -> Z) (start first second : Z * Z) (m n : Z) : Z :=
  f (fst start + m * fst first + n * fst second) (snd start + m * snd first + n * snd second).

Lemma restricted_is_quadratic f start first second :
  is_quadratic f -> is_quadratic (restricted f start first second).
Proof.
  intros newton m n. apply (Z.mul_reg_l _ _ 2); [easy|].
  set (g := restricted f start first second).
  assert (twice : forall i j, 2 * g i j = _) by (intros; exact (newton _ _)).
  transitivity (2 * (2 * g 0 0 + (2 * g 1 0 - 2 * g 0 0) * m + (2 * g 0 1 - 2 * g 0 0) * n)
                + (2 * g 2 0 - 2 * (2 * g 1 0) + 2 * g 0 0) * (m * (m - 1))
                + (2 * g 1 1 - 2 * g 1 0 - 2 * g 0 1 + 2 * g 0 0) * (2 * m * n)
                + (2 * g 0 2 - 2 * (2 * g 0 1) + 2 * g 0 0) * (n * (n - 1))); [|ring].
  rewrite !twice. ring.
Qed.
