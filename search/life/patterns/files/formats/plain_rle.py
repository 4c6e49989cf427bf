"""A quick way through small, tidy RLE, which comes in thousands. rle.py would give the same."""

import re
from collections.abc import Generator
from functools import cache

import numpy as np

from wormery.search.errors import BadInput
from wormery.search.life.board import Cells
from wormery.search.life.patterns.files.formats import rle
from wormery.search.life.patterns.files.pattern import MAX_TITLE, Pattern
from wormery.search.life.patterns.files.rules import parse_file_rule
from wormery.search.life.patterns.files.text import Text

_RUN = re.compile(r"[1-9][0-9]?[bo$]|[bo$]{1,8}")
_RUNS = re.compile(rf"(?:{_RUN.pattern}|\n){{0,300}}+!")  # within every limit
_PATTERN = re.compile(
    r"(?:#N (?P<title>[^\s!](?:[^\n!]*[^\s!])?)\n)?(?:#[CO] [^\n!]*\n)*"
    r"(?P<header>x = (?P<cols>[0-9]{1,4}), y = (?P<rows>[0-9]{1,4}))"
    rf"(?:, rule = (?P<rule>[Bb][0-9]*/?[Ss][0-9]*))?\n(?P<runs>{_RUNS.pattern})(?:\n+|\Z)"
)


def read_leading(text: Text) -> Generator[Pattern, None, Text]:
    """Those at the start of the text. Returns the rest, which starts with a whole pattern."""
    string, start, line = text.string, 0, text.first_line
    found = _PATTERN.match(string)
    # What follows a pattern is read differently from what starts a file, so it must be known.
    while found and (
        (following := _PATTERN.match(string, found.end())) or found.end() == len(string)
    ):
        try:
            rule = parse_file_rule(found["rule"]).named if found["rule"] else None
        except BadInput:
            break
        frame = rle.framed(_cells(found["runs"]), int(found["rows"]), int(found["cols"]))
        first_line = line + string.count("\n", start, found.start("header"))
        title = found["title"] and found["title"][:MAX_TITLE]
        yield Pattern(frame.cells, frame.rows, frame.cols, line=first_line, rule=rule, title=title)
        line += string.count("\n", start, found.end())
        start, found = found.end(), following
    return Text(string[start:], line)


def cells_of_runs(runs: str) -> Cells:
    """Of runs that wormery wrote."""
    return _cells(runs) if _RUNS.match(runs) else rle.decode(Text(runs), "o".__eq__)


def _cells(runs: str) -> Cells:
    tags = np.frombuffer(b"$" + b"".join(map(_spelled_out, _RUN.findall(runs))), np.uint8)
    [alive], [row_starts] = (tags == ord("o")).nonzero(), (tags == ord("$")).nonzero()
    cells = np.empty((len(alive), 2), np.int64)
    cells[:, 1] = ys = row_starts.searchsorted(alive) - 1
    cells[:, 0] = alive - row_starts[ys] - 1
    return cells


@cache
def _spelled_out(run: str) -> bytes:
    return (run[-1] * int(run[:-1]) if run[0].isdigit() else run).encode()
