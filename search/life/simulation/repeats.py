"""Running the plane until the grid repeats, with every ship in flight."""

from wormery.search.kernels import helper, kernel
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import TILE, full_rows, store_tile
from wormery.search.life.simulation.lifted_ships import check_fresh_tiles
from wormery.search.life.simulation.plane import (
    Plane,
    is_empty,
    logged,
    remembers,
    toggle_tile,
)
from wormery.search.life.simulation.recognising import lift_common_ships
from wormery.search.life.simulation.stepping import play_round

REPEATS, REACHED, PAUSED, OVERFLOWED = range(4)
SEARCH_GAP, LONGEST_SEARCH_GAP = 64, 4096  # generations between looks for ships
SHORTEST_WATCH = 32  # rounds
FUEL = 2_000_000  # tile updates between turns for Python: some hundredths of a second


@kernel
def advance(plane: Plane, rule: LifeRule, until: int) -> int:
    """Run until the grid repeats, a generation is reached, or the fuel or the room runs out."""
    if plane.fresh_count:
        check_fresh_tiles(plane)
    while not plane.period:
        explodes = plane.awake_count > plane.most_awake or plane.log_end > plane.most_changes
        if plane.overflowed or explodes:
            return OVERFLOWED
        if plane.generation >= until:
            return REACHED
        if plane.fuel <= 0:
            return PAUSED
        signature = play_round(plane, rule)
        if plane.fresh_count:
            check_fresh_tiles(plane)
        if not plane.awake_count:
            plane.period = not plane.ignores_repeats
        elif plane.generation >= plane.next_search and not plane.overflowed:
            _search_for_ships(plane)
        if not plane.ignores_repeats:
            _watch_for_repeat(plane, signature)
    return REPEATS


@helper
def _search_for_ships(plane: Plane) -> None:
    """The more work a search took, the longer until the next."""
    fuel = plane.fuel
    lift_common_ships(plane)
    gap = min(SEARCH_GAP + (fuel - plane.fuel) // SEARCH_GAP, LONGEST_SEARCH_GAP)
    plane.next_search = plane.generation + gap


@helper
def _watch_for_repeat(plane: Plane, signature: int) -> None:
    """Brent's method: compare each round with a marked one, and move the mark ever more rarely."""
    now = plane.generation >> 1
    if signature == plane.mark_signature and plane.mark and _is_back_at_mark(plane):
        plane.period = plane.period or now - plane.mark
    elif now >= plane.next_mark:
        plane.mark, plane.mark_signature = now, signature
        plane.next_mark = now + SHORTEST_WATCH + now // 8


@kernel
def _is_back_at_mark(plane: Plane) -> bool:
    """Whether the changes since the mark cancel exactly."""
    plane.repeat_unconfirmed = not remembers(plane, plane.mark)
    if plane.repeat_unconfirmed:
        return False
    start, end = plane.round_starts[plane.mark], plane.log_end
    plane.fuel -= end - start
    for position in range(start, end):
        tile, change = logged(plane, position)
        toggle_tile(plane.ash, tile, change)
    cancels = True
    for position in range(start, end):
        tile = logged(plane, position)[0]
        cancels &= is_empty(plane.ash, tile)
        store_tile(plane.ash, tile * TILE, full_rows(0))
    return cancels
