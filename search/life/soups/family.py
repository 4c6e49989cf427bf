"""Families of soups: from a seed such as `ref-0` to its cells."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wormery.search.errors import BadInput
from wormery.search.life.board import MAX_BOARD_SIDE, Board, Cells, Grids
from wormery.search.life.rules.rule import LIFE, LifeRule, parse_life_rule
from wormery.search.life.soups.symmetries import Symmetry, parse_symmetry

DEFAULT_ROOT = "wormery-"
MAX_ROOT_LENGTH = 200
MAX_SOUPS = 10**15  # in one family: the totals must fit in 64 bits
DENSITY_LEVELS = 1 << 16
TRAITS = ("symmetry", "rows", "cols", "density", "board", "rule")
FAMILY_LABELS = ("root", *TRAITS, "kind")


@dataclass(frozen=True)
class Family:
    """The soups ROOT0, ROOT1, ...: `rows` by `cols` random cells, and their symmetric images.

    kinds.py lists the other kinds of family.
    """

    kind: ClassVar[str] = "random"
    lacks: ClassVar[tuple[str, ...]] = ()  # the labels that mean nothing for this kind
    kept_fates: ClassVar[tuple[str, ...]] = ("capped",)  # Such soups always have a row.

    root: str = DEFAULT_ROOT
    symmetry: str = "C1"
    rows: int = 16
    cols: int = 16
    density: float = 0.5
    board: str = "plane"
    rule: str = LIFE.name

    def __post_init__(self) -> None:
        if len(self.root) > MAX_ROOT_LENGTH or not self.root.isprintable():
            raise BadInput(f"a root is at most {MAX_ROOT_LENGTH} printable characters")
        object.__setattr__(self, "symmetry", parse_symmetry(self.symmetry))
        object.__setattr__(self, "rule", parse_life_rule(self.rule).name)
        self._check_size()

    def _check_size(self) -> None:
        if not 0 <= self.density <= 1:
            raise BadInput(f"the density must be from 0 to 1, not {self.density}")
        longest = MAX_BOARD_SIDE // 2 if self._symmetry.images else MAX_BOARD_SIDE
        if not (1 <= self.rows <= longest and 1 <= self.cols <= longest):
            raise BadInput(
                f"a {self.symmetry} soup has 1 to {longest} rows and columns, "
                f"not {self.rows} rows and {self.cols} columns"
            )
        self._symmetry.check(self.rows, self.cols)
        if max(self.shape) > MAX_BOARD_SIDE:
            raise BadInput(
                f"a whole soup is at most {MAX_BOARD_SIDE} cells across, "
                f"and {self.symmetry} makes this one {max(self.shape)}"
            )
        Board(self.board, *self.shape)

    def __str__(self) -> str:
        return self._title() + ("" if self.rule == LIFE.name else f", {self.rule}")

    def _title(self) -> str:
        return (
            f"root '{self.root}', {self.symmetry}, {self.rows}x{self.cols}, "
            f"density {self.density}, {self.board}"
        )

    @classmethod
    def of_seed(cls, seed: str, **traits: Any) -> "Family":
        """A family whose soups are made as this seed's is."""
        return cls(seed.rstrip("0123456789")[:MAX_ROOT_LENGTH], **traits)

    def stored_labels(self) -> dict[str, Any]:
        """What names it in the database, where a null would not keep families apart."""
        return {name: getattr(self, name) for name in FAMILY_LABELS}

    def labels(self) -> dict[str, Any]:
        """What names it in an export and in JSON."""
        return self.stored_labels() | dict.fromkeys(self.lacks)

    def traits(self) -> dict[str, Any]:
        """The options that it has besides its root."""
        labels = self.labels()
        return {name: labels[name] for name in TRAITS if labels[name] is not None}

    def overlaps(self, other: "Family") -> bool:
        """Whether the two share soups, as roots `node1` and `node11` do from `node110` on."""
        if {self.kind, other.kind} != {Family.kind} or self.traits() != other.traits():
            return False
        shorter, longer = sorted([self, other], key=lambda family: len(family.root))
        first = shorter.number_of(longer.seed(0))
        return first is not None and first < MAX_SOUPS

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of a soup with its images."""
        return self._symmetry.shape(self.rows, self.cols)

    @property
    def world(self) -> Board:
        """Where the soups live. A finite board is exactly the size of a soup with its images."""
        rows, cols = (0, 0) if self.board == "plane" else self.shape
        return Board(self.board, rows, cols, LifeRule(self.rule))

    def seed(self, number: int) -> str:
        return self.seeds([number])[0]

    def seeds(self, numbers: Iterable[int]) -> list[str]:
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
        return self._symmetry.soups(grids)

    @property
    def _symmetry(self) -> Symmetry:
        return Symmetry.named(self.symmetry, self.root)

    def _random_cells(self, seeds: Sequence[str]) -> NDArray[np.uint8]:
        if (self.rows, self.cols, self.density) == (16, 16, 0.5):
            digests = b"".join([hashlib.sha256(seed.encode()).digest() for seed in seeds])
            return np.unpackbits(np.frombuffer(digests, np.uint8))
        length = 2 * self.rows * self.cols
        draws = b"".join([hashlib.shake_128(seed.encode()).digest(length) for seed in seeds])
        return (np.frombuffer(draws, ">u2") < round(self.density * DENSITY_LEVELS)).view(np.uint8)
