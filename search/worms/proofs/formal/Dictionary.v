(** A dictionary whose keys are lists of integers. *)

From Coq Require Import ZArith List FMapPositive.
Import ListNotations.

(** A key is spelled as one string of bits. Each bit of a number comes after a 1, and a 0 ends
    the number, so that different keys have different spellings. *)
Fixpoint spell_bits (number rest : positive) : positive :=
  match number with
  | 1 => rest~0
  | higher~0 => (spell_bits higher rest)~0~1
  | higher~1 => (spell_bits higher rest)~1~1
  end%positive.

Fixpoint spell (key : list Z) : positive :=
  match key with
  | [] => 1
  | Z0 :: rest => (spell rest)~0
  | Zpos number :: rest => (spell_bits number (spell rest))~0~1
  | Zneg number :: rest => (spell_bits number (spell rest))~1~1
  end%positive.

Lemma spell_bits_injective a : forall b rest_a rest_b,
  spell_bits a rest_a = spell_bits b rest_b -> a = b /\ rest_a = rest_b.
Proof.
  induction a as [a IH|a IH|]; intros [b|b|] rest_a rest_b [= same]; auto;
    now apply IH in same as [-> ->].
Qed.

Lemma spell_injective a : forall b, spell a = spell b -> a = b.
Proof.
  induction a as [|[|x|x] a IH]; intros [|[|y|y] b] same; try easy; injection same as same;
    try apply spell_bits_injective in same as [-> same]; f_equal; auto.
Qed.

Definition same_key := list_eq_dec Z.eq_dec.

Section Dictionary.
  Context {value : Type}.

  Definition dictionary := PositiveMap.t value.
  Definition empty : dictionary := PositiveMap.empty value.
  Definition get (d : dictionary) (key : list Z) := PositiveMap.find (spell key) d.
  Definition set (d : dictionary) (key : list Z) v : dictionary := PositiveMap.add (spell key) v d.
  Definition get_or default d key := match get d key with Some v => v | None => default end.
  Definition values (d : dictionary) : list value := map snd (PositiveMap.elements d).

  Fixpoint index_by (key_of : value -> list Z) (listed : list value) : dictionary :=
    match listed with [] => empty | v :: rest => set (index_by key_of rest) (key_of v) v end.

  Lemma get_empty key : get empty key = None.
  Proof. apply PositiveMap.gempty. Qed.

  Lemma get_set d key v asked :
    get (set d key v) asked = if same_key asked key then Some v else get d asked.
  Proof.
    destruct (same_key asked key) as [->|differs].
    - apply PositiveMap.gss.
    - apply PositiveMap.gso. now intros same%spell_injective.
  Qed.

  Lemma get_index_by key_of listed key v :
    get (index_by key_of listed) key = Some v -> In v listed /\ key_of v = key.
  Proof.
    induction listed as [|first rest IH]; cbn [index_by In].
    - now rewrite get_empty.
    - rewrite get_set. destruct (same_key key (key_of first)); intuition congruence.
  Qed.
End Dictionary.

Arguments dictionary : clear implicits.
