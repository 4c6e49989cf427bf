"""Making sure that what was written survives a power cut."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path


def sync(handle: int) -> None:
    os.fsync(handle)
    # On macOS that leaves the data in the drive's cache. Not every file system can empty it.
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):
            fcntl.fcntl(handle, full_sync)


def sync_path(path: Path) -> None:
    """Of a file, or of a folder's list of names."""
    handle = os.open(path, os.O_RDONLY)
    try:
        sync(handle)
    finally:
        os.close(handle)
