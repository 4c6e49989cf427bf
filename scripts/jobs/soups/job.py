"""The run of one family: which soups to hand out next, and saving what comes back."""

import logging
import shlex
from collections import Counter
from dataclasses import replace
from math import inf, prod

from sqlalchemy.orm import Session

from wormery.scripts.jobs.job import Progress
from wormery.scripts.jobs.soups.lane import SHORTEST_BATCH, Lane
from wormery.scripts.jobs.soups.retry import Retry
from wormery.search.errors import BadInput
from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.collection import Collection, Members
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import MAX_ROOT_LENGTH, MAX_SOUPS, Family
from wormery.search.life.soups.ranges import Ranges, size, without
from wormery.search.life.soups.task import Soup, SoupResult, SoupTask, Source
from wormery.store.database import Database
from wormery.store.soups.coverage import Coverage, read_coverage
from wormery.store.soups.members import read_members
from wormery.store.soups.progress import progress_of
from wormery.store.soups.queries import id_of, read_families
from wormery.store.soups.recounting import recount_ash
from wormery.store.soups.saving import claim_family, name_objects, save_results

log = logging.getLogger(__name__)

EXPLOSIVE_SHARE, EXPLOSIVE_SAMPLE = 0.8, 16  # capped, of at least so many soups
OVERRUN = 2  # times its plan, after which a task of uneven work hands back the rest


class SoupJob:
    name = unit = "soups"

    def __init__(
        self,
        database: Database,
        family: Family,
        wanted: Ranges | None,
        keep: str,
    ) -> None:
        """If `wanted` is None, it runs soups that are not yet counted until it is stopped."""
        self.database, self.family, self.wanted = database, family, wanted
        self.listed = keep == "all"
        self.parameters = family.labels() | {"count": wanted and wanted[-1].stop, "keep": keep}
        self.done = 0
        self._total: int | None = None
        self._before = 0
        self.back_end, self._lane = Cpu(), Lane()
        self._unsaved: list[SoupResult] = []
        self._retry = Retry(database, family, self._source)
        self._limits: Counter[str] | None = Counter()  # None once the user has been warned

    def start(self) -> None:
        def coverage_of_family(session: Session) -> Coverage:
            _refuse_overlap(self.family, read_families(session))
            family_id = claim_family(session, self.family)
            name_objects(session, self.family, family_id)
            recount_ash(session, self.family, family_id)
            return read_coverage(session, family_id)

        coverage = self.database.write(coverage_of_family)
        self._retry.start()
        if self.wanted is None:
            self._lane.put_back(without([range(MAX_SOUPS)], coverage.counted))
        else:
            self._lane.put_back(coverage.to_do(self.wanted, self.listed))
            self._total = size(self._lane.to_do)
            if isinstance(self.family, EveryPattern) and self.wanted == [range(self.family.size)]:
                # Low numbers stand for most of the patterns, so progress is counted in weights.
                with self.database.read() as session:
                    stored = progress_of(session, self.family, id_of(session, self.family))
                self._total = self.family.size - (stored.listed if self.listed else stored.soups)
            self._before = size(self.wanted) - self._total

    @property
    def next_number(self) -> int:
        return self._lane.to_do[0].start if self._lane.to_do else 0

    @property
    def seconds_a_soup(self) -> float:
        """0 until it has been timed, and once all is handed out."""
        return self._lane.seconds_a_soup if self._lane.to_do else 0

    def next_task(self, most: int = MAX_SOUPS) -> SoupTask | None:
        if task := self._retry.next_task():
            return task
        lane = self._lane
        if not lane.to_do:
            return None
        cells = prod(self.family.shape) or prod(Family().shape)
        soups = min(most, lane.batch_size(cells, self.listed))
        span = lane.to_do.popleft()
        lane.put_back([span[soups:]])
        lane.in_flight += 1
        seconds = OVERRUN * max(soups * lane.seconds_a_soup, SHORTEST_BATCH)
        if self.family.kind == Family.kind:
            seconds = inf
        numbers = span[:soups]
        return SoupTask(self._source(numbers), numbers, self.listed, self.back_end, seconds)

    def _source(self, numbers: range) -> Source:
        if not isinstance(self.family, Collection):
            return self.family
        with self.database.read() as session:
            members = read_members(session, id_of(session, self.family), numbers)
        return Members(self.family, numbers.start, tuple(members.values()))

    def accept(self, task: SoupTask, result: SoupResult) -> None:
        if self._retry.accept(task, result):
            return
        lane = self._lane
        lane.in_flight -= 1
        self._lane.put_back(without([task.numbers], result.done))
        if done := size(result.done):
            self._unsaved.append(result)
            self.done += result.tally.fates.total()
            lane.largest, lane.seconds_a_soup = max(lane.largest, done), result.tally.seconds / done
            self._watch_for_explosions(result)

    def _watch_for_explosions(self, result: SoupResult) -> None:
        if self._limits is None or self.family.world.finite or self.family.kind != Family.kind:
            return
        if result.tally.fates["capped"]:
            self._limits.update(filter(None, (Soup(*row).limit_met for row in result.rows)))
        if self.done >= EXPLOSIVE_SAMPLE and self._limits.total() >= EXPLOSIVE_SHARE * self.done:
            log.warning(
                "%d of the first %d soups are capped, most by the limit on %s. %s seems to explode "
                "on the plane: try --board torus.",
                self._limits.total(),
                self.done,
                self._limits.most_common()[0][0],
                self.family.rule,
            )
            self._limits = None

    def skip(self, task: SoupTask) -> None:
        if not self._retry.owns(task):
            self._lane.in_flight -= 1

    def flush(self, run_id: int) -> None:
        def save(session: Session) -> Coverage:
            coverage = save_results(session, self.family, self._unsaved)
            if self.done == self._total:
                recount_ash(session, self.family, id_of(session, self.family))
            return coverage

        self._retry.flush()
        if not self._unsaved:
            return
        saved = self.database.write(save)
        for result in self._unsaved:
            left_out = saved.to_do(result.done, self.listed)
            self._lane.put_back(left_out)
            self.done -= result.tally.fates.total() * size(left_out) // size(result.done)
        self._unsaved = []

    def progress(self) -> Progress:
        return Progress(self.done, self._total, self.done, self._before)


def _refuse_overlap(family: Family, stored: list[Family]) -> None:
    """A family that is stored already carries on, whatever it overlaps."""
    if family in stored or not (other := next(filter(family.overlaps, stored), None)):
        return
    # A root that ends in no digit overlaps only those that add digits to it.
    start = family.root[: MAX_ROOT_LENGTH - 10]
    endings = ["-", *(f"-{number}-" for number in range(len(stored)))]
    offers = (replace(family, root=start + ending) for ending in endings)
    free = next(offer for offer in offers if not any(map(offer.overlaps, stored)))
    shared = max(family.root, other.root, key=len) + "0"
    raise BadInput(
        f"Root {family.root!r} shares seeds, such as {shared}, with the stored root "
        f"{other.root!r}, so their soups would repeat. Use --root {shlex.quote(free.root)}"
    )
