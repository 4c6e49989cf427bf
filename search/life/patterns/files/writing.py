"""Writing RLE, as Golly does."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wormery.search.life.board import PLANE, Board, Cells
from wormery.search.life.patterns.cells import pack
from wormery.search.life.patterns.files.pattern import Pattern
from wormery.search.life.patterns.files.rules import BOARD_LETTERS

LINE_LENGTH = 70
ROW_STEP = int(pack(np.array([0, 1])))


def to_rle(cells: Cells, board: Board = PLANE, name: str = "", comments: Sequence[str] = ()) -> str:
    """An RLE file of distinct cells. A finite board is named in the rule, in Golly's notation."""
    lines = [*([f"#N {name}"] if name else []), *(f"#C {comment}" for comment in comments)]
    if board.finite:
        pattern = Pattern(cells, board.rows, board.cols)
        rule = f"{board.rule}:{BOARD_LETTERS[board.kind]}{board.cols},{board.rows}"
        lines.insert(0, f"#CXRLE Pos={-(board.cols // 2)},{-(board.rows // 2)}")
    else:
        pattern, rule = Pattern.around(cells), board.rule.name
    lines.append(f"x = {pattern.cols}, y = {pattern.rows}, rule = {rule}")
    lines.append("")
    for run in _runs(pattern.cells):
        if len(lines[-1]) + len(run) > LINE_LENGTH:
            lines.append("")
        lines[-1] += run
    return "\n".join(lines) + "\n"


def to_runs(cells: Cells) -> str:
    """RLE on one line, with no header, of distinct cells whose frame starts at (0, 0)."""
    return "".join(_runs(cells))


def _runs(cells: Cells) -> list[str]:
    runs: list[str] = []
    start = stop = row = 0  # The run in hand is of the keys from `start` up to `stop`.
    for key in np.sort(pack(cells)).tolist():
        if key != stop:
            y, x = divmod(key, ROW_STEP)
            runs += (
                _run(stop - start, "o"),
                _run(y - row, "$"),
                _run(x if y > row else key - stop, "b"),
            )
            start, row = key, y
        stop = key + 1
    return [*runs, _run(stop - start, "o"), "!"]


@lru_cache(maxsize=1024)
def _run(length: int, tag: str) -> str:
    return f"{length}{tag}" if length > 1 else tag * length
