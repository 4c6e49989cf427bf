"""Where compiled kernels are kept: the user's cache, or else a private temporary folder."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

PRIVATE_NAMES = 10  # Anyone can take a name in the temporary directory, so there are spares.


def kernel_folders(*, create: bool) -> Iterator[Path]:
    """Folders whose code can be trusted, best first. Any of them may refuse a write."""
    for home in (os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache")):
        if os.path.isabs(home):
            yield Path(home, "wormery")
            break
    if private := _private_folder(create):
        yield private


def _private_folder(create: bool) -> Path | None:
    for number in range(PRIVATE_NAMES):
        with suppress(OSError):
            folder = Path(tempfile.gettempdir(), f"wormery-kernels-{os.geteuid()}-{number}")
            if create:
                folder.mkdir(mode=0o700, exist_ok=True)
            if _is_private(folder):
                return folder
    return None


def _is_private(folder: Path) -> bool:
    """Ours, not a link, and closed to others: whoever can write there can make us run code."""
    status = folder.lstat()
    is_closed = not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and is_closed
