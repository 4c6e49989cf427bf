"""Catagolue's names for objects.

A code is a prefix (xs + population, xp + period or xq + period), an underscore, and the cells in
strips of five rows joined by z. Each column of a strip is a digit, the top cell its low bit:

    .o.     1
    ..o     2    the columns are 4, 5 and 6, so this phase of the glider is 456
    ooo     4
"""

import re
from collections.abc import Collection, Iterable
from functools import cache

import numpy as np

from wormery.search.errors import BadInput
from wormery.search.life.board import Cells, check_size
from wormery.search.life.polling import poll

Cell = tuple[int, int]

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
STRIP = 5
LONGEST_GAP = 39  # yz
LONGEST_BODY = 1280  # past this an object is just "oversized": ov_s1000, ov_p46
BLOCK_LAYING = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"
GLIDER_PRODUCING = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"
# Marks an object of a finite board that needs the board's edges, or wraps round it.
BOARD_MARKS = {"torus": "torus_", "bounded": "bounded_"}

NAMES = {
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater 1",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_3pm": "shillelagh",
    "xs8_178k8": "tub with tail",
    "xs8_312ko": "canoe",
    "xs8_32qk": "hook with tail",
    "xs9_31ego": "integral sign",
    "xs9_4aar": "hat",
    "xs9_178ko": "trans-boat with tail",
    "xs9_178kc": "cis-boat with tail",
    "xs9_25ako": "very long boat",
    "xs10_g8o652z01": "boat-tie",
    "xs10_35ako": "very long ship",
    "xs11_g8o652z11": "boat tie ship",
    "xs12_g8o653z11": "ship-tie",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs14_g88b96z123": "big S",
    "xs16_g88m996z1221": "bipond",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp2_31ago": "bipole",
    "xp2_0g0k053z32": "quadpole",
    "xp2_g8gid1e8z1226": "great on-off",
    "xp2_rhewehr": "spark coil",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp4_37bkic": "mold",
    "xp5_idiidiz01w1": "octagon 2",
    "xp8_gk2gb3z11": "figure eight",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp30_w33z8kqrqk8zzzx33": "trans-queen-bee shuttle",
    "xp30_w33z8kqrqk8zzzw33": "cis-queen-bee shuttle",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    BLOCK_LAYING: "block-laying switch engine",
    GLIDER_PRODUCING: "glider-producing switch engine",
}

_CODE = re.compile(r"x[spq][0-9]+_((?:y[0-9a-z]|[0-9a-xz])*+)")
_PERIOD = re.compile(r"(?:[a-z]+_)?(?:x|ov_)[pq]([0-9]+)")


def name_of(code: str) -> str | None:
    """The object's usual name, if it has one."""
    return NAMES.get(code)


def period_of(code: str) -> int:
    """The period of a still life, oscillator or ship."""
    match = _PERIOD.match(code)
    return int(match[1]) if match else 1


def encode(phases: Collection[Collection[Cell]], moves: bool = False, period: int = 0) -> str:
    """The code of an object, given its cells in each generation of one period.

    If `period` is given, `phases` may be any images of the object.
    """
    period = period or len(phases)
    kind = f"q{period}" if moves else f"p{period}" if period > 1 else f"s{len(next(iter(phases)))}"
    small_enough = (phase for phase in phases if len(phase) <= STRIP * LONGEST_BODY)
    bodies = (_body(image) for phase in small_enough for image in orientations(phase))
    body = min(bodies, key=lambda body: (len(body), body), default="")
    return f"x{kind}_{body}" if 0 < len(body) <= LONGEST_BODY else f"ov_{kind}"


def decode(code: str) -> Cells:
    """The cells that a code describes."""
    match = _CODE.fullmatch(code)
    if not match:
        raise BadInput(f"{code[:60]!r} is not the apgcode of a still life, oscillator or ship")
    cells: list[Cell] = []
    x = top = 0
    for token in re.findall("y.|.", match[1]):
        if token == "z":
            x, top = 0, top + STRIP
        elif token[0] in "wxy":
            x += {"w": 2, "x": 3}.get(token) or 4 + DIGITS.index(token[1])
        else:
            cells += [(x, top + y) for y in range(STRIP) if DIGITS.index(token) >> y & 1]
            x += 1
        check_size(max(x, top), len(cells))
    return np.array(cells, np.int64).reshape(-1, 2)


def orientations(cells: Collection[Cell]) -> Iterable[list[Cell]]:
    """The eight rotations and reflections."""
    for across, down in (1, 1), (1, -1), (-1, 1), (-1, -1):
        poll()
        yield [(across * x, down * y) for x, y in cells]
        yield [(down * y, across * x) for x, y in cells]


def _body(cells: list[Cell]) -> str:
    """Visits only the columns that have a cell: a long diagonal has a huge bounding box."""
    xs, ys = zip(*cells, strict=True)
    left, top = min(xs), min(ys)
    width = max(xs) - left + 2  # with an empty column, so that each strip ends in a gap
    columns: dict[int, int] = {}  # by place, counted along one strip after another
    for x, y in cells:
        place = (y - top) // STRIP * width + x - left
        columns[place] = columns.get(place, 0) | 1 << (y - top) % STRIP
    body, end = "", 0
    for place in sorted(columns):
        if place > end:
            strips = place // width - end // width
            body += "z" * strips + _gap(place % width if strips else place - end)
        body += DIGITS[columns[place]]
        end = place + 1
    return body


@cache
def _gap(length: int) -> str:
    longest, rest = divmod(length, LONGEST_GAP)
    return "yz" * longest + (("", "0", "w", "x")[rest] if rest < 4 else "y" + DIGITS[rest - 4])
