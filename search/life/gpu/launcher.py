"""A worker's seat at a card: its memory there, its kernels, and launching them."""

import weakref
from collections.abc import Callable
from importlib import metadata
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from wormery.search.kernel_cache import kept_code
from wormery.search.life.gpu import sharing
from wormery.search.life.gpu.driver import (
    THREADS_A_BLOCK,
    Card,
    Device,
    DeviceError,
    link,
    usable_cards,
)
from wormery.search.life.gpu.kernels.layouts import GIVEN, LAUNCH, PLANE_BYTES
from wormery.search.life.rules.rule import LifeRule
from wormery.search.life.simulation.bit_rows import LANES

REGISTERS = 56  # for each thread. Fewer would spill, and more would leave room for fewer warps.
SPARE_MEMORY = 1 / 8  # of a card's, which is left for other programs


class Launcher:
    def __init__(self, card: Card, seat: IO[str], rule: LifeRule) -> None:
        weakref.finalize(self, seat.close)
        self.card, self._device = card, Device(card)
        self._kernels: dict[LifeRule | None, Any] = {}
        self._blocks = self._device.blocks_at_once(self._kernel(rule))
        planes = self._blocks * THREADS_A_BLOCK // LANES * PLANE_BYTES
        free, total = self._device.memory()
        if (lack := LAUNCH.itemsize + planes + SPARE_MEMORY * total - free) > 0:
            raise DeviceError(f"it needs {lack / 2**20:,.0f} MB more of free memory")
        self._launch, self._planes = map(self._device.zeros, (LAUNCH.itemsize, planes))

    def launch(
        self, rule: LifeRule, fields: dict[str, Any], stopping: Callable[[], bool]
    ) -> NDArray[np.int32]:
        """A row for each soup, or none if it is stopped. `fields` are parts of a LAUNCH."""
        device, order = self._device, fields["order"]
        kernels = [*([] if order.hash == GIVEN else [self._kernel(None)]), self._kernel(rule)]
        for name, value in fields.items():
            device.write(self._address_of(name), np.frombuffer(value, np.uint8))
        results = np.empty((order.count, LAUNCH["results"].shape[1]), np.int32)
        with sharing.turn(self.card.uuid, stopping) as has_turn:
            if not has_turn:
                return results[:0]
            for kernel in kernels:
                device.run(kernel, self._blocks, self._launch, self._planes)
        device.read(self._address_of("results"), results)
        return results

    def _address_of(self, field: str) -> int:
        return self._launch + LAUNCH.fields[field][1]  # type: ignore[index]

    def _kernel(self, rule: LifeRule | None) -> Any:
        """The one that settles soups in a rule, or for None the one that hashes seeds."""
        if rule not in self._kernels:
            self._kernels[rule] = self._device.load(machine_code(rule, self.card.capability))
        return self._kernels[rule]


def machine_code(rule: LifeRule | None, capability: tuple[int, int]) -> bytes:
    def build() -> bytes:
        from wormery.search.life.gpu.kernels.entries import hashing_ptx, settling_ptx

        ptx = settling_ptx(rule, capability) if rule else hashing_ptx(capability)
        return link(ptx, capability, REGISTERS)

    return kept_code("gpu", (rule, capability, metadata.version("numba-cuda")), build)


def free_seat() -> tuple[Card, IO[str], int] | None:
    """With its number. Every card gets a worker before any gets a second."""
    cards = usable_cards()
    for number in range(sharing.SEATS):
        for card in cards:
            if seat := sharing.take_seat(card.uuid, number):
                return card, seat, number
    return None
