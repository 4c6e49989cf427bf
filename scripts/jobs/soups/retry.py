"""Trying a family's capped soups again, if an older method ran them."""

import logging
from collections import deque
from collections.abc import Callable

from sqlalchemy.orm import Session

from wormery.scripts.output.wording import counted
from wormery.search.life.results import METHOD
from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import Soup, SoupResult, SoupTask, Source
from wormery.store.database import Database
from wormery.store.soups.retrying import read_capped, read_method, save_retried, write_method
from wormery.store.soups.saving import claim_family

log = logging.getLogger(__name__)


class Retry:
    """A part of a soup job. Each soup is a task, since a capped one is slow."""

    def __init__(
        self, database: Database, family: Family, source: Callable[[range], Source]
    ) -> None:
        self._database, self._family, self._source = database, family, source
        self._to_do: deque[int] = deque()
        self._unfinished: set[int] = set()
        self._handed_out: set[SoupTask] = set()
        self._unsaved: list[Soup] = []
        self._decided = 0

    def start(self) -> None:
        def outdated(session: Session) -> set[int]:
            family_id = claim_family(session, self._family)
            is_old = read_method(session, family_id) < METHOD
            numbers = read_capped(session, family_id) if is_old else set()
            if not numbers:  # It may also have been a newer one, which this run will not match.
                write_method(session, family_id, METHOD)
            return numbers

        self._unfinished = self._database.write(outdated)
        self._to_do.extend(sorted(self._unfinished))
        if self._to_do:
            log.info(
                "Trying %s again, by a better method.", counted(len(self._to_do), "capped soup")
            )

    def next_task(self) -> SoupTask | None:
        if not self._to_do:
            return None
        number = self._to_do.popleft()
        numbers = range(number, number + 1)
        task = SoupTask(self._source(numbers), numbers, True, Cpu())
        self._handed_out.add(task)
        return task

    def owns(self, task: SoupTask) -> bool:
        return task in self._handed_out

    def accept(self, task: SoupTask, result: SoupResult) -> bool:
        """False if the task is not a retry."""
        if not self.owns(task):
            return False
        self._handed_out.remove(task)
        self._unsaved += map(Soup._make, result.rows)
        if not result.rows:
            self._to_do.append(task.numbers.start)
        return True

    def flush(self) -> None:
        def save(session: Session) -> None:
            family_id = claim_family(session, self._family)
            save_retried(session, self._family, family_id, self._unsaved)
            if not left:
                write_method(session, family_id, METHOD)

        if not self._unsaved:
            return
        left = self._unfinished - {soup.number for soup in self._unsaved}
        self._database.write(save)
        self._decided += sum(soup.fate != "capped" for soup in self._unsaved)
        self._unfinished, self._unsaved = left, []
        if not left:
            log.info("That decided %s.", counted(self._decided, "soup"))
