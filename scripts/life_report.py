"""What `life` prints: what it ran, and what became of it."""

import json
from dataclasses import asdict

from wormery.scripts.life_subjects import Subject, name_of_source
from wormery.scripts.output import table
from wormery.search.life.apgcodes import name_of
from wormery.search.life.board import Board
from wormery.search.life.results import Outcome


def as_json(subject: Subject, outcome: Outcome) -> str:
    """`symmetry`, `rows`, `cols`, `density` and `board` are the options that run it again."""
    family, board = subject.family, subject.board
    sized = family or (board if board.finite else None)
    setting = {
        "source": subject.source,
        "line": subject.line,
        "symmetry": family.symmetry if family else None,
        "rows": sized.rows if sized else None,
        "cols": sized.cols if sized else None,
        "density": family.density if family else None,
        "board": board.kind,
    }
    return json.dumps({"seed": subject.seed, **asdict(outcome), **setting})


def as_text(subject: Subject, outcome: Outcome) -> str:
    family, board, source = subject.family, subject.board, subject.source
    facts = {
        "source": source and f"{name_of_source(source)}, line {subject.line}",
        "seed": subject.seed,
        "soup": family and f"{_size(family.rows, family.cols)}, density {family.density}",
        "symmetry": family.symmetry if family else "none added",
        "board": f"{board.kind}, {_size(board.rows, board.cols)}" if board.finite else board.kind,
        "fate": _fate(outcome, board),
        "lifespan": outcome.lifespan,
        "initial population": outcome.initial_population,
        "final population": outcome.final_population,
        "period": outcome.period,
    }
    lines = [f"{name:20}{value}" for name, value in facts.items() if value is not None]
    census = sorted(outcome.census.items(), key=lambda entry: (-entry[1], entry[0]))
    if census:
        rows = [(count, code, name_of(code)) for code, count in census]
        lines += ["", table(["count", "apgcode", "name"], rows)]
    return "\n".join(lines)


def _size(rows: int, cols: int) -> str:
    return f"{rows} rows, {cols} columns"


def _fate(outcome: Outcome, board: Board) -> str:
    from wormery.search.life.limits import explain  # Numba is slow to import

    if outcome.limit:
        return f"capped ({explain(outcome.limit, board)})"
    return "grows (for ever, so it has no lifespan)" if outcome.fate == "grows" else outcome.fate
