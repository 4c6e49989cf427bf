"""Finding a small circuit of bitwise operations for a rule.

Every circuit starts with an adder that counts the neighbours. The rest is found by a random
search, which is seeded, so a rule always gets the same circuit. A set of neighbourhoods is held as
an integer of 512 bits.
"""

import math
import random
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

import numpy as np

from wormery.search.life.rules.neighbourhoods import NEIGHBOURHOODS
from wormery.search.life.rules.rule import LifeRule

EVERY = (1 << len(NEIGHBOURHOODS)) - 1
MIDDLE_COLUMN = 0b010_010_010
SPLITS_TRIED = 1000  # in all the tries for one rule: about a second at most


@dataclass(frozen=True)
class Signal:
    """The output of an operation: a `row`, a move from the `west` or `east`, or & | ^ ~."""

    when: int  # the neighbourhoods in which it is 1
    operation: str = field(compare=False)
    inputs: tuple["Signal", ...] = field(default=(), compare=False)

    def __and__(self, other: "Signal") -> "Signal":
        return Signal(self.when & other.when, "&", (self, other))

    def __or__(self, other: "Signal") -> "Signal":
        return Signal(self.when | other.when, "|", (self, other))

    def __xor__(self, other: "Signal") -> "Signal":
        return Signal(self.when ^ other.when, "^", (self, other))

    def __invert__(self) -> "Signal":
        return self.inputs[0] if self.operation == "~" else Signal(self.when ^ EVERY, "~", (self,))

    def parts(self) -> list["Signal"]:
        """All that it is made from, and last itself. Each comes after its inputs."""
        found: dict[Signal, None] = {}

        def visit(signal: Signal) -> None:
            if signal not in found:
                for each in signal.inputs:
                    visit(each)
                found[signal] = None

        visit(self)
        return list(found)

    def size(self) -> int:
        """Processors fold a ~ into the next operation."""
        return sum(part.operation not in ("row", "~") for part in self.parts())


def _row(number: int) -> Signal:
    return Signal(sum((each >> 3 * number + 1 & 1) << each for each in NEIGHBOURHOODS), "row")


ABOVE, CELL, BELOW = map(_row, range(3))


@cache
def circuit_for(rule: LifeRule, for_wide_gates: bool) -> Signal:
    """The signal that says whether a cell is alive in the next generation.

    An instruction with three inputs can replace several operations only if nothing else uses them.
    """
    alive = sum(1 << each for each in np.flatnonzero(rule.table).tolist())
    counts = [CELL, *_count_neighbours(for_wide_gates)]
    sides = [_from(side, row) for side in ("west", "east") for row in (ABOVE, CELL, BELOW)]
    classes = [EVERY]  # of the neighbourhoods that the adder cannot tell apart
    for signal in counts:
        classes = [each & half for each in classes for half in (signal.when, ~signal.when)]
    # An isotropic rule is often a totalistic one with a few exceptions.
    nearest = sum(each for each in classes if 2 * (each & alive).bit_count() > each.bit_count())
    totalistic = _smallest(nearest, _with_pairs(counts))
    if nearest == alive:
        return totalistic
    signals = [totalistic, *_with_pairs(counts), *_with_pairs([ABOVE, BELOW, *sides])]
    return _smallest(alive, signals)


def _count_neighbours(for_wide_gates: bool) -> tuple[Signal, ...]:
    """Four bits, which are worth 1, 2, 2 and 4."""
    pair_ones, pair_twos = ABOVE ^ BELOW, ABOVE & BELOW
    ones, twos = pair_ones ^ CELL, pair_twos | (pair_ones & CELL)
    return (
        *_add(_from("west", ones), _from("east", ones), pair_ones, for_wide_gates),
        *_add(_from("west", twos), _from("east", twos), pair_twos, for_wide_gates),
    )


def _add(a: Signal, b: Signal, c: Signal, for_wide_gates: bool) -> tuple[Signal, Signal]:
    return a ^ b ^ c, (a & b) | (c & (a | b if for_wide_gates else a ^ b))


def _from(side: str, signal: Signal) -> Signal:
    """A signal of the middle column, as the next column has it."""
    moved = [
        (each << 1 if side == "west" else each >> 1) & MIDDLE_COLUMN for each in NEIGHBOURHOODS
    ]
    return Signal(
        sum((signal.when >> to & 1) << each for each, to in enumerate(moved)), side, (signal,)
    )


def _with_pairs(signals: list[Signal]) -> list[Signal]:
    pairs = [(a & b, a | b, a ^ b, a & ~b, ~a & b) for a, b in combinations(signals, 2)]
    return [*signals, *(each for gates in pairs for each in gates)]


def _smallest(alive: int, signals: list[Signal]) -> Signal:
    chance, found, splits = random.Random(0), [], 0
    while splits < SPLITS_TRIED:
        search = _Search(signals, chance)
        found.append(search.separate(alive, EVERY ^ alive))
        splits += search.splits + 1
    return min(found, key=Signal.size)


class _Search:
    """One try. Whatever it builds can be used again."""

    def __init__(self, signals: list[Signal], chance: random.Random) -> None:
        self._signals = [each for signal in signals for each in (signal, ~signal)]
        self._chance = chance
        self.splits = 0

    def separate(self, ones: int, zeros: int) -> Signal:
        """A signal that is 1 in one set of neighbourhoods and 0 in another."""
        found = self._ready_made(ones, zeros) or self._split(ones, zeros)
        self._signals += [found, ~found]
        return found

    def _ready_made(self, ones: int, zeros: int) -> Signal | None:
        """One signal, or one operation on two."""
        values = {signal.when & (ones | zeros): signal for signal in reversed(self._signals)}
        if ones in values:
            return values[ones]
        covers = [signal for value, signal in values.items() if value & ones == ones]
        within = [signal for value, signal in values.items() if not value & zeros]
        ways = [
            *(a & b for a, b in combinations(covers, 2) if not a.when & b.when & zeros),
            *(a | b for a, b in combinations(within, 2) if (a.when | b.when) & ones == ones),
            *(a ^ values[value ^ ones] for value, a in values.items() if value ^ ones in values),
        ]
        return min(ways[:8], key=Signal.size, default=None)

    def _split(self, ones: int, zeros: int) -> Signal:
        """Get it right where some signal is 0, and then correct it where that is 1."""

        def disorder(signal: Signal) -> float:
            sides = [
                ((ones & half).bit_count(), (zeros & half).bit_count())
                for half in (signal.when, ~signal.when)
            ]
            if not all(map(sum, sides)):
                return math.inf
            return sum(math.sqrt(a * b) for a, b in sides) * self._chance.uniform(1, 1.3)

        self.splits += 1
        chosen = min(self._signals[::2], key=disorder)
        chosen = self._chance.choice([chosen, ~chosen])
        for test in chosen, ~chosen:
            if not ones & ~test.when:
                return test & self.separate(ones, zeros & test.when)
            if not zeros & test.when:
                return test | self.separate(ones & ~test.when, zeros)
        rest = self.separate(ones & ~chosen.when, zeros & ~chosen.when)
        here = (ones | zeros) & chosen.when
        wrong = (rest.when ^ ones) & here
        return rest ^ (chosen & self.separate(wrong, here ^ wrong))
