"""Which families a GPU can run, and whether this machine has one. It imports no Numba."""

import importlib.util

from wormery.search.errors import BadInput
from wormery.search.extras import require_extra
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.family import Family

DEVICES = ("auto", "cpu", "cuda")
MAX_SOUP_SIDE = 128  # with its images
MAX_RANDOM_CELLS = 64 * 64
SMALLEST_LAUNCH = 512  # A launch lasts as long as its slowest soup, so a core is quicker for fewer.


def fits_a_gpu(family: Family) -> bool:
    is_small = max(family.shape) <= MAX_SOUP_SIDE and family.rows * family.cols <= MAX_RANDOM_CELLS
    return is_small and not family.world.finite and not isinstance(family, Collection)


def has_extra() -> bool:
    return importlib.util.find_spec("numba_cuda") is not None


def check_gpu() -> None:
    """Raise BadInput, naming what is missing, unless there is a GPU to use."""
    require_extra("cuda", module="numba_cuda", needed_for="--device cuda")
    from wormery.search.life.gpu.driver import DeviceError, usable_cards

    try:
        usable_cards()
    except DeviceError as error:
        raise BadInput(f"Cannot use a GPU: {error}.") from None
