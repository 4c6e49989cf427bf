"""Which families of a run go to a GPU."""

import logging
from collections.abc import Sequence

from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.search.errors import BadInput
from wormery.search.life.gpu.reach import check_gpu, fits_a_gpu, has_extra
from wormery.search.life.running.back_ends import Cpu, Gpu
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import BackEnd

log = logging.getLogger(__name__)

# Below these, the CPU has finished before a GPU has started up and been taught its clusters.
SOUPS_A_WORKER, SECONDS = 100_000, 10


def choose_back_ends(
    device: str, families: Sequence[Family], count: int | None, options: BatchOptions
) -> dict[Family, BackEnd]:
    fitting = [] if device == "cpu" else list(filter(fits_a_gpu, families))
    if device == "cuda" and len(fitting) < len(families) and not options.quiet:
        log.warning(
            "Note: a GPU takes only small soups on the plane, and no collection. The CPU runs %s.",
            "the others" if fitting else "this",
        )
    if device == "auto":
        # Of every pattern, so few need the engine that a GPU would mostly wait.
        fitting = [family for family in fitting if family.kind == Family.kind]
        is_short = (options.time_limit or SECONDS) < SECONDS or (
            count is not None and count * len(fitting) < SOUPS_A_WORKER * options.workers
        )
        if not fitting or is_short or not (options.scheduler or _has_gpu()):
            fitting = []
    return dict.fromkeys(families, Cpu()) | dict.fromkeys(fitting, Gpu(insisting=device == "cuda"))


def _has_gpu() -> bool:
    if not has_extra():
        return False
    try:
        check_gpu()
    except BadInput as error:
        log.debug("%s", error)
        return False
    return True
