"""The census of settled ash: from the table of known clusters, or else slowly in Python."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wormery.search.kernels import new_record
from wormery.search.life.board import Board, Cells
from wormery.search.life.census.board_edges import objects_on_board
from wormery.search.life.census.clusters import (
    COUNTED,
    MAX_KEYS,
    MAX_PARTS,
    NEW_KEYS,
    NOT_ALONE,
    TABLE_LAYOUT,
    count_objects,
)
from wormery.search.life.census.grouping import clusters, members
from wormery.search.life.census.splitting import Codes, objects_within
from wormery.search.life.patterns.cells import among, pack
from wormery.search.life.polling import poll, polled
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import LANES
from wormery.search.life.simulation.plane import CENTRE, Plane, live_cells


class KnownClusters:
    """Numbers the apgcodes met so far, and teaches the compiled census its new keys."""

    def __init__(self, rule: LifeRule) -> None:
        self.table = new_record(TABLE_LAYOUT)
        self.reset(rule)

    def reset(self, rule: LifeRule) -> None:
        self.rule = rule
        self._forget_keys()
        self.codes: list[str] = []
        self._numbers: dict[str, int] = {}

    def number(self, code: str) -> int:
        if code not in self._numbers:
            self._numbers[code] = len(self.codes)
            self.codes.append(code)
        return self._numbers[code]

    def count(self, plane: Plane) -> Counter[str] | None:
        """The compiled census, ships included, or None if the ash is beyond it."""
        table = self.table
        if table.key_count == MAX_KEYS:
            self._forget_keys()
        while (status := count_objects(plane, table)) == NEW_KEYS:
            self._learn_keys()
        if status != COUNTED:
            return None
        pairs = plane.found[: plane.found_count].tolist()
        return Counter({self.codes[number]: count for number, count in pairs})

    def _forget_keys(self) -> None:
        self.table.slots[:] = self.table.key_count = self.table.known_count = 0

    def _learn_keys(self) -> None:
        table = self.table
        for key in range(table.known_count, table.key_count):
            poll()
            envelope, cells = table["keys"].reshape(-1, 2, LANES)[key]
            codes = objects_within(_unpack(cells), _unpack(envelope), self.rule)
            if codes and len(codes) > MAX_PARTS:
                codes = None
            table.sizes[key] = NOT_ALONE if codes is None else len(codes)
            for part, code in enumerate(codes or ()):
                table.parts[key, part] = self.number(code)
            table.known_count = key + 1


def count_slowly(plane: Plane, board: Board) -> Counter[str]:
    """The census of the grid in Python: for clusters of any size, and for the edges of a board."""
    cells, envelope = (live_cells(plane, grid) - CENTRE for grid in ("cells", "marks"))
    found: Counter[str] = Counter()
    for alive, cluster in polled(cut_into_clusters(cells, envelope, board)):
        found.update(objects_in(alive, cluster, board))
    return found


def cut_into_clusters(cells: Cells, envelope: Cells, board: Board) -> Iterator[tuple[Cells, Cells]]:
    """The live cells and the envelope of each cluster. All are in reading order."""
    is_alive = among(pack(envelope), pack(cells))
    for cluster in members(clusters(envelope, board)):
        yield envelope[cluster[is_alive[cluster]]], envelope[cluster]


def objects_in(cells: Cells, envelope: Cells, board: Board) -> Codes:
    """The codes of one whole cluster."""
    if board.finite and not ((envelope > 0) & (envelope < (board.cols - 1, board.rows - 1))).all():
        return objects_on_board(cells, board)
    codes = objects_within(cells, envelope, board.rule)
    assert codes is not None
    return codes


def _unpack(rows: np.ndarray) -> Cells:
    return np.argwhere(rows[:, None] >> np.arange(LANES, dtype=np.uint32) & 1)[:, ::-1]
