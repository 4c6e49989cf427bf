"""Running parts of a pattern alone, in the scratch universe."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.board import MAX_PATTERN_SIDE, Cells
from wormery.search.life.census.clusters import trace_envelope
from wormery.search.life.patterns.cells import pack
from wormery.search.life.simulation.plane import live_cells, rounds_remembered
from wormery.search.life.simulation.repeats import REACHED
from wormery.search.life.simulation.universe import Universe


class Trial(NamedTuple):
    """Both are in reading order."""

    end: Cells
    envelope: Cells  # all that were alive in some generation


def run_alone(scratch: Universe, cells: Cells, generations: int) -> Trial | None:
    """For an even number of generations. None if that is past a limit."""
    offset = scratch.place(cells)
    scratch.plane.ignores_repeats = True
    if (
        scratch.run_until(generations) != REACHED
        or 2 * rounds_remembered(scratch.plane) < generations
    ):
        return None
    trace_envelope(scratch.plane, scratch.rule, generations // 2)
    return Trial(*(live_cells(scratch.plane, grid) - offset for grid in ("cells", "marks")))


def least_period(values: NDArray[np.int64], of_gains: bool = False) -> int | None:
    """The least p at which the values repeat or, with `of_gains`, their gains over p do.

    None unless that is seen for a whole period.
    """
    weights = (1, -2, 1) if of_gains else (1, -1)
    span = len(weights) - 1  # in periods

    def errors(at: NDArray[np.int64] | int, lag: NDArray[np.int64] | int) -> NDArray[np.int64]:
        return np.sum([weight * values[at - i * lag] for i, weight in enumerate(weights)], axis=0)

    lags = np.arange(1, len(values) // len(weights) + 1)
    while len(lags):
        wrong = np.flatnonzero(errors(np.arange(span * lags[0], len(values)), lags[0]))
        if not len(wrong):
            return int(lags[0])
        # Where one lag fails, most of the others do.
        places = np.maximum(span * lags[0] + wrong[-1], span * lags)
        lags = lags[errors(places, lags) == 0]
    return None


def run_each(scratch: Universe, cells: Cells, generations: int) -> Trial | None:
    """Many small patterns, each alone. A row of `cells`, and of the end, is (x, y, the pattern).

    They are laid out side by side, beyond each other's reach. Their envelopes are overlaid.
    """
    corner = cells[:, :2].min(axis=0) - generations - 2
    pitch = cells[:, :2].max(axis=0) + generations + 3 - corner
    columns = math.isqrt(cells[:, 2].max()) + 1
    if columns * pitch.max() > MAX_PATTERN_SIDE:
        return None
    places = np.column_stack(np.divmod(cells[:, 2], columns)[::-1]) * pitch
    if not (trial := run_alone(scratch, cells[:, :2] - corner + places, generations)):
        return None
    boxes, ends = np.divmod(trial.end, pitch)
    ends = np.column_stack([ends + corner, boxes @ (1, columns)])
    envelope = np.zeros(pitch[::-1], bool)
    envelope[*(trial.envelope % pitch).T[::-1]] = True
    return Trial(ends[np.argsort(pack(ends))], np.argwhere(envelope)[:, ::-1] + corner)
