"""Checkpoint files, which lie in a folder of their own.

They may hold months of work, and outlive a database that is moved or restored. So the folder is
the truth, and the table only lists it: any sound file is used, and a file is removed only when
every worm that could start from it has a deeper, sound one.
"""

import logging
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from wormery.search.errors import WormeryError
from wormery.search.worms.catalogue import Catalogue
from wormery.search.worms.engines.checkpoint import BadCheckpoint, Checkpoint, decode
from wormery.search.worms.rules import digits_of
from wormery.search.worms.tasks import Snapshot
from wormery.store.database import Database
from wormery.store.files import replacing, sync
from wormery.store.worms.models import CheckpointRow

log = logging.getLogger(__name__)

OUR_FILES = re.compile(r"([0-5]*)-([1-9][0-9]*)\.(checkpoint|part)")


class Point(NamedTuple):
    """Where a checkpoint was taken. Ordered from shallow to deep."""

    steps: int
    rule: str

    @property
    def file(self) -> str:
        return f"{self.rule}-{self.steps}.checkpoint"


class Checkpoints:
    """Anyone may `load`. The rest needs the lock of the worm search."""

    def __init__(self, database: Database) -> None:
        self._folder, *older_folders = database.checkpoint_folders()
        with database.read() as session:
            rows = session.scalars(select(CheckpointRow))
            self._listed = {Point(row.steps, row.rule) for row in rows}
        rules = {point.rule for point in self._listed}
        self._paths = {point: self._folder / point.file for point in self._listed}
        for folder in older_folders:
            self._paths |= {point: path for point, path in _files(folder) if point.rule in rules}
        self._paths |= _files(self._folder)
        self._sound: set[Point] = set()  # Read or written by this process.
        self._unsound: set[Point] = set()
        self._superseded: set[Point] = set()

    def load(self, digits: str, cap: int) -> Snapshot | None:
        """The deepest sound checkpoint on the way of `digits`, no later than step `cap`."""
        for point in sorted(self._paths, reverse=True):
            on_the_way = digits.startswith(point.rule) and point.steps <= cap
            if on_the_way and (snapshot := self._try(point)):
                return snapshot
        return None

    def _try(self, point: Point) -> Snapshot | None:
        """One that is not sound is used no more, but its file too stays until it is superseded."""
        level = logging.ERROR if point in self._listed else logging.DEBUG
        if snapshot := _read(point, self._paths[point], level):
            self._sound.add(point)
        else:
            del self._paths[point]
            self._unsound.add(point)
        return snapshot

    def _is_sound(self, point: Point) -> bool:
        return point in self._paths and (point in self._sound or self._try(point) is not None)

    def adopt(self) -> None:
        """Check the files that the table does not list, and bring in those of older folders."""
        for path in self._folder.glob("*.part"):
            if OUR_FILES.fullmatch(path.name):
                path.unlink()
        older = {point: path for point, path in self._paths.items() if path.parent != self._folder}
        for point in older:
            del self._paths[point]
        for point in self._paths.keys() - self._listed:
            if self._is_sound(point):
                sync(self._paths[point])  # It may be a fresh copy, and others may go for it.
                sync(self._folder)
        self._copy_in(older)

    def add_from(self, other: "Checkpoints") -> None:
        self._copy_in(other._paths)

    def _copy_in(self, paths: dict[Point, Path]) -> None:
        for point, path in sorted(paths.items(), reverse=True):
            if not self._has(point) and (snapshot := _read(point, path, logging.WARNING)):
                self.add(snapshot)

    def _has(self, point: Point) -> bool:
        """Whether this rule has a sound checkpoint at least as deep."""
        deeper = [each for each in self._paths if each.rule == point.rule and each >= point]
        return any(map(self._is_sound, deeper))

    def add(self, snapshot: Snapshot) -> None:
        point = Point(snapshot.steps, snapshot.rule)
        if point in self._sound and point in self._paths:
            return
        path = self._folder / point.file
        draft = path.with_suffix(".part")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(path, draft):
                draft.write_bytes(snapshot.data)
            sync(self._folder)
        except OSError as error:
            message = f"Cannot write a checkpoint in {self._folder}: {error.strerror}."
            raise WormeryError(message) from None
        self._paths[point] = path
        self._sound.add(point)

    def drop_superseded(self, catalogue: Catalogue) -> None:
        """Their files stay until `remove_dropped_files`."""
        if not self._paths:
            return
        # One past a worm's row does not stand in for others: the cap may lie between them.
        depths = {rule: entry.steps or math.inf for rule, entry in catalogue.entries.items()}
        depths |= {digits_of(gap): math.inf for gap in catalogue.gaps()}
        for point in sorted(self._paths.keys() | self._unsound):
            users = [rule for rule in depths if rule.startswith(point.rule)]
            if users and all(self._has_deeper(rule, point.steps, depths[rule]) for rule in users):
                self._paths.pop(point, None)
                self._unsound.discard(point)
                self._superseded.add(point)

    def _has_deeper(self, digits: str, steps: int, limit: float) -> bool:
        on_the_way = [each for each in self._paths if digits.startswith(each.rule)]
        return any(steps < each.steps <= limit and self._is_sound(each) for each in on_the_way)

    def save(self, session: Session) -> None:
        """List the deepest of each rule."""
        deepest = {point.rule: point for point in sorted(self._paths)}
        session.execute(delete(CheckpointRow))
        session.add_all(
            CheckpointRow(rule=rule, steps=point.steps, file=point.file)
            for rule, point in deepest.items()
        )

    def remove_dropped_files(self) -> None:
        """Call this after `save` is committed."""
        for point in self._superseded - self._paths.keys():
            (self._folder / point.file).unlink(missing_ok=True)
        self._superseded.clear()


