"""A database in a SQLite file. In write-ahead-log mode, readers and the writer never block."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, QueuePool, create_engine, event
from sqlalchemy.exc import OperationalError

from wormery.search.errors import BadInput, WormeryError
from wormery.store.backends import file_lock, sqlite_query
from wormery.store.backends.base import AlreadyRunning, Rows
from wormery.store.backends.sqlite_guest import Guest

READ_TIMEOUT = 60
WRITE_TIMEOUT = 0.25  # Short, and then retried: Python cannot see a signal while SQLite waits.
BUSY_PATIENCE = 3600  # A large merge is one transaction.
RECOVERY_PATIENCE = 10  # A guest cannot read while the owner is still setting up the log.
# A commit survives a power cut. macOS needs `fullfsync` for that.
SETTINGS = ("synchronous = FULL", "fullfsync = ON")
WRITER_SETTINGS = (f"journal_size_limit = {2**26}",)
READER_SETTINGS = ("query_only = ON",)


class SQLite:
    def __init__(self, location: str, create: bool) -> None:
        self.name = location
        self._file = Path(os.path.realpath(os.path.expanduser(location)))
        self.path: Path | None = self._file
        self._check_path(create)
        self._guest = None if self._writable() else Guest(self._file)

        mode = "rwc" if create else "rw"
        self.reader = self._engine(mode, writes=False)
        self.writer = self._engine(mode, writes=True)
        # Closing a read-write connection would fold a log into a file that may not be ours.
        logged = self._beside("-wal").exists()
        self.prober = self._engine("ro", writes=False) if logged else self.reader

    def close(self) -> None:
        if self._guest:
            self._guest.close()

    def checkpoint_folders(self, connection: Connection) -> list[Path]:
        return [self._beside(".checkpoints")]

    def _beside(self, suffix: str) -> Path:
        return Path(f"{self._file}{suffix}")

    def _writable(self) -> bool:
        return os.access(self._file.parent, os.W_OK) and (
            os.access(self._file, os.W_OK) or not os.path.exists(self._file)
        )

    def _check_path(self, create: bool) -> None:
        if os.path.exists(self._file):
            # SQLite would take a file of one byte for an empty database, and overwrite it.
            if not self._file.is_file() or self._file.stat().st_size == 1:
                raise BadInput(f"{self.name} is not a database.")
        elif not create:
            raise BadInput(
                f"There is no database at {self.name}. "
                "Make one with `wormery search` or `wormery soups`, or name another with --db."
            )
        elif not os.path.isdir(self._file.parent) or self.name.endswith("/"):
            raise BadInput(f"Cannot create {self.name}: its folder does not exist.")
        elif not self._writable():
            raise BadInput(f"Cannot create {self.name}: its folder is read-only.")

    def _engine(self, mode: str, writes: bool) -> Engine:
        def connect() -> sqlite3.Connection:
            connection = sqlite3.connect(
                self._guest.uri() if self._guest else f"{self._file.as_uri()}?mode={mode}",
                uri=True,
                timeout=WRITE_TIMEOUT if writes else READ_TIMEOUT,
                isolation_level=None,  # The driver would leave schema changes out of transactions.
                check_same_thread=False,
            )
            for setting in (*SETTINGS, *(WRITER_SETTINGS if writes else READER_SETTINGS)):
                connection.execute(f"PRAGMA {setting}")
            return connection

        pool = QueuePool if writes else NullPool
        engine = create_engine("sqlite://", creator=connect, poolclass=pool)
        if not writes:
            event.listen(engine, "begin", _begin_to_read)
        return engine

    def prepare_to_write(self) -> None:
        if self._guest:
            raise BadInput(f"Cannot write to {self.name}: the file or its folder is read-only.")
        with _as_engine_errors(), closing(self.writer.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA journal_mode = WAL")

    def prepare_to_upgrade(self) -> None:
        if not self._guest:
            self.prepare_to_write()
            return
        with _as_engine_errors():
            self._guest.use_a_copy()

    def check_snapshot(self) -> None:
        if self._guest and self._guest.was_overwritten():
            raise WormeryError(
                f"A job began to write to {self.name} while this command read it, "
                "so anything printed may be wrong. Run the command again."
            )

    def turn_to_write(self) -> AbstractContextManager[None]:
        """SQLite before 3.51.3 can lose pages if one connection commits just as another folds the
        log into the file (https://sqlite.org/wal.html#walresetbug). A connection does that at the
        end of a commit, when it has given up SQLite's write lock but still has this one, or as it
        closes, if it is the only connection.
        """
        if self._guest:  # It writes only to its own copy.
            return nullcontext()
        busy = sqlite3.OperationalError("database is locked")
        busy.sqlite_errorcode = sqlite3.SQLITE_BUSY
        if_taken = OperationalError(None, None, busy)
        return file_lock.hold(self._beside(".write.lock"), if_taken, WRITE_TIMEOUT)

    def begin_write(self, connection: Connection, migrating: bool = False) -> None:
        # Dropping a table to rebuild it must not touch the rows that refer to it.
        connection.exec_driver_sql(f"PRAGMA foreign_keys = {'OFF' if migrating else 'ON'}")
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def patience(self, error: BaseException) -> float:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_READONLY_RECOVERY:
            return RECOVERY_PATIENCE
        return BUSY_PATIENCE if _code(error) == sqlite3.SQLITE_BUSY else 0

    def explain(self, error: BaseException) -> WormeryError:
        match _code(error):
            case sqlite3.SQLITE_NOTADB:
                return BadInput(f"{self.name} is not a database.")
            case sqlite3.SQLITE_CORRUPT:
                return BadInput(f"{self.name} is damaged: {error}. Restore it from a backup.")
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                return BadInput(f"Cannot use {self.name}: {error}. Check its permissions.")
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return WormeryError(
                    f"Cannot use {self.name}: {error}. "
                    "What was committed is safe. If the disk is full, free space and run again."
                )
            case sqlite3.SQLITE_BUSY:
                return WormeryError(f"Another program is writing to {self.name}.")
        return WormeryError(f"{self.name}: {error}.")

    def lock(self, job: str) -> AbstractContextManager[None]:
        return file_lock.hold(self._beside(f".{job}.lock"), AlreadyRunning(job, self.name))

    def is_locked(self, job: str) -> bool:
        return file_lock.is_held(self._beside(f".{job}.lock"))

    def query(self, connection: Connection, sql: str) -> Rows:
        return sqlite_query.sqlite_rows(connection.connection.driver_connection, sql)


def _begin_to_read(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")
    connection.exec_driver_sql("PRAGMA schema_version").close()  # Takes the snapshot.


@contextmanager
def _as_engine_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise OperationalError(None, None, error) from None


def _code(error: BaseException) -> int:
    """SQLite's primary result code: the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
