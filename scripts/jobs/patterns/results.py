"""What became of each Life pattern or soup, and its picture."""

from collections.abc import Iterable, Iterator
from dataclasses import InitVar, dataclass, fields
from itertools import islice
from typing import Any

from wormery.scripts.jobs.patterns.starts import Start
from wormery.scripts.pictures.picture import Picture
from wormery.scripts.pictures.style import Size
from wormery.search.errors import BadInput
from wormery.search.life.board import CELLS_AT_ONCE, Board
from wormery.search.life.patterns.apgcodes import period_of
from wormery.search.life.patterns.cells import after
from wormery.search.life.patterns.description import kind_of, motion_of
from wormery.search.life.patterns.files.writing import to_rle
from wormery.search.life.patterns.names import name_of
from wormery.search.life.patterns.orbits import find_orbit
from wormery.search.life.results import Outcome

ANIMATED_WITHOUT_END = 2000  # generations in a GIF of a pattern that has no lifespan
ANIMATED_EXPLOSION = 200
SHORTEST_ANIMATION = 60
USUAL_SIDE = 800  # pixels
STARTS_AT_ONCE = 1024


@dataclass(frozen=True, kw_only=True)
class LifeResult(Outcome):
    """The keys of `life --json`. Those from `symmetry` to `rule` run it again."""

    seed: str | None
    source: str | None
    line: int | None
    symmetry: str | None = None
    rows: int | None = None
    cols: int | None = None
    density: float | None = None
    board: str = "plane"
    rule: str
    # If the pattern is a single object:
    apgcode: str | None = None
    name: str | None = None
    speed: str | None = None
    direction: str | None = None
    title: str | None = None  # that its file gives it
    start: InitVar[Start]  # not a field, so that it is no column of a DataFrame

    def __post_init__(self, start: Start) -> None:
        self._start: Start
        object.__setattr__(self, "_start", start)

    def as_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS}

    def generation(self, number: int | None, ash: bool) -> int | None:
        """The one that --generation or --ash chooses."""
        if ash and self.lifespan is None:
            raise BadInput(f"A pattern whose fate is '{self.fate}' has no ash: give --generation.")
        return self.lifespan if ash else number

    def rle(self, generation: int = 0) -> str:
        return rle_of(self._start, generation)

    def picture(self, extension: str, generation: int | None, size: Size) -> Picture:
        from wormery.scripts.pictures.life import life_picture

        if generation is None and extension == "gif":
            end = ANIMATED_WITHOUT_END if self.lifespan is None else self.lifespan
            end = ANIMATED_EXPLOSION if self.limit in ("activity", "population") else end
            generation = max(end, SHORTEST_ANIMATION)
        start = self._start
        return life_picture(start.cells, start.board, extension, generation or 0, size, self.period)


KEYS = list(dict.fromkeys(["seed", *(field.name for field in fields(LifeResult))]))


def settle_start(start: Start) -> LifeResult:
    from wormery.search.life.engine import settle  # Numba is slow to import

    return _result(start, settle(start.cells, start.board))


def settle_starts(starts: Iterable[Start]) -> Iterator[tuple[Start, LifeResult]]:
    """In order. The first results come at once, and later ones in batches, which are quicker."""
    starts, at_once = iter(starts), 1
    while some := _first_few(starts, at_once):
        by_board: dict[Board, list[Start]] = {}
        for start in some:
            by_board.setdefault(start.board, []).append(start)
        results = {board: _settle_alike(alike) for board, alike in by_board.items()}
        yield from ((start, next(results[start.board])) for start in some)
        at_once = min(2 * at_once, STARTS_AT_ONCE)


def _first_few(starts: Iterator[Start], most: int) -> list[Start]:
    some, cells = [], 0
    for start in islice(starts, most):
        some.append(start)
        if (cells := cells + len(start.cells)) > CELLS_AT_ONCE:
            break
    return some


def _settle_alike(starts: list[Start]) -> Iterator[LifeResult]:
    if len(starts) == 1:  # which spares compiling the loop for batches
        return map(settle_start, starts)
    from wormery.search.life.engine import settle_in_batches

    batches = settle_in_batches((start.cells for start in starts), starts[0].board)
    return map(_result, starts, (outcome for batch in batches for outcome in batch.outcomes()))


def _result(start: Start, outcome: Outcome) -> LifeResult:
    board = start.board
    options: dict[str, Any] = (
        {"board": board.kind, "rows": board.rows, "cols": board.cols} if board.finite else {}
    )
    return LifeResult(
        **vars(outcome),
        **(start.family.traits() if start.family else options | {"rule": board.rule.name}),
        **_single_object(start, outcome),
        seed=start.seed,
        source=start.source,
        line=start.line,
        title=start.title,
        start=start,
    )


def _single_object(start: Start, outcome: Outcome) -> dict[str, Any]:
    if outcome.lifespan != 0 or list(outcome.census.values()) != [1]:
        return {}
    from wormery.search.life.census.board_edges import unwrapped

    [code] = outcome.census
    facts = {"apgcode": code, "name": name_of(code, start.board.rule)}
    if kind_of(code) == "spaceship":
        orbit = find_orbit(
            unwrapped(start.cells, start.board), period_of(code), start.board.unbounded
        )
        if orbit and (motion := motion_of(orbit)):
            facts |= motion._asdict()
    return facts


def rle_of(start: Start, generation: int) -> str:
    if not generation:
        return to_rle(after(start.cells, 0), start.board, start.seed or "")
    from wormery.search.life.engine import replay

    [cells] = replay(start.cells, start.board, [generation])
    return to_rle(cells, start.board, start.seed or "", [f"generation {generation}"])
