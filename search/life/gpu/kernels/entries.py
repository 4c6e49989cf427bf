"""The kernels that the host launches. Each takes the addresses of a launch and of the planes."""

import numpy as np
from numba import cuda

from wormery.search.kernels import helper
from wormery.search.life.gpu.kernels.assembly import barrier, keep_loops_rolled
from wormery.search.life.gpu.kernels.hashing import WORK_WORDS, hash_seed
from wormery.search.life.gpu.kernels.layouts import (
    IN_BLOCK,
    IN_REGISTERS,
    LAUNCH,
    ON_CARD,
    PLANE_BYTES,
    WARPS_A_BLOCK,
)
from wormery.search.life.gpu.kernels.one_soup import settle_soup
from wormery.search.life.gpu.kernels.split_record import joined, record_at, record_in
from wormery.search.life.gpu.kernels.totals import count_soup, pick_soup
from wormery.search.life.gpu.kernels.warp_rows import as_rows, lane, row_of
from wormery.search.life.simulation.bit_rows import LANES
from wormery.search.life.simulation.stepping import clear

_launch_at, _card_part_at = map(record_at, (LAUNCH, ON_CARD))
_registers_in, _block_part_in = map(record_in, (IN_REGISTERS, IN_BLOCK))
REGISTER_WORDS, BLOCK_WORDS = (-(-part.itemsize // 8) for part in (IN_REGISTERS, IN_BLOCK))
SHIPS_OFFSET = LAUNCH.fields["ships"][1]  # type: ignore[index]


@helper
def hash_seeds(launch_address: int, _planes: int) -> None:
    launch, work = _launch_at(launch_address), cuda.local.array(WORK_WORDS, np.int64)
    order = launch.order
    for index in range(cuda.grid(1), order.count, cuda.gridsize(1)):
        hash_seed(order, order.first + index, work, launch.bits, index * order.words_a_soup)


@helper
def count_soups(launch_address: int, _planes: int) -> None:
    launch = _launch_at(launch_address)
    for index in range(cuda.grid(1), launch.order.count, cuda.gridsize(1)):
        count_soup(launch, index)


@helper
def pick_soups(launch_address: int, _planes: int) -> None:
    launch = _launch_at(launch_address)
    for index in range(cuda.grid(1), launch.order.count, cuda.gridsize(1)):
        pick_soup(launch, index)


@helper
def settle_soups(launch_address: int, planes: int) -> None:
    """Each warp takes the next soup until there are none."""
    keep_loops_rolled()
    warp = row_of(as_rows(cuda.grid(1) // LANES), 0)  # The compiler then knows that lanes agree.
    registers = cuda.local.array(REGISTER_WORDS, np.int64)
    shared = cuda.shared.array((WARPS_A_BLOCK, BLOCK_WORDS), np.int64)[warp % WARPS_A_BLOCK]
    # Read back from memory, the address stays in the kind of register that loads can use.
    shared[0] = planes + warp * PLANE_BYTES
    barrier()
    plane = joined((_registers_in(registers), _block_part_in(shared), _card_part_at(shared[0])))
    shared[:] = 0
    launch = _launch_at(launch_address)
    plane.ship_table_address = launch_address + SHIPS_OFFSET
    while True:
        index = row_of(as_rows(cuda.atomic.add(launch.order.next, lane(), 1)), 0)
        if index >= launch.order.count:
            clear(plane)  # for the next launch, which will not know what was used
            return
        settle_soup(launch, plane, 0, index)
