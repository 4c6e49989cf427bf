"""The few calls to NVIDIA's driver that a launch needs."""

import ctypes
import re
import weakref
from typing import Any, NamedTuple

from cuda.bindings import driver
from numpy.typing import NDArray

OLDEST_CAPABILITY = (7, 5)
OLDEST_DRIVER = 13_000  # the version of CUDA that it supports, times 1000

_Attribute = driver.CUdevice_attribute


class DeviceError(Exception):
    pass


def _checked(reply: tuple[Any, ...]) -> Any:
    status, *values = reply
    if status != driver.CUresult.CUDA_SUCCESS:
        raise DeviceError(driver.cuGetErrorString(status)[1].decode())
    return values[0] if len(values) == 1 else values


class Card(NamedTuple):
    number: int
    name: str
    uuid: str
    capability: tuple[int, int]
    multiprocessors: int


def usable_cards() -> list[Card]:
    """At least one, or DeviceError says why not."""
    try:
        _checked(driver.cuInit(0))
    except RuntimeError:
        raise DeviceError("NVIDIA's driver is not installed") from None
    if _checked(driver.cuDriverGetVersion()) < OLDEST_DRIVER:
        raise DeviceError("NVIDIA's driver is too old for CUDA 13, which needs version 580")
    cards = list(map(_card, range(_checked(driver.cuDeviceGetCount()))))
    if usable := [card for card in cards if card.capability >= OLDEST_CAPABILITY]:
        return usable
    raise DeviceError("no GPU here has compute capability 7.5 or later")


def _card(number: int) -> Card:
    def attribute(name: str) -> int:
        key = getattr(_Attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return _checked(driver.cuDeviceGetAttribute(key, number))

    return Card(
        number,
        _checked(driver.cuDeviceGetName(100, number)).partition(b"\0")[0].decode(),
        _checked(driver.cuDeviceGetUuid(number)).bytes.hex(),
        (attribute("COMPUTE_CAPABILITY_MAJOR"), attribute("COMPUTE_CAPABILITY_MINOR")),
        attribute("MULTIPROCESSOR_COUNT"),
    )


class Device:
    """A card as one thread uses it. Its memory is freed when this object goes."""

    def __init__(self, card: Card) -> None:
        self.card = card
        self._context = _checked(driver.cuDevicePrimaryCtxRetain(card.number))
        self._addresses: list[int] = []
        weakref.finalize(self, _release, card, self._context, self._addresses).atexit = False
        _checked(driver.cuCtxSetCurrent(self._context))

    def memory(self) -> tuple[int, int]:
        """The bytes that are free, and in all."""
        free, total = _checked(driver.cuMemGetInfo())
        return free, total

    def zeros(self, size: int) -> int:
        """Returns their address."""
        self._addresses.append(address := int(_checked(driver.cuMemAlloc(size))))
        _checked(driver.cuMemsetD8(address, 0, size))
        return address

    def write(self, address: int, array: NDArray[Any]) -> None:
        _checked(driver.cuMemcpyHtoD(address, array.ctypes.data, array.nbytes))

    def read(self, address: int, array: NDArray[Any]) -> None:
        _checked(driver.cuMemcpyDtoH(array.ctypes.data, address, array.nbytes))

    def load(self, code: bytes) -> Any:
        """The kernel in some machine code from `link`."""
        name, _, image = code.partition(b"\n")
        module = _checked(driver.cuModuleLoadData(image))
        return _checked(driver.cuModuleGetFunction(module, name))

    def run(self, kernel: Any, blocks: int, threads: int, *addresses: int) -> None:
        """Launch it, and sleep until it ends."""
        arguments = addresses, (ctypes.c_int64,) * len(addresses)
        shape = blocks, 1, 1, threads, 1, 1
        _checked(driver.cuLaunchKernel(kernel, *shape, 0, 0, arguments, 0))
        ended = _checked(driver.cuEventCreate(driver.CUevent_flags.CU_EVENT_BLOCKING_SYNC))
        _checked(driver.cuEventRecord(ended, 0))
        _checked(driver.cuEventSynchronize(ended))
        _checked(driver.cuEventDestroy(ended))

    def blocks_at_once(self, kernel: Any, threads: int) -> int:
        each = driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(kernel, threads, 0)
        return _checked(each) * self.card.multiprocessors


def _release(card: Card, context: Any, addresses: list[int]) -> None:
    driver.cuCtxSetCurrent(context)
    for address in addresses:
        driver.cuMemFree(address)
    driver.cuDevicePrimaryCtxRelease(card.number)


def link(ptx: str, capability: tuple[int, int], registers: int) -> bytes:
    """A line with the name of the kernel, and its machine code.

    The driver could do this, but not if it is older than the compiler that wrote the PTX.
    """
    from cuda.bindings import nvjitlink

    options = ["-arch=sm_{}{}".format(*capability), f"-maxrregcount={registers}"]
    linker = nvjitlink.create(len(options), options)
    try:
        text = ptx.encode()
        nvjitlink.add_data(linker, nvjitlink.InputType.PTX, text, len(text), "soups")
        nvjitlink.complete(linker)
        image = bytearray(nvjitlink.get_linked_cubin_size(linker))
        nvjitlink.get_linked_cubin(linker, image)
    except nvjitlink.nvJitLinkError as error:
        raise DeviceError(f"the kernels do not compile for it: {error}") from None
    finally:
        nvjitlink.destroy(linker)
    return re.findall(rb"\.entry (\w+)", text)[0] + b"\n" + image
