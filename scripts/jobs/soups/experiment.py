"""What one `soups` command runs: random soups, every pattern, or a user's own."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.scripts.jobs.patterns.collecting import (
    Gathered,
    gather,
    store_members,
    tell_of_repeats,
)
from wormery.scripts.jobs.runner import run_batch
from wormery.scripts.jobs.soups.job import SoupJob
from wormery.scripts.jobs.soups.sweep import Sweep
from wormery.search.errors import BadInput, Complain, raise_it
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.kinds import with_size_apart
from wormery.store.database import Database

log = logging.getLogger(__name__)

KEEP = ("all", "notable")
MAX_FAMILIES = 1000  # in one run


@dataclass(frozen=True)
class Experiment:
    choices: dict[str, Sequence[Any]] = field(default_factory=dict)  # each option's values
    count: int | None = None
    keep: str | None = None
    exhaustive: bool = False
    patterns: Sequence[str] = ()

    def __post_init__(self) -> None:
        given = {*self.choices, *(["count"] if self.count else [])}
        if self.exhaustive and self.patterns:
            raise BadInput("Give --exhaustive or --patterns, not both.")
        if self.exhaustive and (unused := given & {"count", "root", "symmetry", "density"}):
            raise BadInput(
                f"--exhaustive runs every pattern of a size: leave out {_flags(unused)}."
            )
        if self.patterns and (unused := given & {"count", "symmetry", "density"}):
            raise BadInput(f"--patterns runs all the patterns given: leave out {_flags(unused)}.")
        if self.patterns and self.keep == "notable":
            raise BadInput("--patterns keeps a row for every pattern: leave out --keep.")
        _check_number(prod(map(len, self.choices.values())))

    def combinations(self) -> Iterator[dict[str, Any]]:
        """The options of each family."""
        for values in product(*self.choices.values()):
            yield with_size_apart(dict(zip(self.choices, values, strict=True)))

    def prepare(self, complain: Complain = raise_it) -> "Plan":
        """Check it all, and read any patterns, before the database is touched."""
        if self.patterns:
            gathered = gather(self.patterns, list(self.combinations()), complain)
            _check_number(len(gathered))
            return Plan(list(gathered), None, "all", gathered)
        kind = EveryPattern if self.exhaustive else Family
        keep = self.keep or ("notable" if self.exhaustive else "all")
        return Plan([kind(**options) for options in self.combinations()], self.count, keep, {})


@dataclass(frozen=True)
class Plan:
    families: list[Family]
    count: int | None
    keep: str
    members: Gathered

    def run(self, database: Database, options: BatchOptions) -> tuple[int, float]:
        """Returns the soups that were run, and the seconds that it took."""
        sizes = store_members(database, self.members) if self.members else {}
        for members in [] if options.quiet else self.members.values():
            tell_of_repeats(members)
        ends = [
            family.size if isinstance(family, EveryPattern) else sizes.get(family, self.count)
            for family in self.families
        ]
        if None in ends and options.time_limit is None and not options.quiet:
            log.warning("With no --count or --time-limit, this runs until Ctrl-C.")
        jobs = [
            SoupJob(database, family, [range(end)] if end else None, self.keep)
            for family, end in zip(self.families, ends, strict=True)
        ]
        # A worker has to learn its objects again whenever the rule changes.
        jobs.sort(key=lambda job: job.family.rule)
        job = jobs[0] if len(jobs) == 1 else Sweep(jobs)
        seconds = run_batch(job, options, database).seconds
        return job.progress().done, seconds


def _flags(names: set[str]) -> str:
    return " and ".join(f"--{name}" for name in sorted(names))


def _check_number(families: int) -> None:
    if families > MAX_FAMILIES:
        raise BadInput(f"That makes {families:,} families. One run takes at most {MAX_FAMILIES:,}.")
