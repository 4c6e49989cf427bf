"""Plots, as positions in percent for `chart.html`: they stretch to any width, and text does not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

MOST_TICKS = 6
MOST_BARS = 80
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    logarithmic: bool = False

    @classmethod
    def linear(cls, title: str, most: float) -> "Axis":
        """From 0 to a round number."""
        step = round_step((most or 1) / MOST_TICKS)
        values = [step * count for count in range(max(1, math.ceil(most / step)) + 1)]
        return cls(title, 0, values[-1], [(value, f"{value:,.10g}") for value in values])

    @classmethod
    def log(cls, title: str, most: float) -> "Axis":
        """From under 1, so that a bar of 1 shows, to a power of ten."""
        top = max(1, math.ceil(math.log10(most)))
        powers = range(0, top + 1, math.ceil(top / (MOST_TICKS + 2)))
        return cls(title, -0.3, top, [(10**power, _power(power)) for power in powers], True)

    def percent(self, value: float) -> float:
        place = math.log10(value) if self.logarithmic else value
        return round(100 * (place - self.low) / (self.high - self.low), 2)


class Dot(NamedTuple):
    x: float
    y: float
    label: str
    link: str = ""
    error: float = 0  # Its bar reaches this far each way.


class Bar(NamedTuple):
    left: float
    right: float
    y: float
    label: str


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    dots: Sequence[Dot] = ()
    bars: Sequence[Bar] = ()
    lines: Sequence[tuple[str, Sequence[Dot]]] = ()


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20... or their tenths, hundredths... that is this large."""
    power = 10 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def histogram(counts: Sequence[tuple[int, int]], title: str) -> Chart:
    """Soups by a value, least first, in bars of equal width, on a log scale."""
    width = int(round_step(max(1, counts[-1][0] / MOST_BARS)))
    soups: dict[int, int] = {}
    for value, count in counts:
        first = value - value % width
        soups[first] = soups.get(first, 0) + count
    return Chart(
        Axis.linear(title, max(MOST_TICKS, max(soups) + width)),
        Axis.log("soups", max(soups.values())),
        bars=[
            Bar(first, first + width, count, f"{first:,} to {first + width - 1:,}: {count:,}")
            for first, count in soups.items()
        ],
    )


def _power(power: int) -> str:
    return f"{10**power:,}" if power < 3 else "10" + str(power).translate(SUPERSCRIPTS)
