"""The records in a GPU's memory: a small plane for each warp, and one launch's soups."""

import numpy as np

from wormery.search.life.batch_kernels import LAST_STALL
from wormery.search.life.census.clusters import TABLE_LAYOUT
from wormery.search.life.gpu.reach import MAX_SOUP_SIDE
from wormery.search.life.simulation.bit_rows import LANES, TILE
from wormery.search.life.simulation.plane import SHIP_TABLE, plane_fields
from wormery.search.life.soups.family import MAX_ROOT_LENGTH
from wormery.search.life.soups.tally import RANKINGS, SAMPLES_KEPT

SIDE = LANES  # so that `Rows` has a bit for each tile
LOG_SIZE = 2048
MAX_SHIPS = 128
# A result is a row of these four, and then the census: an object's number above its count.
LIFESPAN, INITIAL_POPULATION, FINAL_POPULATION, KINDS_FOUND, FIRST_ENTRY = range(5)
MAX_FOUND, COUNT_BITS = 28, 12
RESULT_WIDTH = FIRST_ENTRY + MAX_FOUND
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
    ("soup", np.uint8, (MAX_SOUP_SIDE + 1, MAX_SOUP_SIDE)),  # Lanes may read past a row.
]
# A warp keeps its plane in three places: its registers, its block's shared memory and the card's.
IN_REGISTERS = np.dtype(
    [("awake", np.uint32), ("ever_awake", np.uint32), ("ignores_repeats", np.int32)], align=True
)
_REST = [("ship_table_address", np.int64)]
_REST += [field for field in SMALL_PLANE if field[0] not in (IN_REGISTERS.names or ())]
IN_BLOCK = np.dtype([each for each in _REST if len(each) == 2 or each[0] == "flags"], align=True)
ON_CARD = np.dtype([each for each in _REST if len(each) > 2 and each[0] != "flags"], align=True)
PLANE_BYTES = -(-ON_CARD.itemsize // 128) * 128  # so that the log's rows are cache lines
WARPS_A_BLOCK = 4

MAX_SOUPS = 1 << 19  # in a launch
MAX_WORDS = 16 * MAX_SOUPS
SOURCES = 4  # the most random cells whose images fall on one cell
NO_SOURCE = -1
SHA_256, SHAKE_128 = range(2)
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
PLACES = 1 << 14  # in each of the totals
CHECKED = 8  # The first soups of a launch always come back, so that the CPU can check them.
TOTALS = np.dtype(
    [
        *((name, np.int32, PLACES) for name in ("lifespans", "dying", "populations", "periods")),
        ("census", np.int64, PLACES),
        ("samples", np.int32, (PLACES, SAMPLES_KEPT)),  # MAX_SOUPS less an object's first soups
        ("picked", np.int32, (1,)),
    ],
    align=True,
)
BARS = np.dtype([(name, np.int32) for name in RANKINGS], align=True)
LAUNCH = np.dtype(
    [
        ("results", np.int32, (MAX_SOUPS, RESULT_WIDTH)),
        ("bits", np.uint32, MAX_WORDS),  # each soup's random cells, highest bit first
        ("clusters", TABLE_LAYOUT),
        ("ships", SHIP_TABLE),
        ("order", ORDER),
        ("periods", np.int32, PLACES),  # of the objects
        ("totals", TOTALS),
        ("bars", BARS),
        ("picked", np.int32, (MAX_SOUPS, RESULT_WIDTH + 1)),  # a result, and whose it is
    ],
    align=True,
)
