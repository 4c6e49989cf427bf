"""How the deep engine shares out its memory."""

from typing import NamedTuple

from wormery.search.worms.engines.deep.arena.blocks import ROW_BYTES
from wormery.search.worms.engines.deep.memo.entries import ENTRY_BYTES
from wormery.search.worms.engines.tree import Tree

# Collecting needs room for a copy of the live blocks, and a checkpoint for another. A jump borrows
# some of that.
ARENA_SHARE, MEMO_SHARE, KNOWN_SHARE, JUMP_SHARE, WATCH_SHARE = 0.28, 0.3, 0.05, 0.25, 0.04
MOST_LIVE_SHARE = 0.75
MOST_ROWS = 1 << 30
GARBAGE_PER_LIVE_ROW = 8
MOST_ORDERLY_BLOCKS_A_LEVEL = 2000
# A block that the old table forgets gets a second id, and a frozen zone made of it then seems to
# vary. But forgetting so seldom slows chaos by a tenth.
OLD_PROBES, OLD_PROBES_IF_FROZEN = 4, 64


class Tables(NamedTuple):
    """With `young_entries`, new blocks have a table of their own, and are swept out often."""

    garbage_rows: int
    memo_entries: int
    known_entries: int
    probes: int
    young_entries: int = 0

    @property
    def memo_probes(self) -> int:
        return 1 if self.young_entries else self.probes


# Noting takes every step, so it has no use for a memo.
NOTING_TABLES = Tables(1 << 18, 2, 1 << 16, probes=1)


def most_rows(memory: int) -> int:
    return min(MOST_ROWS, int(memory * ARENA_SHARE) // ROW_BYTES)


def tables_for(tree: Tree, tallest: int, memory: int, noting: bool) -> Tables:
    """An orderly trail has few blocks, and goes ever faster only if nothing is forgotten. A
    chaotic one has many. They recur soon or never, so its tables should fit the processor's caches.
    """
    garbage = GARBAGE_PER_LIVE_ROW * tree.blocks
    if noting:
        tables = NOTING_TABLES._replace(garbage_rows=NOTING_TABLES.garbage_rows + garbage)
    elif tree.blocks < MOST_ORDERLY_BLOCKS_A_LEVEL * len(tree.levels):
        tables = Tables((1 << 20) + garbage, tallest << 14, 1 << 21, probes=32)
    else:
        levels, known = len(tree.levels), max(1 << 22, 3 * tree.blocks)
        probes = OLD_PROBES_IF_FROZEN if tree.has_frozen else OLD_PROBES
        tables = Tables(1 << 19, levels << 9, known, probes, young_entries=levels << 11)
    return tables._replace(
        memo_entries=min(tables.memo_entries, int(memory * MEMO_SHARE) // ENTRY_BYTES),
        known_entries=min(tables.known_entries, int(memory * KNOWN_SHARE) // 8),
    )
