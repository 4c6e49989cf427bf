"""Which code computed a result."""

import hashlib
from functools import cache
from importlib import metadata
from pathlib import Path

SEARCH = Path(__file__).parent


@cache
def version() -> str:
    """The release, and a digest of the source that computes: 0.1.0+3fa9c2d1."""
    return f"{metadata.version('wormery')}+{source_digest(SEARCH)[:8]}"


@cache
def source_digest(folder: Path) -> str:
    """Of the Python files in a folder and below it."""
    digest = hashlib.sha256()
    for source in sorted(folder.rglob("*.py")):
        if source.is_file():  # An editor's lock may be a dangling link.
            digest.update(source.read_bytes())
    return digest.hexdigest()
