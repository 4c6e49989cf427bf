"""Families of soups: from a seed such as `ref-0` to its cells."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wormery.search.errors import BadInput
from wormery.search.life.board import MAX_BOARD_SIDE, PLANE, Board, Cells

Grids = NDArray[np.uint8]  # shape (soups, rows, columns), 1 for a live cell

DEFAULT_ROOT = "wormery-"
MAX_ROOT_LENGTH = 200
MAX_SOUPS = 10**15  # in one family: the totals must fit in 64 bits
DENSITY_LEVELS = 1 << 16

# Where each image sends the cell (x, y). A symmetric soup adds its images in turn.
SYMMETRIES: dict[str, tuple[str, ...]] = {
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
    "D8_1": ("y,x", "x,-y", "-x,y"),
    "D8_4": ("y,x", "x,-y-1", "-x-1,y"),
}
DIAGONAL = "y,x"  # before this image is added, only the cells with x >= y are kept

# Catagolue joins the halves of a C2_2 soup the other way if its seed starts with l_.
TURNED_ROOT, TURNED_IMAGES = "l_", ("-x-1,-y",)
UNTURNED = "C2_2_old"  # What schema 0003 stored as C2_2 under such a root.

Images = tuple[str, ...]


@dataclass(frozen=True, order=True)
class Family:
    """The soups ROOT0, ROOT1, ...: `rows` by `cols` random cells, and their symmetric images."""

    root: str = DEFAULT_ROOT
    symmetry: str = "C1"
    rows: int = 16
    cols: int = 16
    density: float = 0.5
    board: str = "plane"

    def __post_init__(self) -> None:
        if len(self.root) > MAX_ROOT_LENGTH or not self.root.isprintable():
            raise BadInput(f"a root is at most {MAX_ROOT_LENGTH} printable characters")
        check_symmetry(self.symmetry)
        if not 0 <= self.density <= 1:
            raise BadInput(f"the density must be from 0 to 1, not {self.density}")
        images = self._images
        longest = MAX_BOARD_SIDE // 2 if images else MAX_BOARD_SIDE
        if not (1 <= self.rows <= longest and 1 <= self.cols <= longest):
            raise BadInput(
                f"a {self.symmetry} soup has 1 to {longest} rows and columns, "
                f"not {self.rows} rows and {self.cols} columns"
            )
        if self.rows != self.cols and any(image.startswith("y") for image in images):
            raise BadInput(
                f"symmetry {self.symmetry} needs a square soup, "
                f"not {self.rows} rows and {self.cols} columns"
            )
        Board(self.board, self.rows, self.cols)

    def __str__(self) -> str:
        return (
            f"root '{self.root}', {self.symmetry}, {self.rows}x{self.cols}, "
            f"density {self.density}, {self.board}"
        )

    @property
    def _images(self) -> Images:
        if self.symmetry == "C2_2" and self.root.startswith(TURNED_ROOT):
            return TURNED_IMAGES
        return SYMMETRIES["C2_2" if self.symmetry == UNTURNED else self.symmetry]

    @classmethod
    def of_seed(cls, seed: str, **traits: Any) -> "Family":
        """A family whose soups are made as this seed's is."""
        return cls(seed.rstrip("0123456789")[:MAX_ROOT_LENGTH], **traits)

    def traits(self) -> dict[str, Any]:
        """All that it has besides its root."""
        return {name: value for name, value in vars(self).items() if name != "root"}

    def overlaps(self, other: "Family") -> bool:
        """Whether the two share soups, as roots `node1` and `node11` do from `node110` on."""
        shorter, longer = sorted([self, other], key=lambda family: len(family.root))
        first = shorter.number_of(longer.seed(0))
        return self.traits() == other.traits() and first is not None and first < MAX_SOUPS

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of a soup with its images."""
        top, left = _corner(self._images, self.rows, self.cols)
        return 2 * self.rows - top, 2 * self.cols - left

    @property
    def world(self) -> Board:
        """Where the soups live. A finite board is exactly the size of a soup with its images."""
        return PLANE if self.board == "plane" else Board(self.board, *self.shape)

    def seed(self, number: int) -> str:
        return f"{self.root}{number}"

    def seeds(self, numbers: range) -> list[str]:
        return [f"{self.root}{number}" for number in numbers]

    def number_of(self, seed: str) -> int | None:
        """None if the seed is not one of this family's."""
        match = re.fullmatch(rf"{re.escape(self.root)}(0|[1-9][0-9]{{0,17}})", seed)
        return int(match[1]) if match else None

    def cells(self, seed: str) -> Cells:
        """The live cells of the soup with this seed."""
        grid = self.of_seed(seed, **self.traits()).grids([seed])[0]
        return np.ascontiguousarray(np.argwhere(grid)[:, ::-1])

    def grids(self, seeds: Sequence[str]) -> Grids:
        """The soups with these seeds of the family, each of `shape`."""
        grids = self._random_cells(seeds).reshape(len(seeds), self.rows, self.cols)
        if self.symmetry == "C1":
            return grids
        top, left = _corner(self._images, self.rows, self.cols)
        return np.ascontiguousarray(_with_images(grids, self._images)[:, top:, left:])

    def _random_cells(self, seeds: Sequence[str]) -> NDArray[np.uint8]:
        if (self.rows, self.cols, self.density) == (16, 16, 0.5):
            digests = b"".join([hashlib.sha256(seed.encode()).digest() for seed in seeds])
            return np.unpackbits(np.frombuffer(digests, np.uint8))
        length = 2 * self.rows * self.cols
        draws = b"".join([hashlib.shake_128(seed.encode()).digest(length) for seed in seeds])
        return (np.frombuffer(draws, ">u2") < round(self.density * DENSITY_LEVELS)).view(np.uint8)


def check_symmetry(name: str) -> str:
    if name not in (*SYMMETRIES, UNTURNED):
        raise BadInput(f"unknown symmetry {name!r}: choose from {', '.join(SYMMETRIES)}")
    return name


def _with_images(grids: Grids, images: Images) -> Grids:
    """Grids twice as high and wide, with the cell (0, 0) just below and right of the centre."""
    count, rows, cols = grids.shape
    canvas = np.zeros((count, 2 * rows, 2 * cols), np.uint8)
    canvas[:, rows:, cols:] = np.triu(grids) if DIAGONAL in images else grids
    for image in images:
        new_x, new_y = image.split(",")
        moved = canvas.transpose(0, 2, 1) if "y" in new_x else canvas
        canvas = canvas | _reflected(_reflected(moved, new_x, axis=2), new_y, axis=1)
    return canvas


def _reflected(canvas: Grids, coordinate: str, axis: int) -> Grids:
    if not coordinate.startswith("-"):
        return canvas
    flipped = np.flip(canvas, axis)
    return flipped if coordinate.endswith("-1") else np.roll(flipped, 1, axis)


@cache
def _corner(images: Images, rows: int, cols: int) -> tuple[int, int]:
    """The first row and column of the canvas that a soup's images can reach."""
    full = _with_images(np.ones((1, rows, cols), np.uint8), images)[0]
    return int(full.any(axis=1).argmax()), int(full.any(axis=0).argmax())
