"""What the tests of soups share."""

import csv
from functools import cache
from pathlib import Path

from sqlalchemy import select

from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import SoupTask
from wormery.search.pools.task import Context
from wormery.store.database import open_database
from wormery.store.models import METADATA
from wormery.store.soups.queries import family_ids, read_fates
from wormery.store.soups.saving import save_results

REF = Family("ref-")
TABLES = [table for table in METADATA.tables.values() if "family_id" in table.c]


def reference(name):
    """The rows of a file in tests/data."""
    with open(Path(__file__).parent / "data" / f"{name}.csv", newline="") as file:
        return list(csv.DictReader(file))


@cache
def result(start, stop, keep="all", family=REF):
    return SoupTask(family, range(start, stop), keep == "all", Cpu()).run(Context())


def save(location, *results, family=REF):
    """In one transaction. Returns the coverage."""
    with open_database(location, create=True) as database:
        return database.write(lambda session: save_results(session, family, results))


def contents(location):
    """All that is stored about soups, except ids and timings."""
    found = {}
    with open_database(location) as database, database.read() as session:
        for family, family_id in family_ids(session).items():
            found[family, "fates"] = read_fates(session, family)[0]
            for table in TABLES:
                query = select(table).where(table.c.family_id == family_id)
                found[family, table.name] = sorted(row[1:] for row in session.execute(query))
    return found
