"""Writing a user's files: whole or not at all, and never over a database."""

import io
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from wormery.search.errors import BadInput, WormeryError
from wormery.store.files import replacing

if TYPE_CHECKING:
    from wormery.store.database import Database

SQLITE_HEADER = b"SQLite format 3\0"
SQLITE_SIDE_FILES = ("-wal", "-shm", "-journal")


def check_writable(path: str | Path, database: "Database | None" = None) -> None:
    """Raise BadInput unless `path` may be written. Call it before slow work."""
    if _is_stream(path):
        return
    target = Path(os.path.realpath(path))
    if os.path.isdir(target) or str(path).endswith("/"):
        raise BadInput(f"Cannot write to {path}: it is a folder.")
    if not os.path.isdir(target.parent):
        raise BadInput(f"Cannot write to {path}: there is no folder {target.parent}.")
    if _belongs_to_a_database(target, database):
        raise BadInput(f"Refusing to overwrite {path}: it belongs to a database.")
    if not os.access(target if os.path.exists(target) else target.parent, os.W_OK):
        raise BadInput(f"Cannot write to {path}: permission denied.")


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot make the folder {folder}: {error.strerror}.") from None


@contextmanager
def whole_file(
    path: str | Path | None, binary: bool = False, database: "Database | None" = None
) -> Iterator[IO[Any]]:
    """Open a file that appears whole or not at all, and never over a database.

    None and "-" mean stdout. Text is UTF-8.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer if binary else stdout_as_utf8()
        return
    mode: dict[str, Any] = {"mode": "ab"} if binary else {"mode": "a", "encoding": "utf-8"}
    if _is_stream(path):
        with open(path, **mode) as stream:
            yield stream
        return
    check_writable(path, database)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".wormery-{secrets.token_hex(8)}.part")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise BadInput(f"Cannot write to {path}: {error.strerror}.") from None
    try:
        with replacing(target, draft), open(draft, **mode) as stream:
            yield stream
    except OSError as error:
        raise WormeryError(f"Cannot write to {path}: {error.strerror or error}.") from None


def stdout_as_utf8() -> IO[str]:
    """Data has the same bytes in a pipe as in a file, whatever the terminal can show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout


def _is_stream(path: str | Path) -> bool:
    """A device or a pipe, which can be written to but not replaced."""
    special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return special or str(path) in ("/dev/stdout", "/dev/stderr")


def _belongs_to_a_database(target: Path, database: "Database | None") -> bool:
    for suffix in ("", *SQLITE_SIDE_FILES):
        main = str(target).removesuffix(suffix)
        if not (os.path.isfile(main) and os.access(main, os.R_OK)):
            continue
        # Asked first, because closing the file would drop SQLite's own locks on it.
        if database and database.path and os.path.samefile(main, database.path):
            return True
        with open(main, "rb") as file:
            if file.read(len(SQLITE_HEADER)) == SQLITE_HEADER:
                return True
    return False
