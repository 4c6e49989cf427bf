"""A rule's circuit as gates of three inputs, each of which is one instruction on a GPU."""

from itertools import product
from typing import NamedTuple

from wormery.search.life.rules.circuits import EVERY, Signal, circuit_for
from wormery.search.life.rules.rule import LifeRule

Cut = frozenset[Signal]  # signals that decide another


class Gate(NamedTuple):
    output: Signal
    inputs: tuple[Signal, ...]
    table: int | None  # Bit 4a + 2b + c is the output. None for a row, or a move west or east.


def gates_for(rule: LifeRule) -> list[Gate]:
    """Each comes after its inputs, and the last is the next generation."""
    order = circuit_for(rule, for_wide_gates=True).parts()
    cuts: dict[Signal, set[Cut]] = {}
    needs: dict[Signal, Cut] = {}  # itself, and the output of every gate before it
    gates: dict[Signal, Gate] = {}
    for signal in order:
        is_logic = signal.operation in "&|^~"
        ways = (Cut().union(*each) for each in product(*map(cuts.__getitem__, signal.inputs)))
        narrow = {cut for cut in ways if len(cut) <= 3} if is_logic else {Cut(signal.inputs)}
        options = sorted(sorted(map(order.index, cut)) for cut in narrow)
        best = min(options, key=lambda cut: len(Cut().union(*(needs[order[i]] for i in cut))))
        inputs = tuple(order[i] for i in best)
        needs[signal] = Cut([signal]).union(*map(needs.__getitem__, inputs))
        cuts[signal] = {Cut([signal])} | (narrow if is_logic else set())
        padded = (inputs * 3)[:3]
        gates[signal] = (
            Gate(signal, padded, _table(signal, padded)) if is_logic else Gate(signal, inputs, None)
        )
    return [gates[signal] for signal in order if signal in needs[order[-1]]]


def _table(output: Signal, inputs: tuple[Signal, ...]) -> int:
    halves = product(*((each.when ^ EVERY, each.when) for each in inputs))
    return sum(bool(a & b & c & output.when) << bit for bit, (a, b, c) in enumerate(halves))
