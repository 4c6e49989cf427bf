"""Rows as CSV, or as aligned columns."""

import csv
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import IO, Any

from wormery.scripts.output.files import stdout_as_utf8
from wormery.scripts.output.wording import printable

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(
    header: Sequence[str], rows: Iterable[Sequence[Any]], stream: IO[str] | None = None
) -> None:
    """Stream rows as CSV. Text that a spreadsheet would run as a formula gets a leading '."""
    writer = csv.writer(stream or stdout_as_utf8(), lineterminator="\n")
    writer.writerow(_inert(header))
    writer.writerows(map(_inert, rows))


def _inert(row: Sequence[Any]) -> list[Any]:
    return [f"'{c}" if isinstance(c, str) and c.startswith(FORMULA_STARTS) else c for c in row]


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], commas: bool = True) -> str:
    """Aligned columns, with no final newline. Numbers go to the right; None is blank."""
    body = list(rows)
    lines = [[_cell(value, commas) for value in row] for row in [header, *body]]
    columns = range(len(header))
    widths = [max(len(line[i]) for line in lines) for i in columns]
    numeric = [any(isinstance(row[i], int | float | Decimal) for row in body) for i in columns]
    pad = [str.rjust if is_numeric else str.ljust for is_numeric in numeric]
    return "\n".join(
        "  ".join(pad[i](line[i], widths[i]) for i in columns).rstrip() for line in lines
    )


def _cell(value: Any, commas: bool) -> str:
    if value is None:
        return ""
    if commas and type(value) is int:
        return f"{value:,}"
    return printable(str(value))
