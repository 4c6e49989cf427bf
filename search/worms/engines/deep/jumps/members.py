"""Families in the form that the kernels read: which visits come to a given vertex, and when.

Each visit of each run is a *member*. It comes to the vertices that are in its class, modulo the
family's v and w, and at which each of the family's four linear forms reaches the member's bound:

    SINCE   the lap is 0 or more     Less the bound, this form is the lap times `lap_time`.
    UNTIL   the lap is below the number to be jumped
    FROM    m >= 0
    TO      m < copies + k growth

Only the constants of the forms are large. The kernels read them a base-4 digit at a time.
"""

from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np
from numba import uintp
from numpy.typing import NDArray

from wormery.search.kernels import helper, kernel
from wormery.search.worms.engines.base import NEXT_ROWS, ROWS_PER_HEADING
from wormery.search.worms.engines.deep.arena.blocks import Words
from wormery.search.worms.engines.deep.jumps.families import LARGEST, Family, Refused
from wormery.search.worms.engines.deep.jumps.points import Point, cross
from wormery.search.worms.engines.stepper import DX, DY

SINCE, UNTIL, FROM, TO, FORMS = range(5)
MOST_FAMILIES = 1 << 14
HUGE = 1 << 62

# A family's row. The lattice of v and w is also that of (WIDTH, 0) and (SHEAR, DEPTH).
AREA, WIDTH, SHEAR, DEPTH, FIRST_CLASS, ACROSS = range(6)
DOWN, LEAST, MOST, FAMILY_COLUMNS = range(ACROSS + FORMS, ACROSS + 5 * FORMS, FORMS)
# A member's row. Members whose classes share a bucket lie together, up to the next bucket's first.
BOUND, CLASS, TURN, ORDER, VISIT, MEMBER_COLUMNS = 0, *range(FORMS, FORMS + 5)


class Members(NamedTuple):
    families: Words
    members: Words
    buckets: NDArray[np.int32]
    lap_time: int


@helper
def reduced(family: Words, x: int, y: int) -> tuple[int, int]:
    """The vertex of the same class in the box of WIDTH by DEPTH."""
    rows = y // family[DEPTH]
    return (x - rows * family[SHEAR]) % family[WIDTH], y - rows * family[DEPTH]


@helper
def class_of(family: Words, x: int, y: int) -> int:
    """Of a vertex in that box. No two families share a number."""
    return int(family[FIRST_CLASS] + y * family[WIDTH] + x)


@helper
def slope(family: Words, form: int, x: int, y: int) -> int:
    return int(family[ACROSS + form] * x + family[DOWN + form] * y)


@helper
def bucket_of(m: Members, member_class: int) -> int:
    return uintp(member_class & (len(m.buckets) - 2))


@helper
def _sort_into_buckets(m: Members, drafts: Words) -> None:
    for draft in range(len(drafts)):
        m.buckets[bucket_of(m, drafts[draft, CLASS])] += 1
    for bucket in range(1, len(m.buckets)):
        m.buckets[bucket] += m.buckets[bucket - 1]
    for draft in range(len(drafts)):
        bucket = bucket_of(m, drafts[draft, CLASS])
        m.buckets[bucket] -= 1
        for column in range(MEMBER_COLUMNS):
            m.members[uintp(m.buckets[bucket]), column] = drafts[draft, column]


