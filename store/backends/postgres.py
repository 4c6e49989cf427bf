"""A database on a PostgreSQL server. Advisory locks stand in for SQLite's file locks."""

import hashlib
import os
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, NullPool, create_engine, event, select, text
from sqlalchemy.exc import DBAPIError

from wormery.search.errors import BadInput, WormeryError
from wormery.search.extras import require_extra
from wormery.store.backends.base import JOBS, REFUSAL, AlreadyRunning, Backend, Rows
from wormery.store.backends.identity import ThisDatabase
from wormery.store.backends.passwords import hide_passwords

require_extra("postgres", module="psycopg", needed_for="PostgreSQL")

import psycopg  # noqa: E402

from wormery.store.backends import postgres_url  # noqa: E402

RECONNECT_PATIENCE = 300
WAIT_FOR_THE_DEAD = 1  # The server takes a moment to release the locks of a killed run.
LOCK_SPACE = int.from_bytes(b"worm")
LOCK_NUMBERS = {name: number for number, name in enumerate(["writer", *JOBS])}
# Each end notices within half a minute that the other's machine has gone, and the locks with it.
# Keepalives see to an idle connection, and the timeout (in ms) to one with data under way.
KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
TIMEOUT = {"tcp_user_timeout": 15_000}
CLIENT_SETTINGS = {"connect_timeout": 10, "client_encoding": "utf8", **KEEPALIVES, **TIMEOUT}
SERVER_SETTINGS = {f"tcp_{name}": value for name, value in KEEPALIVES.items()} | TIMEOUT
# SQLSTATE prefixes: connection lost, deadlock or conflict, server stopping, too many connections.
PASSING_TROUBLES = ("08", "40", "57P", "53300")
READ_ONLY_TROUBLES = ("25006", "42501")


class PostgreSQL(Backend):
    def __init__(self, location: str) -> None:
        self._settings = postgres_url.parse(location)
        self.name = postgres_url.printable(self._settings)
        self.path: Path | None = None
        self._identity = f"wormery {uuid.uuid4().hex[:12]}"
        self._reached = False
        self._jobs: set[str] = set()
        self._held: set[str] = set()  # The jobs whose locks the writer's present connection has.

        self.reader = self.prober = self._engine(
            poolclass=NullPool,
            isolation_level="REPEATABLE READ",
            execution_options={"postgresql_readonly": True},
        )
        # One connection, which holds the job locks. So no write happens without them.
        self.writer = self._engine(pool_size=1, max_overflow=0, isolation_level="READ COMMITTED")
        event.listen(self.writer, "connect", _watch_the_client)
        for change in "connect", "invalidate":
            event.listen(self.writer, change, lambda *_: self._held.clear())

    def _engine(self, **options: Any) -> Engine:
        settings = CLIENT_SETTINGS | self._settings | {"application_name": self._identity}
        engine = create_engine("postgresql+psycopg://", connect_args=settings, **options)
        event.listen(engine, "connect", lambda *_: setattr(self, "_reached", True))
        return engine

    def checkpoint_folders(self, connection: Connection) -> list[Path]:
        """Before schema 0004 a folder was named after a URL, and any may have been this one's."""
        identity = connection.execute(select(ThisDatabase.uuid)).scalar_one()
        home = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        folders = Path(home, "wormery")
        # The row is not trusted to name a folder.
        own = hashlib.sha256(identity.encode()).hexdigest()[:32]
        return [folders / own, *sorted(folders.glob("[0-9a-f]" * 16))]

    def begin_write(self, connection: Connection, migrating: bool = False) -> None:
        """Retake job locks lost with a connection, then wait for other writers."""
        for job in self._jobs - self._held:
            self._take(connection, job)
            self._held.add(job)
        connection.execute(_lock_call("pg_advisory_xact_lock", "writer"))

    def _take(self, connection: Connection, job: str) -> None:
        deadline = time.monotonic() + WAIT_FOR_THE_DEAD
        while not connection.scalar(_lock_call("pg_try_advisory_lock", job)):
            # The holder may be our own connection, which dropped without the server noticing.
            ghost = text(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_get_activity(NULL)"
                f" WHERE application_name = '{self._identity}' AND pid IN ({_holders(job)})"
            )
            if not connection.scalar(ghost) and time.monotonic() > deadline:
                raise AlreadyRunning(job, self.name)
            time.sleep(0.05)

    def patience(self, error: BaseException) -> float:
        state = getattr(error, "sqlstate", None) or "08"
        passing = isinstance(error, psycopg.OperationalError) and state.startswith(PASSING_TROUBLES)
        return RECONNECT_PATIENCE if passing and self._reached else 0

    def explain(self, error: BaseException) -> WormeryError:
        cause = hide_passwords(str(error).partition("\n")[0]).rstrip(".")
        turned_away = not self._reached and (
            "FATAL" in cause or isinstance(error, psycopg.ProgrammingError)
        )
        forbidden = getattr(error, "sqlstate", None) in READ_ONLY_TROUBLES
        kind = BadInput if turned_away or forbidden else WormeryError
        return kind(f"Cannot use {self.name}: {cause}.")

    @contextmanager
    def lock(self, job: str) -> Iterator[None]:
        if job in self._jobs:
            raise AlreadyRunning(job, self.name)
        self._jobs.add(job)
        try:
            with self.writer.begin() as connection:
                self.begin_write(connection)
            yield
        finally:
            self._jobs.remove(job)
            self._unlock(job)

    def _unlock(self, job: str) -> None:
        """Closing the connection would do it too, but the server may be slow to notice."""
        if job not in self._held:
            return
        self._held.remove(job)
        try:
            with self.writer.begin() as connection:
                connection.execute(_lock_call("pg_advisory_unlock", job))
        except DBAPIError:
            self.writer.dispose()

    def is_locked(self, job: str) -> bool:
        with self.reader.connect() as connection:
            return connection.scalar(text(_holders(job))) is not None

    def query(self, connection: Connection, sql: str) -> Rows:
        """The transaction is read-only, and is rolled back. Either cursor takes one statement."""
        connection.execute(text("SELECT 1"))  # After this, it cannot be made read-write.
        driver: Any = connection.connection.driver_connection
        try:
            if re.match(r"\s*(explain|show)\b", sql, re.IGNORECASE):
                cursor = driver.execute(sql, prepare=True)
            else:
                cursor = driver.cursor("query").execute(sql)  # The server allows only a SELECT.
            with cursor:
                yield [column.name for column in cursor.description or ()]
                yield from cursor
        except psycopg.Error as error:
            if self.patience(error):
                raise self.explain(error) from None
            cause = str(error).partition("\n")[0]
            raise BadInput(f"SQL error: {cause}\n{REFUSAL}") from None


def _lock_call(function: str, name: str) -> Any:
    return text(f"SELECT {function}({LOCK_SPACE}, {LOCK_NUMBERS[name]})")


def _holders(job: str) -> str:
    return (
        "SELECT pid FROM pg_locks JOIN pg_database ON database = pg_database.oid"
        " WHERE datname = current_database() AND locktype = 'advisory' AND granted"
        f" AND classid = {LOCK_SPACE} AND objid = {LOCK_NUMBERS[job]}"
    )


def _watch_the_client(connection: Any, _record: Any) -> None:
    if_known = "SELECT set_config(name, %s, false) FROM pg_settings WHERE name = %s"
    for name, value in SERVER_SETTINGS.items():
        connection.execute(if_known, (str(value), name))
    connection.commit()
