"""Running tasks on local processes or on a Dask cluster, behind one interface."""

import re
from dataclasses import dataclass
from typing import Any, Protocol

from wormery.search.errors import BadInput
from wormery.search.extras import require_extra
from wormery.search.machine import make_threads_frugal
from wormery.search.memory import check_address_limit
from wormery.search.task import Task

SCHEDULER_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})")


@dataclass(frozen=True)
class Activity:
    """What a running task last reported."""

    done: int
    note: str
    compiling: bool = False


@dataclass(frozen=True)
class Finished:
    task: Task
    result: Any


@dataclass(frozen=True)
class Failed:
    """The task raised an exception, or kept killing its workers."""

    task: Task
    reason: str


class Pool(Protocol):
    def __len__(self) -> int:
        """How many tasks are in flight."""

    def has_room(self) -> bool: ...

    def submit(self, task: Task) -> None: ...

    def collect(self, timeout: float) -> list[Finished | Failed]:
        """Wait this long at most for tasks to end. A task's BadInput is raised here."""

    def activity(self) -> list[Activity]: ...

    def lack(self) -> str | None:
        """Why the pool has no worker to run a task on, if it has none."""

    def stop(self) -> None:
        """Ask running tasks to return what they have, and drop the others."""

    def close(self) -> None: ...


def open_pool(workers: int, scheduler: str | None = None) -> Pool:
    check_address_limit()
    make_threads_frugal()
    if scheduler is None:
        from wormery.search.local_pool import LocalPool

        return LocalPool(workers)
    from wormery.search.dask_pool import DaskPool

    return DaskPool(scheduler)


def check_scheduler(address: str) -> None:
    require_extra("cluster", module="distributed", needed_for="--scheduler")
    match = SCHEDULER_ADDRESS.fullmatch(address)
    if not match or not 0 < int(match[1]) < 2**16:
        raise BadInput(f"{address!r} is not a scheduler's address, such as tcp://127.0.0.1:8786.")


def is_bulky(task: Task) -> bool:
    """Whether the task may run long, and so should neither wait behind another nor delay one."""
    return getattr(task, "bulky", False)
