"""Soups that an older method capped: trying them again, and merging them."""

import logging
from functools import cache
from unittest.mock import patch

import pytest
from sqlalchemy import text

from tests.command_line import call
from tests.scripts.jobs.test_merge import filled, merge
from tests.soups import REF, contents, result, save
from wormery.scripts.jobs.soups.job import SoupJob
from wormery.search.life.results import METHOD
from wormery.search.life.soups.task import Soup, SoupResult, tally_of
from wormery.search.pools.task import Context
from wormery.store.database import open_database
from wormery.store.soups import saving

CAPPED = {0, 1, 7, 130, 255, 299}  # With the first samples of several objects among them.


@cache
def old_result(start, stop, keep="all"):
    rows = [
        Soup(*row[:2], "capped", None, row[4], None, None, "", None)
        if row[0] in CAPPED
        else Soup(*row)
        for row in result(start, stop).rows
    ]
    return SoupResult([range(start, stop)], tally_of(rows), rows, keep == "all")


def old(location, *spans):
    with patch.object(saving, "METHOD", 1):
        save(location, *(old_result(*span) for span in spans))
    return location


def method_of(location):
    with open_database(location) as database, database.read() as session:
        return session.scalar(text("SELECT method FROM families"))


@pytest.mark.parametrize("keep", ["all", "notable"])
def test_a_later_run_corrects_the_totals(location, keep):
    assert contents(old(location, (0, 300, keep)))[REF, "fates"]["capped"] == 6
    shown = call("soups", "--root", "ref-", "--count", 320, "--keep", keep, "--db", location)
    assert "0 capped" in shown.stdout
    assert contents(location) == contents(filled("new.db", [(0, 320, keep)]))
    assert method_of(location) == METHOD


def test_a_stopped_retry_goes_on_later():
    with open_database(old("test.db", (0, 300)), create=True) as database:
        for tasks, method in (4, 1), (2, METHOD):
            job = SoupJob(database, REF, [range(300)], "all")
            job.start()
            for _ in range(tasks):
                task = job.next_task()
                job.accept(task, task.run(Context()))
            job.flush(0)
            assert method_of("test.db") == method
        assert job.next_task() is None
    assert contents("test.db") == contents(filled("new.db", [(0, 300)]))


def test_what_the_present_method_capped_is_not_tried_again():
    save("test.db", old_result(0, 300))
    with open_database("test.db", create=True) as database:
        job = SoupJob(database, REF, [range(300)], "all")
        job.start()
        assert job.next_task() is None


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    ("older", "newer", "both"),
    [
        ([(0, 300)], [(0, 300)], [(0, 300)]),
        ([(0, 600)], [(0, 300, "notable")], [(0, 600)]),
        ([(0, 300)], [(0, 600, "notable")], [(0, 300), (300, 600, "notable")]),
        ([(0, 600, "notable")], [(0, 300, "notable")], [(0, 600, "notable")]),
        ([(0, 300)], [(400, 600)], [(0, 300), (400, 600)]),
    ],
)
def test_a_merge_prefers_a_result(location, older, newer, both, way):
    names = [location, "other.db"][::way]
    old(names[0], *older)
    filled(names[1], newer)
    merge(location, "other.db")
    assert contents(location) == contents(filled("both.db", both))
    assert method_of(location) == METHOD


def test_a_merge_keeps_the_method_of_what_is_still_capped():
    merge(filled("test.db", [(0, 200)]), old("other.db", (0, 300)))
    assert (contents("test.db")[REF, "fates"]["capped"], method_of("test.db")) == (2, 1)


def test_a_rule_that_explodes_is_reported_early_and_each_limit_is_stored(caplog):
    with caplog.at_level(logging.WARNING):
        call("soups", "--rule", "Seeds", "--count", 20, "--workers", 1)
    assert "16 of the first 16 soups are capped" in caplog.text
    assert "try --board torus" in caplog.text
    assert call("export", "soups").stdout.count(",B2/S,activity,") == 20
