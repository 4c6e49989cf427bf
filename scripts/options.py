"""Options and option types that several commands share."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import click

from wormery.scripts import output, quantities
from wormery.search.errors import BadInput
from wormery.search.machine import usable_cores

MAX_WORKERS = 1024


class Parsed(click.ParamType):
    """An option type made from a function that raises BadInput."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name = name
        self.parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.parse(str(value))
        except BadInput as error:
            self.fail(str(error), param, ctx)


def count_type(minimum: int = 1, maximum: int = quantities.MAX_COUNT) -> Parsed:
    return Parsed("count", lambda text: quantities.parse_count(text, minimum, maximum))


COUNT = count_type()  # An exact int from 1 to 1e100.
DURATION = Parsed("duration", quantities.parse_duration)  # Seconds.
SIZE = Parsed("size", quantities.parse_size)  # Bytes.


def single_option(*names: str, **settings: Any) -> Callable[..., Any]:
    """For an option that chooses results. Click would drop all but the last of its values."""

    def only_value(_context: click.Context, option: click.Parameter, values: tuple) -> Any:
        if len(set(values)) > 1:
            given = " and ".join(map(repr, dict.fromkeys(values)))
            raise BadInput(f"{option.opts[0]} takes one value, not {given}. Run once for each.")
        return values[0] if values else None

    return click.option(*names, multiple=True, callback=only_value, **settings)


db_option = click.option(
    "--db",
    envvar="WORMERY_DB",
    default="wormery.db",
    metavar="PATH-or-URL",
    help="A SQLite file or a postgresql:// URL.  [default: $WORMERY_DB, else wormery.db]",
)


@dataclass(frozen=True)
class BatchOptions:
    """How a batch job is run. None of this changes its results."""

    workers: int = field(default_factory=usable_cores)
    time_limit: float | None = None
    scheduler: str | None = None
    log_file: Path | None = None
    quiet: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.workers <= MAX_WORKERS:
            raise BadInput(f"There must be from 1 to {MAX_WORKERS} workers, not {self.workers}.")
        if self.log_file:
            output.check_writable(self.log_file)
        if self.scheduler is not None:
            from wormery.search.pool import check_scheduler

            check_scheduler(self.scheduler)


_BATCH_OPTIONS = [
    click.option(
        "--workers",
        type=count_type(1, MAX_WORKERS),
        metavar="N",
        help="Worker processes.  [default: the cores this process may use]",
    ),
    click.option("--time-limit", type=DURATION, help="Save and stop after this long, as in 50m."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster's workers."),
    click.option(
        "--log-file", type=click.Path(path_type=Path), metavar="FILE", help="Append a log here."
    ),
    click.option("--quiet", "-q", is_flag=True, help="Print nothing but errors."),
]


def batch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of a batch job. The command receives them as `options: BatchOptions`."""

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        given = {option.name: arguments.pop(option.name) for option in fields(BatchOptions)}
        log_file = given["log_file"]
        if log_file and os.path.realpath(log_file) == os.path.realpath(arguments.get("db", "")):
            raise BadInput(f"{log_file} is the database. Choose another --log-file.")
        options = BatchOptions(**{name: v for name, v in given.items() if v is not None})
        command(options=options, **arguments)

    for option in reversed(_BATCH_OPTIONS):
        option(with_options)
    return with_options
