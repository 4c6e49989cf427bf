"""What became of one pattern, or of a batch of soups."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.patterns.apgcodes import period_of

FATES = ("settled", "died", "grows", "capped")
SETTLED, DIED, GROWS, CAPPED = range(4)
UNKNOWN = -1  # in a batch's arrays, where an Outcome has None
TOO_LONG = 0  # there and in the database, for a period that does not fit in 64 bits

Limit = Literal["generations", "edge", "activity", "population", "history", "ships", "cluster"]
LIMITS: tuple[Limit, ...] = get_args(Limit)
# Raise it when the engine can decide patterns that it could not: stored ones are then tried again.
METHOD = 3


@dataclass(frozen=True)
class Outcome:
    """Lifespan, final population and period are None when the fate is `grows` or `capped`."""

    fate: str
    lifespan: int | None
    initial_population: int
    final_population: int | None
    period: int | None  # the lcm of the objects' periods; on a finite board, the cycle's length
    census: dict[str, int]  # apgcode to count, sorted by apgcode; empty when capped
    limit: Limit | None = None  # what capped it

    def as_numbers(self) -> list[int]:
        """All but the census, as a batch holds them."""
        limit = LIMITS.index(self.limit) if self.limit else None
        period = TOO_LONG if (self.period or 0) >> 63 else self.period
        figures = self.lifespan, self.initial_population, self.final_population, period, limit
        return [FATES.index(self.fate), *(UNKNOWN if each is None else each for each in figures)]


@dataclass(frozen=True)
class Batch:
    """The outcomes of consecutive soups, as arrays with one entry a soup.

    Soup i left counts[j] objects of kind codes[objects[j]], for j from starts[i] up to
    starts[i + 1], in order of apgcode.
    """

    fates: NDArray[np.int64]  # indices into FATES
    lifespans: NDArray[np.int64]
    initial_populations: NDArray[np.int64]
    final_populations: NDArray[np.int64]
    periods: NDArray[np.int64]
    limits: NDArray[np.int64]  # indices into LIMITS
    codes: tuple[str, ...]  # sorted; only those that occur
    starts: NDArray[np.int64]
    objects: NDArray[np.int32]
    counts: NDArray[np.int32]

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Batch":
        figures = np.array([each.as_numbers() for each in outcomes], np.int64).reshape(-1, 6)
        fates, lifespans, initial, final, periods, limits = figures.T
        found = [code for each in outcomes for code in each.census]
        codes = tuple(sorted(set(found)))
        starts = np.cumsum([0, *(len(each.census) for each in outcomes)])
        objects = np.array(list(map(codes.index, found)), np.int32)
        counts = np.array([count for each in outcomes for count in each.census.values()], np.int32)
        return cls(
            fates, lifespans, initial, final, periods, limits, codes, starts, objects, counts
        )

    def __len__(self) -> int:
        return len(self.fates)

    def owners(self) -> NDArray[np.int64]:
        """The soup that each entry of `objects` and `counts` belongs to."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def outcomes(self) -> Iterator[Outcome]:
        entries = list(
            zip(np.take(self.codes, self.objects).tolist(), self.counts.tolist(), strict=True)
        )
        censuses = [dict(entries[start:stop]) for start, stop in pairwise(self.starts.tolist())]
        return map(
            Outcome,
            np.take(FATES, self.fates).tolist(),
            known(self.lifespans),
            self.initial_populations.tolist(),
            known(self.final_populations),
            map(whole_period, known(self.periods), censuses),
            censuses,
            limit_names(self.limits),
        )


def whole_period(stored: int | None, codes: Iterable[str]) -> int | None:
    return math.lcm(*map(period_of, codes)) if stored == TOO_LONG else stored


def known(values: NDArray[np.int64]) -> list[int | None]:
    return [None if value == UNKNOWN else value for value in values.tolist()]


def limit_names(limits: NDArray[np.int64]) -> list[Limit | None]:
    return np.array([*LIMITS, None], object)[limits].tolist()  # UNKNOWN is the last.


def in_code_order(
    objects: NDArray[np.int32], codes: Sequence[str]
) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """The codes that occur, sorted, and the objects renumbered to match."""
    present = sorted(np.flatnonzero(np.bincount(objects)).tolist(), key=codes.__getitem__)
    ranks = np.zeros(len(codes), np.int32)
    ranks[present] = np.arange(len(present))
    return tuple(codes[number] for number in present), ranks[objects]
