"""Printing what became of patterns: as text, JSON or CSV."""

import json
from collections.abc import Iterable

import click

from wormery.scripts.jobs.patterns.results import KEYS, LifeResult
from wormery.scripts.jobs.patterns.sources import name_of_source
from wormery.scripts.jobs.patterns.starts import Start
from wormery.scripts.output.tables import table, write_csv
from wormery.scripts.output.wording import printable
from wormery.search.life.board import Board
from wormery.search.life.patterns.apgcodes import period_of
from wormery.search.life.patterns.description import kind_of
from wormery.search.life.patterns.names import name_of
from wormery.search.life.results import Outcome

Results = Iterable[tuple[Start, LifeResult]]

CSV_COLUMNS = list(dict.fromkeys(["source", "line", "title", *KEYS]))


def print_json(results: Results) -> None:
    for _, result in results:
        click.echo(json.dumps(result.as_dict()))


def print_csv(results: Results) -> None:
    def row(result: LifeResult) -> list[object]:
        values = result.as_dict()
        values["census"] = " ".join(f"{code}:{count}" for code, count in result.census.items())
        values["source"] = result.source and printable(result.source)
        return [values[column] for column in CSV_COLUMNS]

    write_csv(CSV_COLUMNS, (row(result) for _, result in results))


def print_text(results: Results) -> None:
    for number, (start, result) in enumerate(results):
        click.echo(("\n\n" if number else "") + _describe(start, result))


def _describe(start: Start, outcome: LifeResult) -> str:
    family, board, source = start.family, start.board, start.source
    density = "" if outcome.density is None else f", density {outcome.density}"
    facts = {
        "source": source and f"{printable(name_of_source(source))}, line {start.line}",
        "title": start.title and printable(start.title),
        "seed": start.seed,
        "soup": family and _size(family.rows, family.cols) + density,
        "symmetry": family.symmetry if family else "none added",
        "board": f"{board.kind}, {_size(board.rows, board.cols)}" if board.finite else board.kind,
        "rule": outcome.rule,
        "fate": _fate(outcome, board),
        "lifespan": outcome.lifespan,
        "initial population": outcome.initial_population,
        "final population": outcome.final_population,
        "period": outcome.period,
        "object": outcome.apgcode and _object(outcome.apgcode, outcome.name),
        "speed": outcome.speed and f"{outcome.speed}, heading {outcome.direction}",
    }
    lines = [f"{name:20}{value}" for name, value in facts.items() if value is not None]
    census = sorted(outcome.census.items(), key=lambda entry: (-entry[1], entry[0]))
    if census:
        rows = [(count, code, name_of(code, board.rule)) for code, count in census]
        lines += ["", table(["count", "apgcode", "name"], rows)]
    return "\n".join(lines)


def _object(code: str, name: str | None) -> str:
    kind = kind_of(code)
    what = f"{kind} of period {period_of(code)}" if kind in ("oscillator", "spaceship") else kind
    return f"{name or 'unnamed'} ({what})"


def _size(rows: int, cols: int) -> str:
    return f"{rows} rows, {cols} columns"


def _fate(outcome: Outcome, board: Board) -> str:
    from wormery.search.life.limits import explain  # Numba is slow to import

    if outcome.limit:
        return f"capped ({explain(outcome.limit, board)})"
    return "grows (for ever, so it has no lifespan)" if outcome.fate == "grows" else outcome.fate
