"""Progress bars. They appear on a terminal and in a notebook, and never in a pipe or a log."""

import logging
import math
import sys
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from wormery.search.machine import resident_memory
from wormery.search.worms.engines.base import OutOfMemory
from wormery.search.worms.rules import ran_out

if TYPE_CHECKING:
    from wormery.search.worms.engines.choosing import Worm

log = logging.getLogger(__name__)

QUICK = 0.3  # seconds; a call that ends sooner shows no bar
DEPTH = "{percentage:3.0f}%|{bar}| step {n:.4g} of {total:.4g} [{elapsed}{postfix}]"


def progress_bar(items: Iterable[Any] | None = None, quiet: bool = False, **options: Any) -> tqdm:
    """Text, which every notebook can show: tqdm's widget needs ipywidgets on both ends."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    shown = not quiet and (sys.stderr.isatty() or in_notebook)
    return tqdm(items, disable=not shown, leave=False, **options)


def run_with_progress(worm: "Worm", cap: int, time_limit: float | None = None) -> None:
    """To its death, step `cap`, or the end of its memory or time. Its rule must not run out."""
    deadline = time.monotonic() + (time_limit or math.inf)
    with progress_bar(total=float(cap), bar_format=DEPTH, delay=QUICK, miniters=0) as bar:

        def show_progress(steps: int) -> bool:
            if not bar.disable:
                bar.set_postfix_str(resident_memory(), refresh=False)
                bar.update(steps - bar.n)
            return time.monotonic() < deadline

        try:
            if worm.advance(cap, show_progress) == "alive" and worm.steps < cap:
                log.info("Stopped at the time limit.")
        except OutOfMemory as error:
            log.warning("Stopped short: %s. Give it more --memory.", error)
    if worm.state == "undecided":
        raise ran_out(worm.engine.rule, worm.steps, worm.engine.situation)
