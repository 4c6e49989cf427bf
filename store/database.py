"""Opening a database, and reading and writing it in transactions."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from wormery.search.errors import BadInput
from wormery.store import schema
from wormery.store.backends.base import Backend
from wormery.store.backends.passwords import hide_passwords
from wormery.store.backends.sqlite import SQLite
from wormery.store.location import Location, locate_database

log = logging.getLogger(__name__)

RETRY_PAUSE = 0.1
SILENT_WAIT = 3


class Database:
    """An open database. Its errors surface as WormeryError when `open_database` is left."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.name = backend.name  # Safe to print.
        self.path = backend.path  # None on PostgreSQL.
        self._may_wait: Callable[[float], bool] = lambda _: True

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent snapshot. It never blocks a writer."""
        with self.persist(lambda: _begin(self.backend.reader)) as session:
            try:
                yield session
            finally:
                self.backend.check_snapshot()

    def write[T](self, change: Callable[[Session], T], migrating: bool = False) -> T:
        """Run `change` in one transaction, while no other process writes.

        If the connection drops, `change` is called again, perhaps after its first call was
        committed. So it must be idempotent, and alter nothing but the database.
        """

        def attempt() -> T:
            with (
                self.backend.turn_to_write(),
                Session(self.backend.writer, expire_on_commit=False) as session,
                session.begin(),
            ):
                self.backend.begin_write(session.connection(), migrating)
                return change(session)

        return self.persist(attempt)

    @contextmanager
    def waiting_while(self, condition: Callable[[float], bool]) -> Iterator[None]:
        """Give up on a database that is busy or away once `condition(seconds waited)` is false."""
        usual, self._may_wait = self._may_wait, condition
        try:
            yield
        finally:
            self._may_wait = usual

    def lock(self, job: str) -> AbstractContextManager[None]:
        """Be the only process running this job, or raise AlreadyRunning. Death releases it."""
        return self.backend.lock(job)

    def is_locked(self, job: str) -> bool:
        return self.backend.is_locked(job)

    def revision(self) -> str | None:
        def attempt() -> str | None:
            with self.backend.prober.connect() as connection:
                return schema.revision_of(connection, self.name)

        return self.persist(attempt)

    def checkpoint_folders(self) -> list[Path]:
        with self.read() as session:
            return self.backend.checkpoint_folders(session.connection())

    def persist[T](self, attempt: Callable[[], T]) -> T:
        """Call `attempt` again for as long as the database is busy or away."""
        first_failure, warned = None, False
        while True:
            try:
                return attempt()
            except DBAPIError as error:
                first_failure = first_failure or time.monotonic()
                waited = time.monotonic() - first_failure
                cause = error.orig or error
                ours = getattr(cause, "backend", self.backend) is self.backend
                if not ours or waited >= self.backend.patience(cause) or not self._may_wait(waited):
                    raise
                if waited > SILENT_WAIT and not warned:
                    log.warning("%s Still trying.", self.backend.explain(cause))
                    warned = True
                time.sleep(RETRY_PAUSE)


def _begin(engine: Engine) -> Session:
    session = Session(engine)
    session.connection()
    return session


@contextmanager
def open_database(location: Location, create: bool = False) -> Iterator[Database]:
    """Open a SQLite path or a postgresql:// URL, with its schema brought up to date.

    `create` makes it if it is missing, and checks at once that it can be written.
    """
    with connect(location, create=create) as database:
        revision = database.revision()
        if revision is None and not create:
            raise BadInput(
                f"{database.name} has no results yet. Run `wormery search` or `wormery soups`."
            )
        outdated = revision != schema.revisions()[-1]
        if create:
            database.persist(database.backend.prepare_to_write)
        elif outdated:
            database.persist(database.backend.prepare_to_upgrade)
        if outdated:
            _upgrade(database, is_new=revision is None)
        yield database


def _upgrade(database: Database, is_new: bool) -> None:
    def migrate(session: Session) -> None:
        schema.upgrade(session.connection(), backend=database.backend)

    try:
        database.write(migrate, migrating=True)
    except DBAPIError as error:
        refusal = database.backend.explain(error.orig or error)
        if is_new or not isinstance(refusal, BadInput):
            raise
        raise BadInput(
            f"{refusal}\nIt is from an older release: `wormery status`, as its owner, upgrades it."
        ) from None


@contextmanager
def connect(location: Location, create: bool = False) -> Iterator[Database]:
    """Open a database whatever its schema."""

    def sign(context: Any) -> None:
        """A merge has two databases open, and an error must name the right one."""
        context.original_exception.backend = backend

    backend = _backend(locate_database(location), create)
    engines = {backend.prober, backend.reader, backend.writer}
    for engine in engines:
        event.listen(engine, "handle_error", sign)
    try:
        yield Database(backend)
    except DBAPIError as error:
        cause = error.orig or error
        raise getattr(cause, "backend", backend).explain(cause) from None
    finally:
        for engine in engines:
            engine.dispose()
        backend.close()


def _backend(location: str, create: bool) -> Backend:
    if re.match(r"\s*postgres(ql)?(\+\w+)?://", location, re.IGNORECASE):
        from wormery.store.backends.postgres import PostgreSQL

        return PostgreSQL(location.strip())
    path = location.removeprefix("sqlite:///")
    if "://" in path or hide_passwords(path) != path or not path.strip():
        raise BadInput("A database is a file's path, or a URL like postgresql://user@host/name.")
    return SQLite(path, create)
