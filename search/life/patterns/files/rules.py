"""The rule that a file names, with Golly's suffix for a finite board."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from wormery.search.errors import BadInput
from wormery.search.life.board import PLANE, Board
from wormery.search.life.patterns.files.text import PAIR, Text, on_line
from wormery.search.life.rules.rule import LIFE, LifeRule, parse_life_rule

BOARD_LETTERS = {"torus": "T", "bounded": "P"}
BOUNDARY = 6  # the last state of LifeHistory

_FINITE_BOARD = re.compile(r"([tp])([1-9][0-9]{0,9})(?:,([1-9][0-9]{0,9}))?")
_RULE_LINE = re.compile(r"(?:#r\s|!\s*rule\s*[:=]|rule\s*[:=])\s*(.*)", re.I)


@dataclass(frozen=True)
class FileRule:
    board: Board = PLANE
    history: bool = False  # as in LifeHistory: the same rule, with more states to mark cells
    named: LifeRule | None = None

    def is_alive(self, state: int) -> bool:
        if self.history and state == BOUNDARY:
            raise BadInput(
                f"state 6 (F) of LifeHistory kills the cells beside it, so this is not {self.named}"
            )
        if state > (BOUNDARY if self.history else 1):
            name = "LifeHistory" if self.history else self.named or LIFE
            raise BadInput(f"the rule {name} has no state {state}")
        return state % 2 == 1


@lru_cache(maxsize=64)
def parse_file_rule(written: str) -> FileRule:
    name, _, shape = written.strip().rstrip(",;").partition(":")
    plain, history = re.subn(r"(?i)history\s*$", "", name)
    rule = FileRule(PLANE, bool(history), parse_life_rule(plain.strip()) if name else None)
    if not (shape := re.sub(r"\s", "", shape).lower()):
        return rule
    match = _FINITE_BOARD.fullmatch(shape)
    if not match:
        raise BadInput(f"the board of {written[:80]!r} is not a finite torus (T) or rectangle (P)")
    kind = next(kind for kind, letter in BOARD_LETTERS.items() if letter == match[1].upper())
    return replace(rule, board=Board(kind, int(match[3] or match[2]), int(match[2])))


def rule_in_comments(text: Text) -> FileRule:
    """The last one named, as in `#R 23/3` or `!Rule: B3/S23`."""
    rule = FileRule()
    for number, line in text.lines():
        match = _RULE_LINE.match(line.lstrip())
        if match and not PAIR.fullmatch(match[1]):  # `#R x y` is a position
            with on_line(number):
                rule = parse_file_rule(match[1])
    return rule