@kernel
def _add_members(
    m: Members, table: NDArray[np.int16], visits: Any, runs: Words, drafts: Words
) -> None:
    count = 0
    for run in range(len(runs)):
        number, x, y, first, end, longer, overrun, lap, turn = runs[run]
        family, start = m.families[number], slope(m.families[number], FROM, x, y)
        for i in range(end - first):
            member = drafts[count]
            member[BOUND + SINCE] = slope(family, SINCE, x, y) - lap * m.lap_time
            member[BOUND + UNTIL] = -member[BOUND + SINCE]
            member[BOUND + FROM] = slope(family, FROM, x, y)
            member[BOUND + TO] = slope(family, TO, x, y) - (longer + (i < overrun)) * family[AREA]
            for form in range(FORMS):
                family[LEAST + form] = min(family[LEAST + form], member[BOUND + form])
                family[MOST + form] = max(family[MOST + form], member[BOUND + form])
            # The further along w a member lies, the earlier is its copy at any one vertex.
            member[ORDER] = i - (member[BOUND + FROM] - start) // family[AREA] * (end - first)
            member[TURN], member[VISIT] = turn, visits[first + i]
            member[CLASS] = class_of(family, *reduced(family, x, y))
            heading = table[NEXT_ROWS + member[VISIT]] // ROWS_PER_HEADING
            x, y, count = x + DX[heading], y + DY[heading], count + 1
    _sort_into_buckets(m, drafts)


def members_of(
    families: list[Family], table: NDArray[np.int16], visits: NDArray[np.uint16], most: int
) -> Members:
    """Positions are relative to each family's first run. Raises Refused past `most` members."""
    areas = [abs(cross(family.v, family.w)) for family in families]
    lap_time = lcm(
        *(
            area // gcd(area, family.cycle * gcd(*family.w))
            for area, family in zip(areas, families, strict=True)
        )
    )
    rows, runs, classes, count, largest = [], [], 0, 0, lap_time
    for number, (area, family) in enumerate(zip(areas, families, strict=True)):
        across, down = _slopes(family, lap_time)
        lattice = _box(family.v, family.w, area)
        rows.append([area, *lattice, classes, *across, *down, *[HUGE] * FORMS, *[-HUGE] * FORMS])
        classes += area
        largest = max(largest, area, *map(abs, across + down))
        (x0, y0), copies0 = family.runs[0].start, family.runs[0].copies
        for (x, y), first, end, copies, overrun, lap, turn in family.runs:
            runs.append((number, x - x0, y - y0, first, end, copies - copies0, overrun, lap, turn))
            largest = max(
                largest, lap, abs(x - x0), abs(y - y0), end - first, abs(copies - copies0)
            )
            count += end - first
    if largest >= LARGEST or len(families) > MOST_FAMILIES or count > most:
        raise Refused("the lap is too large")
    members = Members(
        np.array(rows),
        np.empty((count, MEMBER_COLUMNS), np.int64),
        np.zeros((2 << count.bit_length()) + 1, np.int32),
        lap_time,
    )
    _add_members(members, table, visits, np.array(runs), np.empty_like(members.members))
    return members


def _slopes(family: Family, lap_time: int) -> tuple[list[int], list[int]]:
    """Of each form, by x and by y."""
    (vx, vy), (wx, wy), signed = family.v, family.w, cross(family.v, family.w)
    sign, cycle_time = 1 if signed > 0 else -1, family.cycle * lap_time

    def forms(k: int, m: int) -> list[int]:
        time = cycle_time * k // signed
        return [time, -time, sign * m, sign * (family.growth * k - m)]

    return forms(wy, -vy), forms(-wx, vx)


def _box(v: Point, w: Point, area: int) -> tuple[int, int, int]:
    """WIDTH, SHEAR and DEPTH, by Euclid's algorithm."""
    while w[1]:
        times = v[1] // w[1]
        v, w = w, (v[0] - times * w[0], v[1] - times * w[1])
    width = area // abs(v[1])
    return width, (v[0] if v[1] > 0 else -v[0]) % width, abs(v[1])


def constants(family: Family, row: list[int], corner: int, last_time: int) -> list[int]:
    """The forms' values at (corner, corner), when the last lap is at `last_time`."""
    (x, y), copies = family.runs[0].start, family.runs[0].copies
    values = [row[ACROSS + f] * (corner - x) + row[DOWN + f] * (corner - y) for f in range(FORMS)]
    values[UNTIL] += last_time
    values[TO] += (copies - 1) * row[AREA]
    return values
