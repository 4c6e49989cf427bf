"""A stored family's totals, and the statistics that follow from them."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, prod, sqrt
from typing import NamedTuple

from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import Soup

Histogram = list[tuple[int, int]]  # (value, count), least value first


class CensusEntry(NamedTuple):
    apgcode: str
    name: str | None
    count: int  # type: ignore[assignment]  # hides tuple.count


@dataclass(frozen=True)
class Lifespans:
    """The statistics are of the soups that have a lifespan: those that settled or died."""

    family: Family
    fates: dict[str, int]
    seconds: float  # of workers' time
    lifespans: Histogram = field(repr=False)

    @property
    def soups(self) -> int:
        return sum(self.fates.values())

    @property
    def share(self) -> float | None:
        """Of every pattern of a size, how many are done."""
        return self.soups / self.family.size if isinstance(self.family, EveryPattern) else None

    @property
    def mean(self) -> float | None:
        return _mean(self.lifespans)

    @property
    def standard_error(self) -> float | None:
        """Of the mean."""
        return self._standard_error(self.lifespans)

    @property
    def median(self) -> int | None:
        return self.percentile(50)

    def percentile(self, percent: float) -> int | None:
        """The least lifespan that at least this share of the lifespans do not exceed."""
        rank = ceil(Fraction(str(percent)) / 100 * _moment(self.lifespans, 0))
        for lifespan, count in self.lifespans:
            rank -= count
            if rank <= 0:
                return lifespan
        return None

    def _standard_error(self, histogram: Histogram) -> float | None:
        """0 over every pattern, and None for what is no random sample."""
        count, total, squares = (_moment(histogram, power) for power in range(3))
        if self.family.kind != Family.kind or count < 2:
            return 0.0 if count and self.share == 1 else None
        return sqrt((count * squares - total**2) / (count**2 * (count - 1)))


@dataclass(frozen=True)
class SoupSummary(Lifespans):
    """The last four are None if an older release, which did not keep them, ran some soups."""

    census: list[CensusEntry] = field(repr=False)  # commonest first
    longest: list[Soup] = field(repr=False)
    populations: Histogram | None = field(default=None, repr=False)  # final ones
    periods: Histogram | None = field(default=None, repr=False)
    dying: list[Soup] | None = field(default=None, repr=False)  # the longest-lived that die
    largest: list[Soup] | None = field(default=None, repr=False)  # by final population

    @property
    def objects(self) -> int:
        return sum(entry.count for entry in self.census)

    @property
    def mean_population(self) -> float | None:
        return _mean(self.populations or [])

    @property
    def ash_density(self) -> float | None:
        """The share of a finite board that is alive in the first generation of the cycle."""
        return self._for_each_cell(self.mean_population)

    @property
    def ash_density_error(self) -> float | None:
        return self._for_each_cell(self._standard_error(self.populations or []))

    def rarest(self) -> list[CensusEntry]:
        """Among equally rare objects, still lifes interest people least, and large ones most."""
        return sorted(
            self.census, key=lambda e: (e.count, e.apgcode.startswith("xs"), -len(e.apgcode))
        )

    def _for_each_cell(self, cells: float | None) -> float | None:
        finite = self.family.world.finite
        return cells / prod(self.family.shape) if finite and cells is not None else None


def _moment(histogram: Histogram, power: int) -> int:
    return sum(value**power * count for value, count in histogram)


def _mean(histogram: Histogram) -> float | None:
    return _moment(histogram, 1) / _moment(histogram, 0) if histogram else None
