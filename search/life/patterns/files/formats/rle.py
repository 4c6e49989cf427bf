"""Reading RLE: runs of dead cells (b), live cells (o) and row ends ($), up to a final !.

x = 3, y = 3, rule = B3/S23
bo$2bo$3o!
"""

import re
from collections.abc import Callable
from functools import cache, partial

from wormery.search.errors import BadInput
from wormery.search.life.board import MAX_PATTERN_SIDE, Board, Cells
from wormery.search.life.patterns.files.pattern import Pattern
from wormery.search.life.patterns.files.rules import FileRule, parse_file_rule, rule_in_comments
from wormery.search.life.patterns.files.runs import Runs
from wormery.search.life.patterns.files.text import INTEGER, Fault, Text, on_line

SIZES = rf"x\s*=\s*{INTEGER}(?![0-9])[\s,;]*+y\s*=\s*{INTEGER}(?![0-9])[\s,;]*+"
HEADER = re.compile(rf"^[ \t]*+{SIZES}", re.I | re.M)

_HEADER_RULE = re.compile(
    r"rule[ \t]*=[ \t]*([^\n]{0,200}?)(?=[ \t]+[0-9bo$.A-F]+[$!]|[^\S\n]*+$)", re.I | re.M
)
_POSITION = re.compile(rf"^#CXRLE.*Pos\s*=\s*{INTEGER}\s*,\s*{INTEGER}", re.M)
_COMMENT = re.compile(r"^[^\S\n]*+#.*", re.M)
_RUN = re.compile(r"\s*+([0-9][0-9\s]*+)?([p-y][A-X]|\S|\Z)")
_MAX_DIGITS = 20  # any longer count is past every limit


def read(text: Text) -> tuple[Pattern, Text]:
    """The pattern, and the text after its end."""
    bare = Text(_COMMENT.sub(lambda comment: " " * len(comment[0]), text.string), text.first_line)
    header = HEADER.search(bare.string)
    start = header.end() if header else _start_without_header(bare)
    named = _HEADER_RULE.match(bare.string, start)
    start = named.end() if named else start
    end = bare.string.find("!", start) + 1 or len(bare.string)
    rule = rule_in_comments(text.before(end))
    if named:
        with on_line(text.line_at(named.start())):
            rule = parse_file_rule(named[1])
    cells = decode(bare.before(end).after(start), partial(_is_alive, rule))
    pattern = _placed(cells, header, _POSITION.search(text.string, 0, end), rule.board)
    return pattern.in_rule(rule.named), text.after(end)


def _placed(
    cells: Cells, header: re.Match | None, position: re.Match | None, board: Board
) -> Pattern:
    if not header:
        return Pattern.around(cells, board)
    rows, cols = int(header[2]), int(header[1])
    if not board.finite:
        return framed(cells, rows, cols)
    if position:
        return Pattern.at(cells, int(position[1]), int(position[2]), board)
    return _placed_by_header(cells, rows, cols, board)


def refuse_header(line: str, number: int) -> Fault:
    """The fault in a line that is nearly a header. A rule that cannot be run matters most."""
    if named := _HEADER_RULE.search(line):
        with on_line(number):
            parse_file_rule(named[1])
    return Fault(number, "the header should read like x = 3, y = 3, rule = B3/S23")


def decode(text: Text, is_alive: Callable[[str], bool]) -> Cells:
    """The cells of a string of runs. `is_alive` knows the letters, and may raise BadInput."""
    runs, is_alive = Runs(), cache(is_alive)
    x = y = 0
    for run in _RUN.finditer(text.string):
        count, tag = run.groups()
        if tag == "!" or not (count or tag):
            break
        try:
            length = _length(count, tag) if count else 1
            if tag == "$":
                x, y = 0, y + length
                continue
            if is_alive(tag):
                runs.add(x, y, length)
            x += length
        except BadInput as error:
            raise Fault(text.line_at(run.start(2 if tag else 1)), error) from None
    return runs.cells()


def state_of(letter: str) -> int:
    """A to X are the states 1 to 24."""
    return ord(letter) - ord("A") + 1


def _length(count: str, tag: str) -> int:
    digits = "".join(count.split()).lstrip("0")[:_MAX_DIGITS]
    if not tag:
        raise BadInput(f"the count {digits or 0} has no b, o or $ after it")
    if not digits:
        raise BadInput("a run cannot have length 0")
    return int(digits)


def _is_alive(rule: FileRule, tag: str) -> bool:
    if tag in ("b", "."):
        return False
    if rule.history and len(tag) == 1 and "A" <= tag <= "X":
        return rule.is_alive(state_of(tag))
    if tag in ("o", "A", "O", "*", "x", "y"):  # x and y pick out cells in glider syntheses
        return True
    raise BadInput(f"unexpected {tag!r}: RLE is made of counts, b, o, $ and a final !")


def _start_without_header(bare: Text) -> int:
    """Here a line that starts with ! is a comment, until the runs begin."""
    first = re.search(r"^[^\S\n]*+[^\s!]", bare.string, re.M)
    return first.start() if first else 0


def framed(cells: Cells, rows: int, cols: int) -> Pattern:
    """The header's sizes are the frame, unless they are plainly wrong."""
    sensible = all(1 <= side <= MAX_PATTERN_SIDE for side in (rows, cols))
    if sensible and (cells < (cols, rows)).all():
        return Pattern(cells, rows, cols)
    return Pattern.around(cells)


def _placed_by_header(cells: Cells, rows: int, cols: int, board: Board) -> Pattern:
    """Like Golly: centre the header's frame, or start in the corner if it is empty or too large."""
    if not (0 < rows <= board.rows and 0 < cols <= board.cols):
        rows, cols = board.rows, board.cols
    placed = Pattern.at(cells, -(cols // 2), -(rows // 2), board)
    return placed if board.holds(placed.cells) else Pattern.around(cells, board)
