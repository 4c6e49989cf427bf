"""One launch: from an order to the rows that come back, and the totals of the soups that do not."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wormery.search.life.batch_kernels import COLUMNS
from wormery.search.life.engine import Figures, Lessons
from wormery.search.life.gpu.kernels import layouts
from wormery.search.life.gpu.kernels.layouts import BARS, COUNT_BITS, PLACES, TOTALS
from wormery.search.life.gpu.launcher import Kernel, Launcher
from wormery.search.life.gpu.orders import Order
from wormery.search.life.patterns.apgcodes import period_of
from wormery.search.life.results import DIED, SETTLED, UNKNOWN
from wormery.search.life.soups.tally import RANKED, Tally


class Answer(NamedTuple):
    places: NDArray[np.int64]  # of the soups that came back, in order
    figures: Figures
    others: Tally  # of the rest, without rankings or samples
    seconds: float  # on the card


def launch(
    launcher: Launcher, order: Order, lessons: Lessons, stopping: Callable[[], bool]
) -> Answer | None:
    """None if it was stopped before its turn came."""
    kernels: list[Kernel] = [order.rule] if order.bits is not None else ["hash_seeds", order.rule]
    launcher.load(kernels if order.listed else [*kernels, "count_soups", "pick_soups"])
    _send(launcher, order, lessons)
    with launcher.turn(stopping) as has_turn:
        if not has_turn:
            return None
        started = time.perf_counter()
        for kernel in kernels:
            launcher.run(kernel)
        if not order.listed:
            launcher.run("count_soups")
            launcher.write("bars", _bars(launcher.read("totals")[0]))
            launcher.run("pick_soups")
    seconds = time.perf_counter() - started
    if order.listed:
        results = launcher.read("results", order.record.count)
        return Answer(np.arange(len(results)), _figures(results), Tally(), seconds)
    totals = launcher.read("totals")[0]
    picked = launcher.read("picked", totals["picked"][0])
    picked = picked[picked[:, -1].argsort()]
    places, results = picked[:, -1].astype(np.int64), picked[:, :-1]
    return Answer(places, _figures(results), _tally(totals, lessons.codes), seconds)


def _send(launcher: Launcher, order: Order, lessons: Lessons) -> None:
    launcher.write("order", order.record)
    launcher.write("clusters", lessons.clusters)
    launcher.write("ships", lessons.ships)
    if order.bits is not None:
        launcher.write("bits", order.bits)
    if not order.listed:
        periods = [min(period_of(code), PLACES) for code in lessons.codes[:PLACES]]
        launcher.write("periods", np.array([*periods, 1][:PLACES], np.int32))
        launcher.write("totals", np.zeros(1, TOTALS))


def _bars(totals: Any) -> NDArray[Any]:
    """The least score that gets into each ranking."""

    def bar(soups_by_score: NDArray[np.int32]) -> int:
        with_at_least = soups_by_score[::-1].cumsum()[::-1]
        return int(np.flatnonzero(with_at_least >= RANKED).max(initial=0))

    scores = {"longest": "lifespans", "dying": "dying", "largest": "populations"}
    return np.array([tuple(bar(totals[scores[ranking]]) for ranking in BARS.names or ())], BARS)


def _tally(totals: Any, codes: Sequence[str]) -> Tally:
    def counter(field: str, keys: Sequence[Any] = range(PLACES)) -> Counter[Any]:
        places = np.flatnonzero(totals[field])
        pairs = zip(places.tolist(), totals[field][places].tolist(), strict=True)
        return Counter({keys[place]: total for place, total in pairs})

    soups, died = int(totals["lifespans"].sum()), int(totals["dying"].sum())
    return Tally(
        fates=+Counter(settled=soups - died, died=died),
        census=counter("census", codes),
        lifespans=counter("lifespans"),
        populations=counter("populations"),
        periods=counter("periods"),
    )


def _figures(results: NDArray[np.int32]) -> Figures:
    lifespans, initial, final, kinds = results[:, : layouts.FIRST_ENTRY].T
    left = lifespans == UNKNOWN
    kinds = np.where(left, 0, kinds)
    rows = np.full((len(COLUMNS), len(results)), UNKNOWN, np.int64)
    rows[0] = np.where(left, UNKNOWN, np.where(final, SETTLED, DIED))
    rows[1], rows[2], rows[3], rows[-1] = lifespans, initial, final, kinds
    packed = results[:, layouts.FIRST_ENTRY :][np.arange(layouts.MAX_FOUND) < kinds[:, None]]
    return rows.T, np.column_stack([packed >> COUNT_BITS, packed & (1 << COUNT_BITS) - 1])
