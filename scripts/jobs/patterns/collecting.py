"""From files of patterns to the collections that `soups --patterns` stores."""

import logging
from collections.abc import Sequence
from typing import Any

from sqlalchemy.orm import Session

from wormery.scripts.jobs.patterns.sources import collection_name, is_folder, patterns_in
from wormery.scripts.jobs.patterns.starts import Start, start_of
from wormery.scripts.output.wording import counted, printable
from wormery.search.errors import BadInput, Complain
from wormery.search.life.board import Board
from wormery.search.life.patterns.files.writing import to_runs
from wormery.search.life.soups.collection import Collection, Member
from wormery.search.life.soups.family import Family
from wormery.store.database import Database
from wormery.store.soups.collecting import add_members
from wormery.store.soups.members import count_members
from wormery.store.soups.saving import claim_family

log = logging.getLogger(__name__)

MAX_PATTERNS = 5_000_000  # They are held in memory until they are stored.

Gathered = dict[Family, list[Member]]


def gather(
    arguments: Sequence[str], settings: Sequence[dict[str, Any]], complain: Complain
) -> Gathered:
    """Each pattern under each setting. Those on another board or in another rule are set apart."""
    gathered: Gathered = {}
    total = 0
    for argument in arguments:
        name, in_folder = collection_name(argument), is_folder(argument)
        root = settings[0].get("root", name)
        members: dict[Board, list[Member]] = {}
        for source, pattern in patterns_in([argument], complain):
            if (total := total + len(settings)) > MAX_PATTERNS:
                raise BadInput(
                    f"One run takes at most {MAX_PATTERNS:,} patterns. Give them in parts."
                )
            file = printable(source.removeprefix(argument).lstrip("/")) if in_folder else name
            for traits in settings:
                try:
                    start = start_of(source, pattern, traits)
                except BadInput as error:
                    complain(error)
                else:
                    members.setdefault(start.board, []).append(_member(start, file))
        for board, found in members.items():
            gathered.setdefault(Collection.on(board, root), []).extend(found)
    return gathered


def _member(start: Start, file: str) -> Member:
    cells, source = start.cells, f"{file}:{start.line}"
    if not start.board.finite and len(cells):
        cells = cells - cells.min(axis=0)
    return Member(printable(start.title or source), source, to_runs(cells))


def store_members(database: Database, gathered: Gathered) -> dict[Family, int]:
    """Returns how many patterns each collection now has."""

    def add(session: Session) -> dict[Family, int]:
        ids = {family: claim_family(session, family) for family in gathered}
        for family, members in gathered.items():
            add_members(session, ids[family], members)
        return {family: count_members(session, ids[family]) for family in gathered}

    with database.lock("soups"):
        return database.write(add)


def tell_of_repeats(members: list[Member]) -> None:
    first = {member.rle: member for member in reversed(members)}
    if repeats := [member for member in members if first[member.rle] is not member]:
        log.info(
            "Not counted again: %s with the cells of an earlier one, as %s has those of %s.",
            counted(len(repeats), "pattern"),
            repeats[0].source,
            first[repeats[0].rle].source,
        )
