"""Showing that the tail of a row of replicators stays a tail, whatever units come to it.

A row that met some ash often ends in a spark or a blinker, which it drags along by fits and starts.
A *state* is that tail and the last few slots. The slot before them may be full or empty, so each
state has two successors. If they lead to only finitely many states, all futures are known.

    unknown      state
    ? ? ? ? ? |  o . o o . o . .  tail
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.board import Cells
from wormery.search.life.deciders.replicators.units import Replicator
from wormery.search.life.deciders.trials import run_alone, run_each
from wormery.search.life.patterns.cells import among, from_bytes, modulo, pack, unpack
from wormery.search.life.simulation.universe import Universe

SPARE_SLOTS = 2  # into which the tail may reach
LONGEST_TAIL = 12  # slots
MAX_STATES = 4000
GENERATIONS_AT_ONCE = 12_000  # of all the states that are run together
PROBE_GENERATIONS, FEWEST_PROBE_STEPS = 3840, 64
LONGEST_SLIDE = 64  # steps, in which a tail may be losing ground


class Tails(NamedTuple):
    """A closed set of states, in none of whose futures the tail keeps up with the front."""

    states: set[bytes]
    envelope: (
        Cells  # of all later states, from a state's rear. Each cell may be any shifts further on
    )


class Trimmed(NamedTuple):
    """States, each with how many slots it lost at the front, and whether its first is now full."""

    states: list[bytes]
    lost: NDArray[np.int64]
    is_led: NDArray[np.bool_]


def trim(replicator: Replicator, cells: Cells, count: int) -> Trimmed | None:
    """Drop the slots that are far ahead of each tail. None if a tail is gone, too long or too near.

    `cells` are in order, as (x, y, a number below `count`), and start at slot 0.
    """
    slot, unit, keys = replicator.slot, replicator.unit, pack(cells)
    length, along = slot @ slot, cells[:, :2] @ slot
    every = np.ones(
        (count, max(1, int(((unit @ slot).min() - along.min(initial=0)) // length) + 1)), bool
    )
    present = among(pack(replicator.rows(every)), keys).reshape(*every.shape, -1)
    filled = np.logical_and.reduce(present, axis=2)
    in_tail = ~among(keys, np.sort(pack(replicator.rows(filled))))
    if len(np.unique(cells[in_tail, 2])) < count:
        return None
    fronts = np.maximum.reduceat(along[in_tail], cells[in_tail, 2].searchsorted(range(count)))
    # Nothing that sees the tail in one step may see slot -2.
    safe = (unit @ slot).min() + 2 * length - 2 * replicator.period * abs(slot).sum() - 1
    safe = min(safe, (unit @ slot).min() - 1)
    lost = np.maximum(0, (safe - fronts) // length - SPARE_SLOTS)
    if fronts.max() > safe or (fronts[cells[:, 2]] - along).max() > LONGEST_TAIL * length:
        return None
    dropped = replicator.rows(filled & (np.arange(filled.shape[1]) < lost[:, None]))
    kept = cells[~among(keys, np.sort(pack(dropped)))]
    moved = kept[:, :2] + lost[kept[:, 2], None] * slot
    states = np.split(moved, kept[:, 2].searchsorted(range(1, count)))
    return Trimmed([each.tobytes() for each in states], lost, filled[np.arange(count), lost])


def _stays_short(replicator: Replicator, state: Cells, scratch: Universe) -> bool:
    """Whether a tail copes with one long random row. It is far quicker than exploring in vain."""
    steps = max(FEWEST_PROBE_STEPS, PROBE_GENERATIONS // replicator.period)
    slots = np.flatnonzero(np.random.default_rng(0).integers(2, size=steps))
    row = np.concatenate([state, replicator.row(slots - steps)]) - steps * replicator.slot
    trial = run_alone(scratch, row, steps * replicator.period)
    return bool(trial and trim_one(replicator, trial.end - steps * replicator.shift))


def trim_one(replicator: Replicator, row: Cells) -> Trimmed | None:
    return trim(replicator, np.pad(row, ((0, 0), (0, 1))), 1)


def rear_of(replicator: Replicator, cells: Cells) -> int:
    """Where the last of the cells is, in whole shifts."""
    return int((cells @ replicator.shift).min() // (replicator.shift @ replicator.shift))


def explore(replicator: Replicator, first: bytes, scratch: Universe) -> Tails | None:
    """All that can follow from a state. Step 2n + 1 is from state n with a unit in slot -1."""
    if not _stays_short(replicator, from_bytes(first), scratch):
        return None
    states, numbers = [first], {first: 0}
    # What depends on the unknown slots is out of the tail's sight, so well ahead of its rear.
    envelope = modulo(replicator.envelope, replicator.shift) + replicator.shift
    rears = [rear_of(replicator, from_bytes(first))]
    targets: list[int] = []
    steps: list[Trimmed] = []
    shift = np.append(replicator.shift, 0)
    while some := states[len(targets) // 2 :][: GENERATIONS_AT_ONCE // replicator.period]:
        inputs = replicator.rows(np.arange(2 * len(some))[:, None] % 2 == 1) + 2 * shift
        starts = np.concatenate([inputs, _twice(some)])
        moves = np.array(rears[len(targets) // 2 :]).repeat(2)[:, None] * shift
        trial = run_each(scratch, starts - moves[starts[:, 2]], replicator.period)
        if not trial or len(states) > MAX_STATES:
            return None
        # The slots move on with the front. The input stays in slot -1, and is left out.
        ends = trial.end + moves[trial.end[:, 2]] - shift
        ends = ends[~among(pack(ends), np.sort(pack(inputs)))]
        if not (step := trim(replicator, ends, 2 * len(some))):
            return None
        for state in step.states:
            if state not in numbers:
                numbers[state] = len(states)
                states.append(state)
                rears.append(rear_of(replicator, from_bytes(state)))
            targets.append(numbers[state])
        steps.append(step)
        envelope = unpack(np.union1d(pack(envelope), pack(trial.envelope)))
    lost, is_led = (np.concatenate(each) for each in list(zip(*steps, strict=True))[1:])
    slips = 2 * lost - 1 + np.repeat(rears, 2) - np.take(rears, targets)
    slide = _longest_slide(np.array(targets), slips)
    if slide is None or not _falls_behind(np.array(targets), lost, is_led):
        return None
    return Tails(set(states), envelope - slide * replicator.shift)


def _twice(states: list[bytes]) -> Cells:
    """State n as patterns 2n and 2n + 1."""
    cells = from_bytes(b"".join(states))
    numbers = 2 * np.arange(len(states)).repeat([len(from_bytes(state)) for state in states])
    return np.concatenate([np.column_stack([cells, numbers + each]) for each in (0, 1)])


def _longest_slide(targets: NDArray[np.int64], slips: NDArray[np.int64]) -> int | None:
    """The most that the slips of any run of steps add up to."""
    slides = np.zeros(len(targets) // 2, np.int64)
    for _ in range(LONGEST_SLIDE):
        longer = np.maximum(0, (slips + slides[targets]).reshape(-1, 2).max(axis=1))
        if np.array_equal(longer, slides):
            return int(slides.max())
        slides = longer
    return None


def _falls_behind(
    targets: NDArray[np.int64], lost: NDArray[np.int64], is_led: NDArray[np.bool_]
) -> bool:
    """Whether a tail can keep up for ever only behind a slot that is always empty.

    No slot behind a front is: the one before it would be too, and so on up to the front.
    """
    steps = np.flatnonzero(lost == 0)
    while True:
        endless = steps[np.isin(steps // 2, targets[steps]) & np.isin(targets[steps], steps // 2)]
        if len(endless) == len(steps):
            return not is_led[steps].any()
        steps = endless
