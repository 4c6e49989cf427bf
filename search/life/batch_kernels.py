"""Compiled loops over many soups. Each stops at the first soup that needs Python."""

from typing import Any

import numpy as np

from wormery.search.kernels import helper, kernel
from wormery.search.life.census.clusters import COUNTED, Table, count_objects, trace_envelope
from wormery.search.life.results import CAPPED, DIED, LIMITS, SETTLED, UNKNOWN
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation import finite_board
from wormery.search.life.simulation.bit_rows import TILE, signed
from wormery.search.life.simulation.lifespan import find_lifespan
from wormery.search.life.simulation.plane import Plane
from wormery.search.life.simulation.repeats import REACHED, REPEATS, advance
from wormery.search.life.simulation.stepping import place_soup

Sheet = Any  # a record of SHEET

# Python looks at what is still moving at the last of these generations, or sooner if it has spread.
FIRST_STALL, LAST_STALL = 4096, 16_384
WIDE = 22  # tiles more than the soup's own
SOUPS_A_CALL = 1 << 14
MAX_ENTRIES = 1 << 18
COLUMNS = (
    "fate",
    "lifespan",
    "initial_population",
    "final_population",
    "period",
    "limit",
    "entries",
)
HISTORY = LIMITS.index("history")

# The results of one call. The soup after the last is left as far as it got.
SHEET = np.dtype(
    [
        ("soup_count", np.int64),
        ("entry_count", np.int64),
        ("initial_population", np.int64),  # of the soup in hand
        ("soups", np.int64, (SOUPS_A_CALL, len(COLUMNS))),
        ("entries", np.int32, (MAX_ENTRIES, 2)),  # object number and count
    ]
)


@kernel
def run_on_plane(plane: Plane, rule: LifeRule, table: Table, sheet: Sheet, soups: Any) -> None:
    sheet.soup_count = sheet.entry_count = 0
    for i in range(len(soups)):
        sheet.initial_population = place_soup(plane, soups[i])
        if not run_and_count(plane, rule, table, soups[i]) or not _has_room(sheet, plane):
            return
        lifespan, population = find_lifespan(plane, rule)
        _record(sheet, plane, lifespan, population, UNKNOWN)


@kernel
def run_on_board(
    frames: Any, plane: Plane, rule: LifeRule, table: Table, sheet: Sheet, soups: Any
) -> None:
    sheet.soup_count = sheet.entry_count = 0
    for i in range(len(soups)):
        sheet.initial_population = finite_board.fill_board(frames, soups[i])
        if finite_board.find_cycle(frames, rule) != REPEATS or not finite_board.unroll(
            frames, plane
        ):
            return
        if count_objects(plane, table) != COUNTED or not _has_room(sheet, plane):
            return
        lifespan = frames.clock - frames.period
        _record(sheet, plane, lifespan, finite_board.board_population(frames), frames.period)


@helper
def run_and_count(plane: Plane, rule: LifeRule, table: Table, soup: Any) -> bool:
    """Take a soup that has been placed as far as its census. False if it needs Python."""
    if _run_a_while(plane, rule, WIDE + max(soup.shape[0], soup.shape[1]) // TILE) != REPEATS:
        return False
    trace_envelope(plane, rule, plane.period)
    return count_objects(plane, table) == COUNTED


@helper
def _run_a_while(plane: Plane, rule: LifeRule, widest: int) -> int:
    until = signed(FIRST_STALL)
    while True:
        status = advance(plane, rule, until)
        width = max(plane.max_x - plane.min_x, plane.max_y - plane.min_y)
        if status != REACHED or until >= LAST_STALL or width > widest:
            return status
        until *= 2


@helper
def _has_room(sheet: Sheet, plane: Plane) -> bool:
    return sheet.entry_count + plane.found_count <= MAX_ENTRIES


@helper
def _record(sheet: Sheet, plane: Plane, lifespan: int, population: int, period: int) -> None:
    fate = CAPPED if lifespan == UNKNOWN else SETTLED if population else DIED
    entries = 0 if fate == CAPPED else plane.found_count
    for i in range(entries):
        sheet.entries[sheet.entry_count + i, 0] = plane.found[i, 0]
        sheet.entries[sheet.entry_count + i, 1] = plane.found[i, 1]
    row = sheet.soups[sheet.soup_count]
    row[0], row[1], row[2] = fate, lifespan, sheet.initial_population
    row[3], row[4] = population, period
    row[5], row[6] = HISTORY if fate == CAPPED else UNKNOWN, entries
    sheet.soup_count += 1
    sheet.entry_count += entries
