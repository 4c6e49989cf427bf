"""Look for a scale certificate: run the worm on memoised blocks until two layers are alike."""

from collections.abc import Callable
from typing import Any

from wormery.search.worms.grid import MOVES, free_turns, opposite, situation_at
from wormery.search.worms.proofs.verifier import BLANK, NO_HEAD, START, Numbers, Point

MOST_LAYERS = 100
MOST_LEMMAS_A_LAYER = 2000  # the proved worms need about 1,300; chaotic ones soon pass it
START_WINDOW = (BLANK,) * 4 + (START,) + (BLANK,) * 4


class GiveUp(Exception):
    pass


class Layer:
    """Blocks and lemmas, each numbered by first appearance, so that like layers are equal."""

    def __init__(self, blank: Numbers, start: Numbers) -> None:
        self.blocks = [blank, start]
        self.numbers = {blank: BLANK, start: START}
        self.head: dict[int, Point] = {START: (0, 0)}  # the quarter of a block that has the head
        self.lemmas: dict[Numbers, tuple[Numbers, Point]] = {}

    def number(self, block: Numbers) -> int:
        if block not in self.numbers:
            self.numbers[block] = len(self.blocks)
            self.blocks.append(block)
        return self.numbers[block]

    def listing(self) -> dict[str, Any]:
        return {"blocks": [*map(list, self.blocks[2:])], "windows": [*map(list, self.lemmas)]}


class Run:
    def __init__(self, turns: dict[int, int], stopping: Callable[[], bool]) -> None:
        self.turns = turns
        self.stopping = stopping
        self.layers = [Layer((0, NO_HEAD), (0, 0))]

    def grow(self) -> None:
        """Run until the head leaves a block twice as wide."""
        self.layers.append(Layer((BLANK,) * 4, (START, BLANK, BLANK, BLANK)))
        self.lemma(len(self.layers) - 1, START_WINDOW)

    def lemma(self, level: int, window: Numbers) -> tuple[Numbers, Point]:
        layer = self.layers[level]
        if window not in layer.lemmas:
            if len(layer.lemmas) == MOST_LEMMAS_A_LAYER or self.stopping():
                raise GiveUp
            layer.lemmas[window] = self._cross(level, window) if level else self._step(window)
        return layer.lemmas[window]

    def _step(self, window: Numbers) -> tuple[Numbers, Point]:
        layer = self.layers[0]
        eaten, heading = layer.blocks[window[4]]
        out = (heading + self._turn(situation_at(eaten, heading))) % 6 if eaten else 0
        dx, dy = MOVES[out]
        after, ahead = list(window), 3 * (dy + 1) + dx + 1
        after[4] = layer.number((eaten | 1 << out, NO_HEAD))
        after[ahead] = layer.number((layer.blocks[window[ahead]][0] | 1 << opposite(out), out))
        return tuple(after), (dx, dy)

    def _turn(self, situation: int) -> int:
        free = free_turns(situation)
        if len(free) == 1:
            return free[0]
        if situation not in self.turns:  # death, or a decision that the rule lacks
            raise GiveUp
        return self.turns[situation]

    def _cross(self, level: int, window: Numbers) -> tuple[Numbers, Point]:
        layer = self.layers[level]
        blocks = [layer.blocks[number] for number in window]
        rows = [
            [*blocks[i][half], *blocks[i + 1][half], *blocks[i + 2][half]]
            for i in (0, 3, 6)
            for half in (slice(0, 2), slice(2, 4))
        ]
        x, y = (2 + offset for offset in layer.head[window[4]])
        while 0 < x < 5 and 0 < y < 5:
            top, middle, bottom = rows[y - 1 : y + 2]
            span = slice(x - 1, x + 2)
            after, (dx, dy) = self.lemma(level - 1, (*top[span], *middle[span], *bottom[span]))
            top[span], middle[span], bottom[span] = after[:3], after[3:6], after[6:]
            x, y = x + dx, y + dy
        after = tuple(
            layer.number((*rows[j][i : i + 2], *rows[j + 1][i : i + 2]))
            for j in (0, 2, 4)
            for i in (0, 2, 4)
        )
        layer.head[after[3 * (y // 2) + x // 2]] = x % 2, y % 2
        return after, (x // 2 - 1, y // 2 - 1)


def fit_scale(turns: dict[int, int], stopping: Callable[[], bool]) -> dict[str, Any] | None:
    """The period and layers of a certificate for the worm with these turns, by situation."""
    run = Run(turns, stopping)
    try:
        while len(run.layers) < MOST_LAYERS:
            run.grow()
            if found := _like_layers(run.layers):
                lower, upper = found
                layers = [layer.listing() for layer in run.layers[: upper + 1]]
                return {"period": upper - lower, "layers": layers}
    except GiveUp:
        pass
    return None


def _like_layers(layers: list[Layer]) -> tuple[int, int] | None:
    for upper, layer in enumerate(layers):
        for lower in range(upper):
            if layers[lower].lemmas == layer.lemmas:
                return lower, upper
    return None
