"""The records in a GPU's memory: a small plane for each warp, and one launch's soups."""

import numpy as np

from wormery.search.life.batch_kernels import LAST_STALL
from wormery.search.life.census.clusters import TABLE_LAYOUT
from wormery.search.life.gpu.reach import MAX_SOUP_SIDE
from wormery.search.life.simulation.bit_rows import LANES, TILE
from wormery.search.life.simulation.plane import SHIP_TABLE, plane_fields
from wormery.search.life.soups.family import MAX_ROOT_LENGTH

SIDE = LANES  # so that `Rows` has a bit for each tile
LOG_SIZE = 2048
MAX_SHIPS = 128
# A result is a row of these four, and then the census: an object's number above its count.
LIFESPAN, INITIAL_POPULATION, FINAL_POPULATION, KINDS_FOUND, FIRST_ENTRY = range(5)
MAX_FOUND, COUNT_BITS = 28, 12
# These take the place of the CPU's constants. A soup that outgrows them is left to the CPU.
SIZES = {
    "SIDE": SIDE,
    "STRIP": SIDE * TILE,
    "CENTRE": SIDE // 2 * TILE + TILE // 2,
    "BORDER": 2,
    "LOG_SIZE": LOG_SIZE,
    "MAX_AWAKE": LOG_SIZE // 4,
    "MAX_SHIPS": MAX_SHIPS,
    "MAX_FOUND": MAX_FOUND,
}

SMALL_PLANE = [
    *plane_fields(SIDE, LOG_SIZE, LAST_STALL, MAX_SHIPS, MAX_FOUND, np.int32),
    ("soup", np.uint8, (MAX_SOUP_SIDE, MAX_SOUP_SIDE)),
]
WARP_PLANE = np.dtype(
    [
        ("awake", np.uint32, LANES),
        ("ever_awake", np.uint32, LANES),
        *SMALL_PLANE,
        ("ship_table_address", np.int64),
    ],
    align=True,
)
PLANE_BYTES = -(-WARP_PLANE.itemsize // 128) * 128  # so that the log's rows are cache lines

MAX_SOUPS = 1 << 19  # in a launch
MAX_WORDS = 16 * MAX_SOUPS
SOURCES = 4  # the most random cells whose images fall on one cell
NO_SOURCE = -1
GIVEN, SHA_256, SHAKE_128 = range(3)
ORDER = np.dtype(
    [
        *((name, np.int64) for name in ("first", "count", "fuel", "patience")),
        ("next", np.int32, LANES),  # Every lane counts the soups taken, so that none has to branch.
        *((name, np.int64) for name in ("rows", "cols", "words_a_soup")),  # rows with the images
        *((name, np.int64) for name in ("hash", "threshold", "root_length")),
        ("root", np.uint8, 4 * MAX_ROOT_LENGTH),
        ("sources", np.int16, (MAX_SOUP_SIDE, MAX_SOUP_SIDE, SOURCES)),  # places in a soup's bits
    ],
    align=True,
)
LAUNCH = np.dtype(
    [
        ("results", np.int32, (MAX_SOUPS, FIRST_ENTRY + MAX_FOUND)),
        ("bits", np.uint32, MAX_WORDS),  # each soup's random cells, highest bit first
        ("clusters", TABLE_LAYOUT),
        ("ships", SHIP_TABLE),
        ("order", ORDER),
    ],
    align=True,
)
