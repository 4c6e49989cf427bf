(** The checker of scale certificates. A rewrite in one layer is at least two in the layer below.
    So a table that comes round again, some layers up, can rewrite the start for ever. *)

From Coq Require Import ZArith List Bool Lia.
From Wormery Require Import Worm Steps Dictionary Exits Rewriting BottomLayer.
Import ListNotations.
Local Open Scope Z_scope.

(** * The checker *)

Definition layer : Type := numbering * list window.

(** The same picture one layer down: each block is split into its quarters. *)
Definition split_up (blocks : numbering) (g : picture) : picture := fun x y =>
  nth (Z.to_nat (2 * Z.b2z (Z.odd y) + Z.b2z (Z.odd x)))
      (block_of blocks (g (Z.div2 x) (Z.div2 y))) 0.

Definition quarters (g : picture) (x y : Z) : list Z :=
  [g (2 * x) (2 * y); g (2 * x + 1) (2 * y); g (2 * x) (2 * y + 1); g (2 * x + 1) (2 * y + 1)].

(** Rewrites a 6 by 6 picture until the next window would stick out of it. Gives the picture, that
    window's corner, and the number of rewrites. *)
Fixpoint derive (below : dictionary lemma) (fuel : nat) (g : picture) (west north : Z) :=
  if inside 4 west north then
    match fuel, get below (window_at g west north) with
    | S less, Some one =>
      let next := paste 3 (picture_of (becomes one)) west north g in
      option_map (fun '(last, corner, count) => (last, corner, S count))
                 (derive below less next (west + fst (shift one)) (north + snd (shift one)))
    | _, _ => None
    end
  else Some (g, (west, north), O).

Definition derived_lemma (below : dictionary lemma) (blocks : numbering) (w : window) :=
  let g := split_up blocks (picture_of w) in
  let has_head corner :=
    if get below (window_at g (fst corner) (snd corner)) then true else false in
  match find has_head [(1, 1); (2, 1); (1, 2); (2, 2)] with
  | Some (west, north) =>
    match derive below patience g west north with
    | Some (last, (x, y), S (S _)) =>
      option_map (fun result => Rewrite w result (Z.div2 (x - 1), Z.div2 (y - 1)))
                 (window_of blocks (quarters last))
    | _ => None
    end
  | None => None
  end.

Definition next_layer (below : list lemma) (above : layer) : option (list lemma) :=
  let (blocks, windows) := above in
  if begins_with [0; 0; 0; 0] [1; 0; 0; 0] blocks
  then table_for (derived_lemma (index_by before below) blocks) windows
  else None.

Fixpoint climb (lemmas : option (list lemma)) (layers : list layer) : option (list lemma) :=
  match lemmas, layers with
  | Some below, above :: rest => climb (next_layer below above) rest
  | _, _ => lemmas
  end.

Definition same_lemma (a b : lemma) : {a = b} + {a <> b}.
Proof. decide equality; try apply same_key. decide equality; apply Z.eq_dec. Defined.

Definition includes (upper lower : list lemma) : bool :=
  let index := index_by before upper in
  forallb (fun one => match get index (before one) with
                      | Some found => if same_lemma found one then true else false
                      | None => false
                      end) lower.

(** The layers are [bottom], then [opening], then one period: [cycle]. *)
Definition check_scale (table : memory) (bottom : layer) (opening cycle : list layer) : bool :=
  let lower := climb (bottom_layer table (fst bottom) (snd bottom)) opening in
  match lower, cycle, climb lower cycle with
  | Some lower, _ :: _, Some upper =>
    if get (index_by before upper) (window_at start (-1) (-1)) then includes upper lower else false
  | _, _, _ => false
  end.

(** * A rewrite is at least two in the layer below *)

Local Opaque patience.  (* or the tactics would count that far *)

Lemma derive_sound lemmas big x0 y0 later fuel : forall g west north last corner count,
  derive (index_by before lemmas) fuel g west north = Some (last, corner, count) ->
  rewrites lemmas later (paste 6 last x0 y0 big) ->
  rewrites lemmas (count + later) (paste 6 g x0 y0 big).
Proof.
  induction fuel as [|less IH]; intros g west north last corner count; cbn [derive];
    destruct (inside_spec 4 west north); try easy; try now intros [= <- _ <-].
  destruct (get _ _) as [one|] eqn:found; [apply get_index_by in found as [listed shown]|easy].
  destruct (derive _ _ _ _ _) as [[[? ?] fewer]|] eqn:rest; [intros [= -> _ <-] goes_on|easy].
  exists one, (x0 + west), (y0 + north). split; [easy|]. split.
  - rewrite shown. apply window_at_ext. intros. inside_or_not. f_equal; lia.
  - fold Nat.add. same_picture_as (IH _ _ _ _ _ _ rest goes_on). inside_or_not; f_equal; lia.
Qed.

Lemma halves x : x = 2 * Z.div2 x + Z.b2z (Z.odd x) /\ 0 <= Z.b2z (Z.odd x) <= 1.
Proof. split; [apply Z.div2_odd|now destruct (Z.odd x)]. Qed.

Lemma split_up_paste blocks small west north g x y :
  split_up blocks (paste 3 small west north g) x y
  = paste 6 (split_up blocks small) (2 * west) (2 * north) (split_up blocks g) x y.
Proof.
  pose proof (halves x). pose proof (halves (x - 2 * west)).
  pose proof (halves y). pose proof (halves (y - 2 * north)).
  unfold split_up. inside_or_not; [|easy]. f_equal; [lia|]. do 2 f_equal; lia.
Qed.

Lemma split_up_quarters blocks last result x y :
  window_of blocks (quarters last) = Some result -> 0 <= x < 6 -> 0 <= y < 6 ->
  split_up blocks (picture_of result) x y = last x y.
Proof.
  intros found ? ?. pose proof (halves x). pose proof (halves y).
  unfold split_up. rewrite (window_of_sound _ _ _ _ _ found) by lia.
  destruct (Z.odd x), (Z.odd y); cbn [Z.b2z] in *;
    simpl (Z.to_nat _); cbv [Pos.to_nat Pos.iter_op Nat.add quarters nth]; f_equal; lia.
Qed.

Lemma derived_lemma_sound lemmas blocks w one g west north later :
  derived_lemma (index_by before lemmas) blocks w = Some one ->
  window_at g west north = before one ->
  rewrites lemmas later (split_up blocks (paste 3 (picture_of (becomes one)) west north g)) ->
  rewrites lemmas (2 + later) (split_up blocks g).
Proof.
  unfold derived_lemma. destruct (find _ _) as [[]|]; [|easy].
  destruct (derive _ _ _ _ _) as [[[last []] [|[|count]]]|] eqn:derived; try easy.
  destruct (window_of _ _) as [result|] eqn:found; [|easy].
  intros [= <-]. cbn [before becomes]. intros <- goes_on.
  apply (derive_sound _ (split_up blocks g) (2 * west) (2 * north) later) in derived.
  - same_picture_as derived. rewrite <- split_up_paste. unfold split_up. do 2 f_equal.
    inside_or_not; [|easy]. rewrite picture_of_window_at by lia. f_equal; lia.
  - same_picture_as goes_on. rewrite split_up_paste. inside_or_not; [|easy].
    now apply split_up_quarters.
Qed.

Lemma split_up_start blocks x y :
  begins_with [0; 0; 0; 0] [1; 0; 0; 0] blocks = true -> split_up blocks start x y = start x y.
Proof.
  intros [blank first]%begins_with_sound. pose proof (halves x). pose proof (halves y).
  unfold split_up, start.
  destruct (same_vertex_spec (Z.div2 x, Z.div2 y) (0, 0)) as [near|near],
           (same_vertex_spec (x, y) (0, 0)) as [home|home];
    unfold vertex in *; rewrite pair_equal_spec in near, home; rewrite ?blank, ?first;
    destruct (Z.odd x), (Z.odd y); cbn [Z.b2z] in *; easy || lia.
Qed.

Lemma next_layer_sound below above lemmas count :
  next_layer below above = Some lemmas ->
  rewrites lemmas count start -> rewrites below (2 * count) start.
Proof.
  destruct above as [blocks windows]. cbn [next_layer].
  destruct (begins_with _ _ _) eqn:begins; [intros derived|easy].
  enough (doubles : forall g,
            rewrites lemmas count g -> rewrites below (2 * count) (split_up blocks g)).
  { intros doubled%doubles. same_picture_as doubled. now apply split_up_start. }
  induction count as [|count IH]; [easy|]. intros g (one & west & north & listed & shown & rest%IH).
  destruct (table_for_sound _ _ _ _ derived listed) as [w sound].
  now same_picture_as (derived_lemma_sound _ _ _ _ _ _ _ _ sound shown rest).
Qed.

(** * The induction *)

Lemma climb_sound layers upper count : forall lemmas,
  climb lemmas layers = Some upper -> rewrites upper count start ->
  exists lower, lemmas = Some lower /\ rewrites lower count start.
Proof.
  induction layers as [|above rest IH]; intros [below|]; try easy; cbn [climb]; [eauto|].
  intros climbed goes_on. destruct (IH _ climbed goes_on) as (middle & next & also).
  exists below. split; [easy|]. now same_picture_as (next_layer_sound _ _ _ _ next also).
Qed.

Lemma includes_sound upper lower : includes upper lower = true -> incl lower upper.
Proof.
  unfold includes. rewrite forallb_forall. intros all one checked%all.
  destruct (get _ _) as [found|] eqn:got; [|easy]. apply get_index_by in got.
  now destruct (same_lemma found one) as [<-|].
Qed.

Theorem scale_is_sound table bottom opening cycle :
  check_scale table bottom opening cycle = true -> forall steps, lives steps (born_knowing table).
Proof.
  unfold check_scale. destruct (climb _ opening) as [lower|] eqn:to_lower; [|easy].
  destruct cycle as [|above rest]; [easy|]. cbn [climb].
  destruct (climb _ rest) as [upper|] eqn:to_upper; [|easy].
  destruct (get _ _) as [first|] eqn:got; [apply get_index_by in got|easy].
  intros included%includes_sound.
  assert (doubles : forall count, rewrites upper count start -> rewrites lower (2 * count) start).
  { intros count (? & next & ?)%(climb_sound _ _ _ _ to_upper).
    now apply (next_layer_sound _ _ _ _ next). }
  assert (for_ever : forall count, rewrites upper (S count) start).
  { induction count as [|count IH]; [now exists first, (-1), (-1)|].
    apply (rewrites_weaken _ _ _ _ _ _ (doubles _ IH)); [easy|lia|easy]. }
  intros steps.
  destruct (climb_sound _ _ _ _ to_lower (doubles _ (for_ever steps))) as (? & base & plenty).
  apply (bottom_layer_sound _ _ _ _ _ base). now same_picture_as plenty.
Qed.
