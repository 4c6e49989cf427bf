import signal
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from tests.soups import REF, contents, result, save
from wormery.scripts.jobs import merge as merging
from wormery.scripts.jobs.soups.job import SoupJob
from wormery.search.errors import BadInput, WormeryError
from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.family import Family
from wormery.store.database import open_database

# What two databases hold, and what one undisturbed database with the soups of both holds.
CASES = {
    "the same": ([(0, 300)], [(0, 300)], [(0, 300)]),
    "one is ahead": ([(0, 260)], [(0, 600)], [(0, 600)]),
    "notable": ([(0, 260, "notable")], [(0, 600, "notable")], [(0, 600, "notable")]),
    "rows on the side behind": (
        [(0, 260)],
        [(0, 600, "notable")],
        [(0, 260), (260, 600, "notable")],
    ),
    "holes": (
        [(0, 260), (300, 555, "notable")],
        [(0, 50, "notable"), (555, 600, "notable")],
        [(0, 260), (300, 600, "notable")],
    ),
}


def merge(location, other):
    with open_database(location, create=True) as database, open_database(other) as source:
        return merging.merge(database, source)[1]


def filled(location, spans):
    save(location, *(result(*span) for span in spans))
    return location


def soups_in(spans):
    return sum(span[1] - span[0] for span in spans)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("way", [1, -1])
def test_overlapping_soups_count_once(location, case, way):
    *sides, both = CASES[case]
    ours, theirs = sides[::way]
    gained = merge(filled(location, ours), filled("other.db", theirs))
    assert gained == soups_in(both) - soups_in(ours)
    assert merge(location, "other.db") == 0
    assert contents(location) == contents(filled("both.db", both))


def test_a_new_family_is_copied(location):
    other = Family("other-", "D2_x")
    save("test.sqlite", result(0, 50, "notable", other), family=other)
    before = contents("test.sqlite")
    assert merge("test.sqlite", filled(location, [(0, 260)])) == 260
    assert contents("test.sqlite") == before | contents(location)


@pytest.mark.parametrize(
    ("theirs", "change", "cause"),
    [
        (
            600,
            "UPDATE soups SET lifespan = 9 WHERE number = 0",
            "ref-0 has lifespan 244 here and 9",
        ),
        (600, "UPDATE census SET count = 1 WHERE apgcode = 'xs4_33'", "object xs4_33"),
        (50, "UPDATE lifespans SET count = 99 WHERE lifespan = 244", "lifespan 244"),
        (260, "UPDATE census SET count = count - 1 WHERE apgcode = 'xp2_7'", "object xp2_7"),
    ],
)
def test_a_contradiction_is_refused_and_nothing_changes(theirs, change, cause):
    before = contents(filled("test.db", [(0, 260)]))
    with open_database(filled("other.db", [(0, theirs)]), create=True) as database:
        database.write(lambda session: session.execute(text(change)))
    with pytest.raises(BadInput, match=cause) as refusal:
        merge("test.db", "other.db")
    assert str(REF) in str(refusal.value)
    assert contents("test.db") == before


def with_holes():
    ours, theirs, _ = CASES["holes"]
    return filled("test.db", ours), filled("other.db", theirs)


def test_soups_are_run_again_on_a_pool_while_others_can_write(monkeypatch):
    def run_batch(job, *arguments, real=merging.run_batch):
        with closing(sqlite3.connect("test.db", timeout=0)) as connection:
            connection.execute("BEGIN IMMEDIATE")
        wanted.append(job.wanted)
        return real(job, *arguments)

    wanted, databases = [], with_holes()
    monkeypatch.setattr(merging, "run_batch", run_batch)
    monkeypatch.setattr(Cpu, "run", None)  # Workers import their own.
    assert merge(*databases) == 45
    assert wanted == [[range(50, 260), range(300, 555)]]


def test_a_stop_while_soups_are_run_again_changes_nothing(monkeypatch):
    databases = with_holes()
    before = contents("test.db")
    monkeypatch.setattr(SoupJob, "accept", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        merge(*databases)
    assert contents("test.db") == before


def test_a_source_that_changed_under_the_merge_undoes_it(monkeypatch):
    def overwritten():
        raise WormeryError("overwritten")

    databases = with_holes()
    before = contents("test.db")
    with open_database(databases[0], create=True) as target, open_database(databases[1]) as source:
        monkeypatch.setattr(source.backend, "check_snapshot", overwritten)
        with pytest.raises(WormeryError, match="overwritten"):
            merging.merge(target, source)
    assert contents("test.db") == before


def test_a_source_that_is_lost_is_named_and_nothing_changes(postgres, monkeypatch):
    def cut_off(session, other, *arguments):
        other.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))

    target, source = filled(postgres.new_database(), [(0, 50)]), postgres.new_database()
    before = contents(target)
    monkeypatch.setattr(merging, "merge_soups", cut_off)
    with pytest.raises(WormeryError) as failure:
        merge(target, filled(source, [(0, 260)]))
    with open_database(source) as database:
        assert f"Cannot use {database.name}:" in str(failure.value)
    assert contents(target) == before
