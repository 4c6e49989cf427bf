"""Catagolue's symmetries: how a soup is made from its random cells."""

import difflib
import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from wormery.search.errors import BadInput
from wormery.search.life.board import Grids

# Where each image sends the cell (x, y). A symmetric soup adds its images in turn.
IMAGES: dict[str, tuple[str, ...]] = {
    "C1": (),
    "C2_1": ("-x,-y",),
    "C2_2": ("-x,-y-1",),
    "C2_4": ("-x-1,-y-1",),
    "C4_1": ("-x,-y", "y,-x"),
    "C4_4": ("-x-1,-y-1", "y,-x-1"),
    "D2_+1": ("x,-y",),
    "D2_+2": ("x,-y-1",),
    "D2_x": ("y,x",),
    "D4_+1": ("x,-y", "-x,y"),
    "D4_+2": ("x,-y", "-x-1,y"),
    "D4_+4": ("x,-y-1", "-x-1,y"),
    "D4_x1": ("y,x", "-x,-y"),
    "D4_x4": ("y,x", "-x-1,-y-1"),
    "D8_1": ("y,x", "x,-y", "-x,y"),
    "D8_4": ("y,x", "x,-y-1", "-x-1,y"),
    "D2_+1_gO1s0": ("x,-y-2",),
    "D2_+1_gO1s1": ("x-1,-y-2",),
    "D2_+1_gO1s2": ("x-2,-y-2",),
}
DIAGONAL = "y,x"  # before this image is added, only the cells with x >= y are kept
# Here the cells with x <= y get the same images, and then this one fills the other two quadrants.
OTHER_QUADRANTS = {"D4_x1": "x,-y", "D4_x4": "x,-y-1"}
STRIPS = ("8x32", "4x64", "2x128", "1x256")
# Catagolue's censuses by GPU have names of their own, for the same soups.
BY_GPU = ("G1", "G2_1", "G2_2", "G2_4", "H2_+1", "H2_+2", "H4_+1", "H4_+2", "H4_+4")
SYMMETRIES = (*IMAGES, *STRIPS, *BY_GPU)
# Catagolue joins the halves of a C2_2 soup the other way if its seed starts with l_.
TURNED_ROOT, TURNED_IMAGES = "l_", ("-x-1,-y",)
UNTURNED = "C2_2_old"  # What schema 0003 stored as C2_2 under such a root.
MAX_INFLATIONS = 11
MARGIN = 2  # of the canvas: the most that an image is moved


def parse_symmetry(written: str) -> str:
    """Catagolue's spelling, from either letter case. Each leading `i` inflates the soup."""
    text = written.strip().lower()
    base, names = text.lstrip("i"), {name.lower(): name for name in (*SYMMETRIES, UNTURNED)}
    prefix = "i" * min(len(text) - len(base), MAX_INFLATIONS)
    if base not in names or prefix + base != text:
        wanted = re.sub(r"(?<=^[a-z]\d)(?=[^_])", "_", base[:50])
        [nearest] = difflib.get_close_matches(wanted, [name.lower() for name in SYMMETRIES], 1, 0)
        raise BadInput(
            f"unknown symmetry {written[:50]!r}. Did you mean {prefix}{names[nearest]}? "
            "`wormery soups --help` lists them."
        )
    return prefix + names[base]


@dataclass(frozen=True)
class Symmetry:
    base: str  # without its inflations, and as a CPU census names it
    images: tuple[str, ...]
    scale: int  # Each cell becomes a square this wide.

    @classmethod
    def named(cls, name: str, root: str) -> "Symmetry":
        base = name.lstrip("i").replace("G", "C").replace("H", "D")
        images = IMAGES.get(base.removesuffix("_old"), ())
        if base == "C2_2" and root.startswith(TURNED_ROOT):
            images = TURNED_IMAGES
        return cls(base, images, 2 ** (len(name) - len(base)))

    def check(self, rows: int, cols: int) -> None:
        size = f"{rows} rows and {cols} columns"
        if self.base in STRIPS and (rows, cols) != (16, 16):
            raise BadInput(f"symmetry {self.base} rearranges a 16x16 soup, not {size}")
        if rows != cols and any(image.startswith("y") for image in self.images):
            raise BadInput(f"symmetry {self.base} needs a square soup, not {size}")

    def shape(self, rows: int, cols: int) -> tuple[int, int]:
        """Of the whole soup."""
        if self.base in STRIPS:
            rows, cols = map(int, self.base.split("x"))
        elif self.images:
            rows, cols = (span.stop - span.start for span in _reach(self, rows, cols))
        return self.scale * rows, self.scale * cols

    def soups(self, grids: Grids) -> Grids:
        count, rows, cols = grids.shape
        if self.base in STRIPS:
            grids = grids.reshape(count, *map(int, self.base.split("x")))
        elif self.images:
            grids = np.ascontiguousarray(_on_canvas(self, grids)[:, *_reach(self, rows, cols)])
        return grids.repeat(self.scale, 1).repeat(self.scale, 2) if self.scale > 1 else grids


def _on_canvas(symmetry: Symmetry, grids: Grids) -> Grids:
    """Over twice as high and wide, with the cell (0, 0) just below and right of the centre."""

    def with_images(kept: Grids) -> Grids:
        count, rows, cols = kept.shape
        canvas = np.zeros((count, 2 * (rows + MARGIN), 2 * (cols + MARGIN)), np.uint8)
        canvas[:, rows + MARGIN : -MARGIN, cols + MARGIN : -MARGIN] = kept
        for image in symmetry.images:
            canvas = canvas | _image(canvas, image)
        return canvas

    canvas = with_images(np.triu(grids) if DIAGONAL in symmetry.images else grids)
    if symmetry.base in OTHER_QUADRANTS:
        canvas |= _image(with_images(np.tril(grids)), OTHER_QUADRANTS[symmetry.base])
    return canvas


def _image(canvas: Grids, image: str) -> Grids:
    new_x, new_y = image.split(",")
    canvas = canvas.transpose(0, 2, 1) if "y" in new_x else canvas
    for axis, coordinate in (2, new_x), (1, new_y):
        sign, offset = re.split("[xy]", coordinate)
        canvas = np.flip(canvas, axis) if sign else canvas  # which sends x to -x-1
        if move := int(offset or 0) + bool(sign):
            canvas = np.roll(canvas, move, axis)
    return canvas


@cache
def _reach(symmetry: Symmetry, rows: int, cols: int) -> tuple[slice, slice]:
    """The rows and columns of the canvas that a soup's images can reach."""
    [full] = _on_canvas(symmetry, np.ones((1, rows, cols), np.uint8))
    ys, xs = (np.flatnonzero(full.any(axis)).tolist() for axis in (1, 0))
    return slice(ys[0], ys[-1] + 1), slice(xs[0], xs[-1] + 1)
