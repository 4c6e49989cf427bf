"""A rule's circuit as gates of three inputs, each of which is one instruction on a GPU."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress, product
from typing import NamedTuple

from wormery.search.life.rules.circuits import (
    CELL,
    Signal,
    alive_under,
    circuit_for,
    count_with_cell,
    told_apart_by,
)
from wormery.search.life.rules.rule import LifeRule

Cut = frozenset[Signal]  # signals that decide another


class Gate(NamedTuple):
    output: Signal
    inputs: tuple[Signal, ...]
    table: int | None  # Bit 4a + 2b + c is the output. None for a row, or a move west or east.


def gates_for(rule: LifeRule) -> list[Gate]:
    """Each comes after its inputs, and the last is the next generation."""
    circuits = circuit_for(rule, for_wide_gates=True), _in_three_gates(alive_under(rule))
    return min(map(_gates_of, filter(None, circuits)), key=len)


def _gates_of(circuit: Signal) -> list[Gate]:
    order = circuit.parts()
    cuts: dict[Signal, set[Cut]] = {}
    needs: dict[Signal, Cut] = {}  # itself, and the output of every gate before it
    gates: dict[Signal, Gate] = {}
    for signal in order:
        is_logic = signal.operation not in ("row", "west", "east")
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
    return [gates[signal] for signal in order if signal in needs[circuit]]


def _table(output: Signal, inputs: tuple[Signal, ...]) -> int:
    return sum(bool(each & output.when) << bit for bit, each in enumerate(told_apart_by(inputs)))


def _in_three_gates(alive: int) -> Signal | None:
    """After the adder, if any three will do. They will for Life."""
    signals = [CELL, *count_with_cell()]
    if any(0 != each & alive != each for each in told_apart_by(signals)):
        return None
    for first in _all_gates(signals):
        triples = [(each, told_apart_by(each)) for each in combinations([*signals, first], 3)]
        for pair in combinations([*signals, first], 2):
            for ones, zeros in _ways_to_finish(alive, pair):
                for inputs, classes in triples:
                    if not any(each & ones and each & zeros for each in classes):
                        second = sum(each for each in classes if each & ones)
                        return Signal(alive, "gate", (*pair, Signal(second, "gate", inputs)))
    return None


def _ways_to_finish(alive: int, pair: Sequence[Signal]) -> Iterator[tuple[int, int]]:
    """Where a third input must be 1 and 0: it is the answer or its opposite, if that is open."""
    undecided = [each for each in told_apart_by(pair) if 0 != each & alive != each]
    for opposite in product((False, True), repeat=max(0, len(undecided) - 1)):
        ones = alive & sum(undecided) ^ sum(compress(undecided, opposite))
        yield ones, sum(undecided) ^ ones


def _all_gates(signals: Sequence[Signal]) -> dict[Signal, None]:
    """Of a gate and its opposite, only one."""
    return dict.fromkeys(
        Signal(sum(compress(told_apart_by(inputs), chosen)), "gate", inputs)
        for inputs in combinations(signals, 3)
        for chosen in product((False, True), repeat=7)
    )
