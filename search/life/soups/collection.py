"""The family of a user's own patterns. Their cells are in the database, and travel with a task."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from wormery.search.life.board import Board, Cells
from wormery.search.life.patterns.files.formats.plain_rle import cells_of_runs
from wormery.search.life.soups.family import Family


class Member(NamedTuple):
    name: str  # It serves as the seed.
    source: str  # the file and line that it was first read from
    rle: str  # the runs alone: from the corner of the board, or on the plane of the live cells

    def cells(self) -> Cells:
        return cells_of_runs(self.rle)


@dataclass(frozen=True)
class Collection(Family):
    """The root is its name. On the plane it has no size. Only the database knows its seeds."""

    kind: ClassVar[str] = "patterns"
    lacks: ClassVar[tuple[str, ...]] = ("symmetry", "density")

    density: float = 0.0

    @classmethod
    def on(cls, board: Board, root: str) -> "Collection":
        return cls(root, rows=board.rows, cols=board.cols, board=board.kind, rule=board.rule.name)

    def _check_size(self) -> None:
        Board(self.board, self.rows, self.cols)

    def _title(self) -> str:
        size = f"{self.rows}x{self.cols}, " if self.world.finite else ""
        return f"collection '{self.root}', {size}{self.board}"

    def labels(self) -> dict[str, Any]:
        return super().labels() | ({} if self.world.finite else {"rows": None, "cols": None})


@dataclass(frozen=True)
class Members:
    """Those of a collection from the number `first` on, for a task."""

    kept_fates: ClassVar[tuple[str, ...]] = ()  # Every member has a row.

    family: Collection
    first: int
    members: tuple[Member, ...] = field(compare=False, repr=False)

    def seeds(self, numbers: Iterable[int]) -> list[str]:
        return [self.members[number - self.first].name for number in numbers]
