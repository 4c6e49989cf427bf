"""What the plain stepper and the deep engine share: a head, its decisions, and a step table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from wormery.search.errors import WormeryError
from wormery.search.worms.engines.tree import Tree
from wormery.search.worms.grid import ALL_EATEN, MOVES, free_turns, opposite, situation_at
from wormery.search.worms.rules import Decision, Rule, State, digits_of

# A step table has a row for each heading and each value of the vertex that the head arrives at.
# Values past ALL_EATEN are fences, whose rows are blank like those of new situations, or frozen.
ROWS_PER_HEADING = 128
FENCE = 64
# Its three columns lie one after another, which saves a multiplication in every step.
ROWS = 6 * ROWS_PER_HEADING
SHIFT, NEXT_ROWS, LEFT_BEHIND = 0, ROWS, 2 * ROWS


class OutOfMemory(WormeryError):
    """The trail no longer fits. The engine is still whole, at the step it had reached."""


def _rows_by_situation() -> dict[int, list[tuple[int, int]]]:
    rows: dict[int, list[tuple[int, int]]] = {}
    for heading in range(6):
        for eaten in range(ALL_EATEN + 1):
            rows.setdefault(situation_at(eaten, heading), []).append((heading, eaten))
    return rows


ARRIVALS = _rows_by_situation()


class Engine(ABC):
    """A worm in mid-run. The edge that it arrived by is not yet marked at the head's vertex."""

    steps: int
    endless = False  # Whether it has been found in laps that nothing can ever stop.

    def __init__(self, stride: int, decisions: Iterable[Decision] = (), *, noting: bool) -> None:
        self.decisions = tuple(decisions)
        self._noting = noting
        self._noted: list[NDArray[np.uint8]] = []
        self._stride = stride
        self._table: NDArray[np.int16] = np.zeros(3 * ROWS, np.int16)
        for turn in free_turns(situation_at(0, 0)):
            self._learn(ALL_EATEN ^ 1 << turn, turn)
        for decision in self.decisions:
            self._learn(decision.situation, decision.turn)

    def _learn(self, situation: int, turn: int) -> None:
        for heading, eaten in ARRIVALS[situation]:
            out = (heading + turn) % 6
            dx, dy = MOVES[out]
            self._table[heading * ROWS_PER_HEADING + eaten :: ROWS] = (
                dx + dy * self._stride,
                out * ROWS_PER_HEADING,
                eaten | 1 << opposite(heading) | 1 << out,
            )

    def _note(self, headings: NDArray[np.uint8]) -> None:
        if self._noting:
            self._noted.append(headings)

    def take_headings(self) -> NDArray[np.uint8]:
        """The direction of each step since the last call. Needs `noting`."""
        assert self._noting
        headings, self._noted = np.concatenate([np.empty(0, np.uint8), *self._noted]), []
        return headings

    @property
    def rule(self) -> str:
        return digits_of(self.decisions)

    @property
    @abstractmethod
    def situation(self) -> int:
        """What the head sees now."""

    @property
    @abstractmethod
    def position(self) -> tuple[int, int]: ...

    @abstractmethod
    def tree(self) -> Tree:
        """The trail so far."""

    @abstractmethod
    def _run(self, cap: int) -> bool:
        """Go on, at most to step `cap`. True if stopped short by a blank row of the table."""

    def follow(self, rule: Rule, cap: int) -> State:
        """Run to death, to the end of the rule, or to exactly step `cap`."""
        while (state := self.follow_a_while(rule, cap)) == "alive" and self.steps < cap:
            pass
        return state

    def follow_a_while(self, rule: Rule, cap: int) -> State:
        """Like `follow`, but may return `alive` early, so as to return within a moment."""
        stuck = self.steps < cap and self._run(cap)
        if self.situation == ALL_EATEN:
            return "died"
        if stuck:
            decision = rule.decide(len(self.decisions), self.situation, self.steps)
            if decision is None:
                return "undecided"
            self.decisions += (decision,)
            self._learn(decision.situation, decision.turn)
        return "alive"
