"""Adding up a launch on the card, a thread for each soup, so that only a few rows come back.

Every soup is counted. The host then reads from the totals what it takes to be notable. Soups that
may be are picked out, with those that the totals cannot hold, and are taken off the totals again.
"""

from typing import Any

from wormery.search.kernels import helper
from wormery.search.life.gpu.kernels.layouts import (
    CHECKED,
    COUNT_BITS,
    FINAL_POPULATION,
    FIRST_ENTRY,
    KINDS_FOUND,
    LIFESPAN,
    MAX_SOUPS,
    PLACES,
    RESULT_WIDTH,
)
from wormery.search.life.results import UNKNOWN
from wormery.search.life.soups.tally import SAMPLES_KEPT


@helper
def count_soup(launch: Any, index: int) -> None:
    result, samples = launch.results[index], launch.totals.samples
    if not _add_to_totals(launch, result, 1):
        return
    for i in range(FIRST_ENTRY, FIRST_ENTRY + result[KINDS_FOUND]):
        earliest, earliness = samples[result[i] >> COUNT_BITS], MAX_SOUPS - index
        for place in range(SAMPLES_KEPT):  # Whichever loses moves down, in any order of threads.
            if earliness > earliest[SAMPLES_KEPT - 1]:
                earliness = min(earliness, fetch_and_raise(earliest, place, earliness))


@helper
def pick_soup(launch: Any, index: int) -> None:
    result = launch.results[index]
    if _period(launch, result) and index >= CHECKED and not _is_notable(launch, index):
        return
    _add_to_totals(launch, result, -1)
    picked = launch.picked[fetch_and_add(launch.totals.picked, 0, 1)]
    for i in range(RESULT_WIDTH):
        picked[i] = result[i]
    picked[RESULT_WIDTH] = index


@helper
def _is_notable(launch: Any, index: int) -> bool:
    result, bars = launch.results[index], launch.bars
    lifespan, population = result[LIFESPAN], result[FINAL_POPULATION]
    notable = lifespan >= bars.longest
    notable |= population >= bars.largest if population else lifespan >= bars.dying
    for i in range(FIRST_ENTRY, FIRST_ENTRY + result[KINDS_FOUND]):
        last_sample = launch.totals.samples[result[i] >> COUNT_BITS, SAMPLES_KEPT - 1]
        notable |= MAX_SOUPS - index >= last_sample
    return notable


@helper
def _add_to_totals(launch: Any, result: Any, times: int) -> bool:
    """False if they cannot hold it."""
    totals, period = launch.totals, _period(launch, result)
    if not period:
        return False
    fetch_and_add(totals.lifespans, result[LIFESPAN], times)
    fetch_and_add(totals.populations, result[FINAL_POPULATION], times)
    fetch_and_add(totals.periods, period, times)
    if not result[FINAL_POPULATION]:
        fetch_and_add(totals.dying, result[LIFESPAN], times)
    for i in range(FIRST_ENTRY, FIRST_ENTRY + result[KINDS_FOUND]):
        count = result[i] & (1 << COUNT_BITS) - 1
        fetch_and_add(totals.census, result[i] >> COUNT_BITS, times * count)
    return True


@helper
def _period(launch: Any, result: Any) -> int:
    """0 for a soup that is left to the CPU, or that has a figure past the end of the totals."""
    if result[LIFESPAN] == UNKNOWN or max(result[LIFESPAN], result[FINAL_POPULATION]) >= PLACES:
        return 0
    period = 1
    for i in range(FIRST_ENTRY, FIRST_ENTRY + result[KINDS_FOUND]):
        if result[i] >> COUNT_BITS >= PLACES:
            return 0
        multiple = period
        while multiple % launch.periods[result[i] >> COUNT_BITS]:
            multiple += period
            if multiple >= PLACES:
                return 0
        period = multiple
    return period


@helper
def fetch_and_add(numbers: Any, place: int, amount: int) -> int:
    """A GPU does this, and the next, as one step."""
    before = numbers[place]
    numbers[place] = before + amount
    return before


@helper
def fetch_and_raise(numbers: Any, place: int, least: int) -> int:
    before = numbers[place]
    numbers[place] = max(before, least)
    return before