def _read(point: Point, path: Path, level: int) -> Snapshot | None:
    """If it is not sound, that is logged at this level."""
    try:
        data = path.read_bytes()
        checkpoint = decode(data)
        if Point(checkpoint.steps, checkpoint.rule) != point:
            raise BadCheckpoint("is another worm's")
    except (FileNotFoundError, BadCheckpoint) as error:
        fault = "is missing" if isinstance(error, FileNotFoundError) else error
        log.log(level, "The checkpoint %s %s. Recomputing it if need be.", path, fault)
        return None
    return Snapshot(point.rule, point.steps, data)


def _files(folder: Path) -> Iterator[tuple[Point, Path]]:
    for path in folder.glob("*.checkpoint"):
        if match := OUR_FILES.fullmatch(path.name):
            yield Point(int(match[2]), match[1]), path


def read_checkpoint(database: Database, digits: str, cap: int) -> Checkpoint | None:
    """The deepest point, no later than step `cap`, from which a canonical rule can go on."""
    snapshot = Checkpoints(database).load(digits, cap)
    return decode(snapshot.data) if snapshot else None


def find_checkpoint(folders: list[Path], rule: str, steps: int) -> Checkpoint | None:
    """The one at exactly this step, if it is sound. It reads no table, so a migration may ask."""
    for folder in folders:
        for point, path in _files(folder):
            if point == (steps, rule) and (snapshot := _read(point, path, logging.DEBUG)):
                return decode(snapshot.data)
    return None


def take_stock(
    database: Database, catalogue: Catalogue, other: Database | None = None
) -> Checkpoints:
    """Make the table list the folder, with the deeper checkpoints of any `other` copied in."""
    checkpoints = Checkpoints(database)
    checkpoints.adopt()
    if other:
        checkpoints.add_from(Checkpoints(other))
    checkpoints.drop_superseded(catalogue)
    database.write(checkpoints.save)
    checkpoints.remove_dropped_files()
    return checkpoints
