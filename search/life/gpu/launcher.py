"""A worker's seat at a card: its memory there, its kernels, and launching them."""

import weakref
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from importlib import metadata
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from wormery.search.kernel_cache import kept_code
from wormery.search.life.gpu import sharing
from wormery.search.life.gpu.driver import Card, Device, DeviceError, link, usable_cards
from wormery.search.life.gpu.kernels.layouts import LAUNCH, PLANE_BYTES, WARPS_A_BLOCK
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import LANES

Kernel = LifeRule | str  # the one that settles soups in a rule, or another by its name

REGISTERS = 64  # for each thread. Fewer would spill, and more would leave room for fewer warps.
THREADS_A_BLOCK = WARPS_A_BLOCK * LANES
SPARE_MEMORY = 1 / 8  # of a card's, which is left for other programs


class Launcher:
    def __init__(self, card: Card, seat: IO[str], rule: LifeRule) -> None:
        weakref.finalize(self, seat.close)
        self.card, self._device = card, Device(card)
        self._kernels: dict[Kernel, Any] = {}
        self.load([rule])
        self._blocks = self._device.blocks_at_once(self._kernels[rule], THREADS_A_BLOCK)
        planes = self._blocks * WARPS_A_BLOCK * PLANE_BYTES
        free, total = self._device.memory()
        if (lack := LAUNCH.itemsize + planes + SPARE_MEMORY * total - free) > 0:
            raise DeviceError(f"it needs {lack / 2**20:,.0f} MB more of free memory")
        self._launch, self._planes = map(self._device.zeros, (LAUNCH.itemsize, planes))

    def load(self, kernels: Iterable[Kernel]) -> None:
        """It may have to compile them, so it comes before the turn."""
        for kernel in set(kernels) - self._kernels.keys():
            self._kernels[kernel] = self._device.load(machine_code(kernel, self.card.capability))

    def turn(self, stopping: Callable[[], bool]) -> AbstractContextManager[bool]:
        return sharing.turn(self.card.uuid, stopping)

    def run(self, kernel: Kernel) -> None:
        addresses = self._launch, self._planes
        self._device.run(self._kernels[kernel], self._blocks, THREADS_A_BLOCK, *addresses)

    def write(self, field: str, value: Any) -> None:
        """To the start of a field of LAUNCH."""
        self._device.write(self._address_of(field), np.frombuffer(value, np.uint8))

    def read(self, field: str, rows: int = 1) -> NDArray[Any]:
        array = np.empty((rows, *LAUNCH[field].shape[1:]), LAUNCH[field].base)
        self._device.read(self._address_of(field), array)
        return array

    def _address_of(self, field: str) -> int:
        return self._launch + LAUNCH.fields[field][1]  # type: ignore[index]


def machine_code(kernel: Kernel, capability: tuple[int, int]) -> bytes:
    def build() -> bytes:
        from wormery.search.life.gpu.kernels.compiling import ptx_for

        return link(ptx_for(kernel, capability), capability, REGISTERS)

    versions = list(map(metadata.version, ["numba-cuda", "cuda-bindings"]))
    return kept_code("gpu", (kernel, capability, versions), build)


def free_seat() -> tuple[Card, IO[str], int] | None:
    """With its number. Every card gets a worker before any gets a second."""
    cards = usable_cards()
    for number in range(sharing.SEATS):
        for card in cards:
            if seat := sharing.take_seat(card.uuid, number):
                return card, seat, number
    return None
