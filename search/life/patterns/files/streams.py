"""Reading a file of any length a piece at a time, cut only between patterns."""

import gzip
import re
import zlib
from collections.abc import Iterator
from io import BufferedIOBase, BufferedReader

from wormery.search.errors import BadInput
from wormery.search.life.patterns.files.sections import last_boundary
from wormery.search.life.patterns.files.text import Text

BLOCK_BYTES = 1 << 16
MAX_PATTERN_BYTES = 16 << 20
GZIP_MAGIC = b"\x1f\x8b"


def pieces_of(file: BufferedReader, name: str) -> Iterator[Text]:
    is_packed = file.peek(len(GZIP_MAGIC)).startswith(GZIP_MAGIC)
    try:
        yield from _pieces(gzip.GzipFile(fileobj=file) if is_packed else file, name)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadInput(f"{name}: the gzip file is damaged: {error}") from None


def _pieces(file: BufferedIOBase, name: str) -> Iterator[Text]:
    text, has_more = Text(""), True
    while has_more:
        # It grows, so that a large pattern is scanned only a few times.
        wanted = max(BLOCK_BYTES, min(len(text.string), MAX_PATTERN_BYTES - len(text.string)))
        block = file.read(wanted)
        if has_more := len(block) == wanted:
            block += file.readline(MAX_PATTERN_BYTES)
        text = Text(text.string + plain_text(block.decode(errors="replace"), name), text.first_line)
        if has_more and (cut := last_boundary(text)):
            yield text.before(cut)
            text = text.after(cut)
        if len(text.string) > MAX_PATTERN_BYTES:
            raise BadInput(f"{name}: a pattern is at most {MAX_PATTERN_BYTES >> 20} MB, unpacked")
    yield text


def plain_text(string: str, name: str) -> str:
    """Each of several joined files may bring its own byte-order mark and line ends."""
    if "\0" in string:
        raise BadInput(f"{name}, line 1: this is not plain text: save the pattern as UTF-8")
    return re.sub(r"(?<!\r)\r++\n", "\n", string.replace("\ufeff", "")).replace("\r", "\n")
