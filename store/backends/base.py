"""What differs between SQLite and PostgreSQL. A server inherits the steps that do nothing."""

from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import Connection, Engine

from wormery.search.errors import WormeryError

JOBS = ("worms", "soups")
REFUSAL = "`query` only reads: give it one SELECT statement."

Rows = Generator[Sequence[Any], None, None]


class AlreadyRunning(WormeryError):
    def __init__(self, job: str, name: str) -> None:
        super().__init__(f"Another {job} run is already using {name}. See `wormery status`.")


class Backend(Protocol):
    name: str
    path: Path | None
    reader: Engine  # Each transaction sees one snapshot, and cannot write.
    writer: Engine
    prober: Engine  # Reads what may be another program's database.

    def checkpoint_folders(self, connection: Connection) -> list[Path]:
        """This database's own, which may not exist yet, then any that may hold older files."""

    def prepare_to_write(self) -> None:
        """Raise BadInput if that cannot be done."""
        return

    def prepare_to_upgrade(self) -> None:
        """For a command that only reads."""
        return

    def check_snapshot(self) -> None:
        """Raise if what has been read may not be one state of the database."""
        return

    def turn_to_write(self) -> AbstractContextManager[None]:
        """Held from before a transaction until after its commit."""
        return nullcontext()

    def begin_write(self, connection: Connection, migrating: bool = False) -> None:
        """Start a transaction, once no other process is in one."""

    def patience(self, error: BaseException) -> float:
        """For how many seconds a transaction that met this driver error is worth retrying."""

    def explain(self, error: BaseException) -> WormeryError: ...

    def lock(self, job: str) -> AbstractContextManager[None]: ...

    def is_locked(self, job: str) -> bool: ...

    def query(self, connection: Connection, sql: str) -> Rows:
        """The column names and then the rows of a user's SQL, which can change nothing."""

    def close(self) -> None:
        """Let go of what the engines do not hold."""
        return
