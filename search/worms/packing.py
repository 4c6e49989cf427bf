"""Opening stored bytes, which may have been damaged."""

import zlib


class Damaged(Exception):
    """The message says how."""


def inflate(packed: bytes, most: int) -> bytes:
    """At most one byte more than `most`, however much there is."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(packed, most + 1)
    except (zlib.error, TypeError):
        raise Damaged("its bytes are damaged") from None
    if len(data) <= most and not inflater.eof:
        raise Damaged("its bytes are cut short")
    return data
