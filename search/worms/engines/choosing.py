"""One worm, on whichever engine is faster. The result is the same on both."""

import logging
from collections.abc import Callable

from wormery.search.memory import room_under_limit
from wormery.search.worms.engines.base import Engine, OutOfMemory
from wormery.search.worms.engines.checkpoint import Checkpoint
from wormery.search.worms.engines.deep.engine import DeepEngine
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.engines.tree import Tree
from wormery.search.worms.rules import Decision, Rule, State

log = logging.getLogger(__name__)

INTERPRETER_BYTES = 200 << 20
LEAST_BYTES = 32 << 20
# Turning a lattice into a tree takes about three times its size.
LATTICE_SHARE = 0.25

# A trail that covers distance, not area, wastes most of each tile: hand it over early.
FIRST_LOOK = 1 << 18
SPARSE_BYTES_A_STEP = 8
# Any other is judged later, if enough steps are left for memoising to repay the handover.
SECOND_LOOK = 1 << 24
SHORTEST_DEEP_RUN = 1 << 26
# A novel trail keeps making leaves that it has not made before. Memoising gains on it only in a
# long run, or when the tree is wanted anyway: making one costs as much as stepping.
NOVEL_STEPS_A_LEAF = 300
SHORTEST_NOVEL_DEEP_RUN = 5 * 10**9
LATTICE_HEADROOM = 1.1


class Worm:
    """A worm that follows `rule` in a process of at most `memory` bytes, within any `ulimit`."""

    def __init__(
        self,
        rule: Rule,
        memory: int,
        checkpoint: Checkpoint | None = None,
        *,
        tree_wanted: bool = True,
    ) -> None:
        self.rule = rule
        self.state: State = "alive"
        self._memory = engine_bytes(memory)
        # `ulimit` counts all of the lattice, even if little is used when the deep engine starts.
        share = LATTICE_SHARE if tree_wanted else 1
        self._lattice_bytes = min(int(self._memory * share), room_under_limit() // 2)
        self._tree_wanted = tree_wanted
        self._looks = [FIRST_LOOK, SECOND_LOOK]
        self.engine: Engine
        if checkpoint:
            self.engine = DeepEngine(checkpoint.tree, checkpoint.decisions, self._memory)
        else:
            self.engine = Stepper(SHORTEST_NOVEL_DEEP_RUN, self._lattice_bytes)

    @property
    def steps(self) -> int:
        return self.engine.steps

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return self.engine.decisions

    def tree(self) -> Tree:
        return self.engine.tree()

    def advance(self, cap: int, keep_going: Callable[[int], bool] = lambda _: True) -> State:
        """Run to death, the end of the rule or step `cap`, or until `keep_going` says no.

        That is told the step many times a second. Raises OutOfMemory if even the tree does not fit.
        """
        while True:
            was_endless, self.state = self.engine.endless, self._advance_a_while(cap)
            if self.engine.endless and not was_endless:
                log.info(
                    "Worm %s has fallen into laps that nothing can ever stop. "
                    "`wormery prove` looks for a certificate that it is infinite.",
                    self.engine.rule,
                )
            if self.state != "alive" or self.steps >= cap or not keep_going(self.steps):
                return self.state

    def _advance_a_while(self, cap: int) -> State:
        stepper = self.engine
        if not isinstance(stepper, Stepper):
            return self.engine.follow_a_while(self.rule, cap)
        if self._looks and self.steps == self._looks[0]:
            del self._looks[0]
            if self._is_worth_memoising(stepper, cap):
                self._hand_over(stepper)
                return "alive"
        try:
            return stepper.follow_a_while(self.rule, min([cap, *self._looks]))
        except OutOfMemory:
            if stepper.memory_used > LATTICE_SHARE * self._memory:
                stepper = Stepper(1)  # No room for a tree beside it, so start again.
                self.engine = stepper
            self._hand_over(stepper)
            return "alive"

    def _is_worth_memoising(self, stepper: Stepper, cap: int) -> bool:
        bytes_a_step = stepper.memory_used / stepper.steps
        if bytes_a_step > SPARSE_BYTES_A_STEP:
            return cap > 8 * FIRST_LOOK
        if stepper.steps < SECOND_LOOK or cap < SHORTEST_DEEP_RUN:
            return False
        return (
            self._tree_wanted
            or cap >= SHORTEST_NOVEL_DEEP_RUN
            or LATTICE_HEADROOM * bytes_a_step * cap > self._lattice_bytes
            or stepper.steps > NOVEL_STEPS_A_LEAF * len(stepper.tree().leaves)
        )

    def _hand_over(self, stepper: Stepper) -> None:
        self.engine = DeepEngine(stepper.tree(), stepper.decisions, self._memory)


def engine_bytes(memory: int) -> int:
    """An engine's part of a process's memory."""
    return max(LEAST_BYTES, min(memory - INTERPRETER_BYTES, room_under_limit()))
