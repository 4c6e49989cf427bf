"""A worker's share of a soup run, and the back end that runs it."""

import math
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from wormery.search.life.soups.collection import Members
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.ranges import Ranges
from wormery.search.life.soups.tally import RANKINGS, Tally, best, first_samples
from wormery.search.pools.task import Context

Source = Family | Members  # A number gives the same result and weight in any task.


class Soup(NamedTuple):
    """A row of the table `soups`."""

    number: int
    seed: str
    fate: str
    lifespan: int | None
    initial_population: int
    final_population: int | None
    period: int | None
    census: str
    limit_met: str | None  # by a capped soup
    weight: int = 1  # the patterns that it stands for

    def objects(self) -> dict[str, int]:
        pairs = (pair.split(":") for pair in self.census.split())
        return {code: int(count) for code, count in pairs}


@dataclass(frozen=True)
class SoupResult:
    done: Ranges  # of the task's numbers. The rest were left, by a stop or for lack of time
    tally: Tally
    rows: list[tuple[Any, ...]]  # as in `Soup`, but plain tuples pickle several times faster
    listed: bool  # every soup has a row; otherwise only the `notable_rows`


class BackEnd(Protocol):
    """A small frozen dataclass. Whichever back end runs a soup, its result is the same."""

    def run(self, task: "SoupTask", context: Context) -> SoupResult: ...


@dataclass(frozen=True)
class SoupTask:
    source: Source
    numbers: range
    listed: bool
    back_end: BackEnd
    seconds: float = math.inf  # After so long, it starts on no more of its numbers.

    def __str__(self) -> str:
        return "soups " + " to ".join(self.source.seeds([self.numbers[0], self.numbers[-1]]))

    def run(self, context: Context) -> SoupResult:
        return self.back_end.run(self, context)


def notable_rows(
    rows: Iterable[tuple[Any, ...]], notable: Container[int], kept_fates: Container[str]
) -> list[tuple[Any, ...]]:
    """Those that are kept under `--keep notable`. A row starts as a `Soup` does."""
    return [row for row in rows if row[0] in notable or row[2] in kept_fates]


def tally_of(soups: Iterable[Soup]) -> Tally:
    tally = Tally()
    for soup in soups:
        tally.fates[soup.fate] += soup.weight
        for code, count in soup.objects().items():
            tally.census[code] += count * soup.weight
            tally.samples[code] = first_samples([*tally.samples.get(code, []), soup.number])
        if soup.lifespan is None or soup.final_population is None or soup.period is None:
            continue
        tally.lifespans[soup.lifespan] += soup.weight
        tally.populations[soup.final_population] += soup.weight
        tally.periods[soup.period] += soup.weight
        tally.longest.append((soup.number, soup.lifespan))
        if soup.fate == "died":
            tally.dying.append((soup.number, soup.lifespan))
        else:
            tally.largest.append((soup.number, soup.final_population))
    for name in RANKINGS:
        setattr(tally, name, best(getattr(tally, name)))
    return tally
