"""Settling one pattern, or a batch of soups: fate, exact lifespan and census."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wormery.search.errors import BadInput
from wormery.search.life import batch_kernels
from wormery.search.life.board import CELLS_AT_ONCE, MAX_BOARD_SIDE, PLANE, Board, Cells, Grids
from wormery.search.life.patterns.apgcodes import period_of
from wormery.search.life.patterns.cells import after
from wormery.search.life.polling import poll, until
from wormery.search.life.results import UNKNOWN, Batch, Outcome, in_code_order
from wormery.search.life.simulation import finite_board
from wormery.search.life.simulation.repeats import FUEL, OVERFLOWED
from wormery.search.life.simulation.stepping import place_soup
from wormery.search.life.workspace import Workspace

MAX_REPLAYED_CELLS = 10**8
SMALL = 64  # cells a side, of the patterns that are run as one batch

# A row of `batch_kernels.COLUMNS` for each soup, and the entries of their censuses in turn.
Figures = tuple[NDArray[np.int64], NDArray[np.int32]]

_workspace = Workspace()


def settle(cells: Cells, board: Board = PLANE) -> Outcome:
    """What becomes of a pattern."""
    cells = _checked(cells, board)
    _place(cells, board)
    return _workspace.finish(board, len(cells), lambda: _place(cells, board))


def replay(cells: Cells, board: Board, wanted: Iterable[int]) -> list[Cells]:
    """A pattern in each of some generations, which must be in order."""
    offset = _place(_checked(cells, board), board)
    universe, frames, found, now = _workspace.universe, _workspace.frames, [], 0
    universe.plane.ignores_repeats, universe.plane.most_changes = True, sys.maxsize
    for generation in wanted:
        if board.finite:
            at_once = max(1, FUEL // int(frames.span))
            for start in range(now, generation, at_once):
                finite_board.play(frames, board.rule, min(at_once, generation - start))
            cells, now = finite_board.board_cells(frames), generation
        elif not universe.plane.overflowed:
            status = universe.run_until(generation - generation % 2)
            cells, now = universe.cells() - offset, universe.generation
            if status == OVERFLOWED and not universe.plane.overflowed:
                raise BadInput(f"The pattern explodes: it can be shown up to generation {now:,}.")
        # An odd generation, or one that is past the edge of the plane.
        cells, now = after(cells, generation - now, board), generation
        found.append(cells)
        if sum(map(len, found)) > MAX_REPLAYED_CELLS:
            raise BadInput(f"The frames up to generation {now:,} have too many cells to keep.")
    return found


def _checked(cells: Cells, board: Board) -> Cells:
    board.check(cells)
    return after(cells, 0)


def _place(cells: Cells, board: Board) -> Cells | int:
    """Returns how far the cells were moved."""
    _workspace.prepare(board)
    if not board.finite:
        return _workspace.universe.place(cells)
    soup = np.zeros((board.rows, board.cols), np.uint8)
    soup[cells[:, 1], cells[:, 0]] = 1
    finite_board.fill_board(_workspace.frames, soup)
    return 0


def settle_batch(
    soups: NDArray[np.uint8],
    board: Board = PLANE,
    stopping: Callable[[], bool] = lambda: False,
    report: Callable[[int], None] = lambda done: None,
) -> Batch:
    """What becomes of each of an (n, rows, cols) array of soups.

    `stopping` is asked many times a second. Once it says so, the soups done so far are returned.
    `report` is told as often how many those are.
    """
    if soups.ndim != 3 or not all(1 <= side <= MAX_BOARD_SIDE for side in soups.shape[1:]):
        raise BadInput(f"a soup has 1 to {MAX_BOARD_SIDE} rows and columns")
    if board.finite and soups.shape[1:] != (board.rows, board.cols):
        raise BadInput("a soup on a finite board must be the size of the board")
    _workspace.prepare(board)
    return _gather(*_figures_of(soups, board, stopping, report), _workspace.known.codes)


def _figures_of(
    soups: Grids, board: Board, stopping: Callable[[], bool], report: Callable[[int], None]
) -> Figures:
    def report_and_ask() -> bool:
        report(done)
        return stopping()

    soups, sheet = np.require(soups, np.uint8, ["C", "W"]), _workspace.sheet
    rows = [np.empty((0, len(batch_kernels.COLUMNS)), np.int64)]
    entries = [np.empty((0, 2), np.int32)]
    done = 0
    with until(report_and_ask):
        while done < len(soups):
            poll()
            chunk = soups[done : done + batch_kernels.SOUPS_A_CALL]
            _run_compiled(sheet, chunk, board)
            rows.append(sheet.soups[: sheet.soup_count].copy())
            entries.append(sheet.entries[: sheet.entry_count].copy())
            done += len(rows[-1])
            if len(rows[-1]) < len(chunk):
                restart = partial(place_soup, _workspace.plane, soups[done])
                outcome = _workspace.finish(board, int(sheet.initial_population), restart)
                rows.append(np.array([[*outcome.as_numbers(), len(outcome.census)]], np.int64))
                pairs = [(_workspace.known.number(code), n) for code, n in outcome.census.items()]
                entries.append(np.array(pairs, np.int32).reshape(-1, 2))
                done += 1
    return np.concatenate(rows), np.concatenate(entries)


def settle_in_batches(
    patterns: Iterable[Cells],
    board: Board = PLANE,
    stopping: Callable[[], bool] = lambda: False,
    report: Callable[[int], None] = lambda done: None,
) -> Iterator[Batch]:
    """What becomes of each pattern, in order, until it is stopped. Each must fit the board."""

    def is_small(cells: Cells) -> bool:
        return board.finite or not len(cells) or bool(0 <= cells.min() <= cells.max() < SMALL)

    area = board.rows * board.cols if board.finite else SMALL**2
    for small, group in groupby(patterns, is_small):
        while part := list(islice(group, max(1, CELLS_AT_ONCE // area) if small else 1)):
            batch = Batch.of([])
            if small:
                batch = settle_batch(_as_soups(part, board), board, stopping, report)
            else:
                with until(stopping):
                    batch = Batch.of([settle(part[0], board)])
            yield batch
            if len(batch) < len(part):
                return


def _as_soups(patterns: list[Cells], board: Board) -> Grids:
    xs, ys = np.concatenate(patterns).T
    size = (
        (board.rows, board.cols) if board.finite else (ys.max(initial=0) + 1, xs.max(initial=0) + 1)
    )
    soups = np.zeros((len(patterns), *size), np.uint8)
    soups[np.arange(len(patterns)).repeat(list(map(len, patterns))), ys, xs] = 1
    return soups


def _run_compiled(sheet: Any, soups: NDArray[np.uint8], board: Board) -> None:
    plane, frames, table = _workspace.plane, _workspace.frames, _workspace.known.table
    if board.finite:
        frames.fuel = FUEL
        batch_kernels.run_on_board(frames, plane, board.rule, table, sheet, soups)
    else:
        plane.fuel = FUEL
        batch_kernels.run_on_plane(plane, board.rule, table, sheet, soups)


def _gather(rows: NDArray[np.int64], entries: NDArray[np.int32], codes: list[str]) -> Batch:
    """Renumber the objects in order of apgcode, so that no trace of earlier batches is left."""
    fates, lifespans, initial, final, periods, limits, sizes = np.ascontiguousarray(rows.T)
    names, objects = in_code_order(entries[:, 0], codes)
    owners = np.repeat(np.arange(len(rows)), sizes)
    order = np.argsort(owners * len(names) + objects, kind="stable")  # They are nearly in order.
    objects, counts = objects[order], entries[order, 1]

    common_periods = np.ones(len(rows), np.int64)
    np.lcm.at(common_periods, owners, np.array(list(map(period_of, names)), np.int64)[objects])
    periods = np.where((periods == UNKNOWN) & (lifespans != UNKNOWN), common_periods, periods)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    return Batch(fates, lifespans, initial, final, periods, limits, names, starts, objects, counts)
