"""Writing and reading many rows of one family at a time."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Table
from sqlalchemy.orm import Session

KEYS_AT_ONCE = 2000  # in one IN (...): far below either database's limit on parameters
ROWS_AT_ONCE = 100  # in one SQLite VALUES list


def insert_rows(
    session: Session, table: Table, family_id: int, rows: Sequence[tuple], adding: bool = False
) -> None:
    """Insert tuples of the columns after `family_id`, at the driver's speed.

    A row whose key is taken is left out, or with `adding` its count is added to the old one.
    """
    if not rows:
        return
    connection = session.connection()
    start, end = f"INSERT INTO {table.name}", "ON CONFLICT DO NOTHING"
    if adding:
        key = ", ".join(table.primary_key.columns.keys())
        end = f"ON CONFLICT ({key}) DO UPDATE SET count = {table.name}.count + excluded.count"
    columns = list(table.columns)[1:]
    if connection.dialect.name == "postgresql":
        types = ("text" if column.type.python_type is str else "bigint" for column in columns)
        arrays = ", ".join(f"%b::{name}[]" for name in types)
        statement = f"{start} SELECT {family_id:d}, * FROM unnest({arrays}) {end}"
        connection.exec_driver_sql(statement, tuple(map(list, zip(*rows, strict=True))))
        return
    marks = f"({family_id:d}{', ?' * len(columns)})"
    whole = len(rows) - len(rows) % ROWS_AT_ONCE
    for some, at_once in (rows[:whole], ROWS_AT_ONCE), (rows[whole:], 1):
        if some:
            values = [tuple(chain.from_iterable(part)) for part in in_parts(some, at_once)]
            statement = f"{start} VALUES {', '.join([marks] * at_once)} {end}"
            connection.exec_driver_sql(statement, values)


def in_parts(items: Collection[Any], at_once: int = KEYS_AT_ONCE) -> Iterator[list[Any]]:
    ordered = list(items)
    return (ordered[start : start + at_once] for start in range(0, len(ordered), at_once))
