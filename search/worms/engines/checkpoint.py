"""A worm in mid-run, as bytes. docs/deep.md gives the format."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np

from wormery.search.errors import WormeryError
from wormery.search.worms.engines.tree import CHILDREN, FROZEN, LEAF, Tree
from wormery.search.worms.grid import ALL_EATEN
from wormery.search.worms.rules import Decision, digits_of

MAGIC = b"wormery checkpoint\n"
VERSION = 2
DIGEST_BYTES = 32
ALIGNMENT = 8


class BadCheckpoint(WormeryError):
    """The message completes "The checkpoint ..."."""


@dataclass(frozen=True)
class Checkpoint:
    steps: int
    decisions: tuple[Decision, ...]
    tree: Tree

    @property
    def rule(self) -> str:
        return digits_of(self.decisions)

    def encode(self) -> bytes:
        header = json.dumps(
            {
                "version": VERSION,
                "steps": self.steps,
                "decisions": self.decisions,
                "position": self.tree.position,
                "heading": self.tree.heading,
                "unmarked": self.tree.unmarked,
                "blocks": [len(self.tree.leaves), *map(len, self.tree.levels)],
            }
        ).encode()
        padding = b" " * (-(len(MAGIC) + len(header) + 1) % ALIGNMENT)
        tables = [self.tree.leaves, *(np.asarray(level, "<u4") for level in self.tree.levels)]
        parts = [memoryview(MAGIC + header + padding + b"\n"), *(table.data for table in tables)]
        digest = hashlib.sha256()
        for part in parts:
            digest.update(part)
        return b"".join([*parts, digest.digest()])


def decode(data: bytes) -> Checkpoint:
    """Raises BadCheckpoint unless it is whole. The tree is a view of `data`, not a copy."""
    body = memoryview(data)[:-DIGEST_BYTES]
    if not data.startswith(MAGIC) or hashlib.sha256(body).digest() != data[-DIGEST_BYTES:]:
        raise BadCheckpoint("is damaged")
    try:
        start = data.index(b"\n", len(MAGIC)) + 1
        header = json.loads(data[len(MAGIC) : start])
        if header["version"] not in range(1, VERSION + 1):
            raise BadCheckpoint(
                f"has format {header['version']}, and this release reads up to {VERSION}"
            )
        leaf_count, *counts = header["blocks"]
        end = start + leaf_count * LEAF * LEAF
        leaves = np.frombuffer(body[start:end], np.uint8).reshape(-1, LEAF, LEAF)
        branches = np.frombuffer(body[end:], "<u4").reshape(sum(counts), CHILDREN)
        x, y = header["position"]
        levels = np.split(branches, np.cumsum(counts)[:-1])
        tree = Tree(leaves, levels, (x, y), header["heading"], header.get("unmarked", 0))
        decisions = tuple(Decision(*decision) for decision in header["decisions"])
        if not _is_well_formed(tree):
            raise ValueError
        return Checkpoint(header["steps"], decisions, tree)
    except (ValueError, KeyError, TypeError):
        raise BadCheckpoint("is malformed") from None


def _is_well_formed(tree: Tree) -> bool:
    """The kernels make no bounds checks, so nothing may point outside its table."""
    counts = [len(tree.leaves), *map(len, tree.levels)]
    return bool(
        tree.leaves.max() <= FROZEN + ALL_EATEN
        and all(level.max() < count for level, count in zip(tree.levels, counts, strict=False))
        and tree.heading in range(6)
        and all(0 <= at + tree.origin[0] < tree.side for at in tree.position)
    )
