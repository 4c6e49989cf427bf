"""The family of all the patterns of one size."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wormery.search.errors import BadInput
from wormery.search.life.board import KINDS, Board, Cells
from wormery.search.life.exhaustive.motions import MAX_CELLS, grids_of
from wormery.search.life.soups.family import Family

# It ends in a word, so it is never the seed of a stored random soup.
SEED = re.compile(rf"([1-9][0-9]?)x([1-9][0-9]?)-(0|[1-9][0-9]{{0,17}})-({'|'.join(KINDS)})", re.I)


@dataclass(frozen=True)
class EveryPattern(Family):
    """A number's bits are its cells. The least number of each class stands for the class."""

    kind: ClassVar[str] = "exhaustive"
    lacks: ClassVar[tuple[str, ...]] = ("root", "symmetry", "density")
    kept_fates: ClassVar[tuple[str, ...]] = ("grows", "capped")

    root: str = ""
    density: float = 0.0

    def _check_size(self) -> None:
        if not (min(self.rows, self.cols) >= 1 and self.rows * self.cols <= MAX_CELLS):
            raise BadInput(
                f"Every pattern can be run for up to {MAX_CELLS} cells, and "
                f"{self.rows}x{self.cols} has {self.rows * self.cols:,}. Try --rows 5 --cols 5."
            )
        Board(self.board, self.rows, self.cols)

    def _title(self) -> str:
        return f"every pattern, {self.rows}x{self.cols}, {self.board}"

    @classmethod
    def with_seed(cls, seed: str, rule: str) -> "EveryPattern | None":
        """None if the seed is of another form."""
        if not (match := SEED.fullmatch(seed)):
            return None
        family = cls(rows=int(match[1]), cols=int(match[2]), board=match[4].lower(), rule=rule)
        if family.number_of(seed) is None:
            raise BadInput(f"The number in the seed {seed} must be below {family.size:,}.")
        return family

    @property
    def size(self) -> int:
        return 1 << self.rows * self.cols

    def seeds(self, numbers: Iterable[int]) -> list[str]:
        return [f"{self.rows}x{self.cols}-{number}-{self.board}" for number in numbers]

    def number_of(self, seed: str) -> int | None:
        number = int(match[3]) if (match := SEED.fullmatch(seed)) else self.size
        return number if number < self.size and self.seed(number) == seed.lower() else None

    def cells(self, seed: str) -> Cells:
        [grid] = grids_of(np.array([self.number_of(seed)]), self.rows, self.cols)
        return np.ascontiguousarray(np.argwhere(grid)[:, ::-1])
