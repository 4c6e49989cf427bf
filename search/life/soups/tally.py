"""Totals of a set of soups, and which of them are notable.

Adding tallies is commutative and associative, so the result does not depend on how the soups
were cut into batches, nor on the order in which the batches finished.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.results import DIED, FATES, SETTLED, UNKNOWN, Batch

RANKED = 100  # soups in each ranking
SAMPLES_KEPT = 3
HISTOGRAMS = ("lifespans", "populations", "periods")  # of the soups that settled or died
RANKINGS = ("longest", "dying", "largest")
FEW_VALUES = 1 << 16  # Up to here, counting in an array is quicker than sorting.

Integers = NDArray[np.int64]
Ranking = list[tuple[int, int]]  # (number, score), best first


@dataclass
class Tally:
    fates: Counter[str] = field(default_factory=Counter)
    census: Counter[str] = field(default_factory=Counter)
    samples: dict[str, list[int]] = field(default_factory=dict)  # each object's first soups
    lifespans: Counter[int] = field(default_factory=Counter)
    populations: Counter[int] = field(default_factory=Counter)  # final ones
    periods: Counter[int] = field(default_factory=Counter)
    longest: Ranking = field(default_factory=list)  # by lifespan
    dying: Ranking = field(default_factory=list)  # by lifespan, of those that died
    largest: Ranking = field(default_factory=list)  # by final population, of those that settled
    seconds: float = 0.0  # of workers' time

    @classmethod
    def of(cls, batch: Batch, numbers: Integers, weights: Integers) -> "Tally":
        owners, ended = batch.owners(), batch.lifespans != UNKNOWN
        weights_of_ended = weights[ended]
        return cls(
            _sums(FATES, batch.fates, weights),
            _sums(batch.codes, batch.objects, batch.counts * weights[owners]),
            _samples(batch, numbers[owners]),
            _histogram(batch.lifespans[ended], weights_of_ended),
            _histogram(batch.final_populations[ended], weights_of_ended),
            _histogram(batch.periods[ended], weights_of_ended),
            _ranking(numbers, batch.lifespans, ended),
            _ranking(numbers, batch.lifespans, batch.fates == DIED),
            _ranking(numbers, batch.final_populations, batch.fates == SETTLED),
        )

    def add(self, other: "Tally") -> None:
        """Fold in the tally of other soups, which is left unchanged."""
        for name in "fates", "census", *HISTOGRAMS:
            getattr(self, name).update(getattr(other, name))
        for code, numbers in other.samples.items():
            self.samples[code] = first_samples(self.samples.get(code, []) + numbers)
        for name in RANKINGS:
            setattr(self, name, best(getattr(self, name) + getattr(other, name)))
        self.seconds += other.seconds

    def notable(self) -> set[int]:
        """The numbers of the ranked soups and of the samples."""
        ranked = {number for name in RANKINGS for number, _ in getattr(self, name)}
        return ranked.union(*self.samples.values())


def first_samples(numbers: list[int]) -> list[int]:
    return sorted(numbers)[:SAMPLES_KEPT]


def best(soups: Iterable[tuple[int, int]]) -> Ranking:
    """A tie goes to the lower number."""
    return sorted(soups, key=lambda soup: (-soup[1], soup[0]))[:RANKED]


def _sums(keys: Sequence[Any], places: NDArray[np.integer], amounts: Integers) -> Counter[Any]:
    """Each amount goes to the key at its place."""
    sums = np.zeros(len(keys), np.int64)
    np.add.at(sums, places, amounts)
    present = np.flatnonzero(sums)
    pairs = zip(present.tolist(), sums[present].tolist(), strict=True)
    return Counter({keys[place]: total for place, total in pairs})


def _histogram(values: Integers, weights: Integers) -> Counter[int]:
    if (most := values.max(initial=0)) < FEW_VALUES:
        return _sums(range(most + 1), values, weights)
    distinct, places = np.unique(values, return_inverse=True)
    return _sums(distinct.tolist(), places, weights)


def _ranking(numbers: Integers, scores: Integers, eligible: NDArray[np.bool_]) -> Ranking:
    scores = np.where(eligible, scores, UNKNOWN)
    least = np.partition(scores, -RANKED)[-RANKED] if len(scores) > RANKED else 0
    places = np.flatnonzero(scores >= max(least, 0))
    places = places[np.argsort(-scores[places], kind="stable")[:RANKED]]
    return list(zip(numbers[places].tolist(), scores[places].tolist(), strict=True))


def _samples(batch: Batch, owners: Integers) -> dict[str, list[int]]:
    # NumPy sorts the narrowest integers by radix, several times faster.
    objects = batch.objects.astype(np.min_scalar_type(len(batch.codes)))
    numbers = owners[np.argsort(objects, kind="stable")]
    soups = np.bincount(objects, minlength=len(batch.codes))
    starts = soups.cumsum() - soups
    return {
        code: numbers[start : start + min(count, SAMPLES_KEPT)].tolist()
        for code, start, count in zip(batch.codes, starts.tolist(), soups.tolist(), strict=True)
    }
