"""The job driven by hand, with thresholds so low that short worms are checkpointed."""

from dataclasses import replace

import pytest

from tests.command_line import call
from tests.worm_jobs import stored, work
from wormery.search.pools.task import Context
from wormery.search.worms import tasks
from wormery.search.worms.catalogue import Catalogue
from wormery.search.worms.engines import choosing
from wormery.search.worms.tasks import Split
from wormery.store.database import open_database


@pytest.fixture
def database(monkeypatch):
    monkeypatch.setattr(tasks, "FEWEST_STEPS_TO_CHECKPOINT", 10)
    with open_database("test.db", create=True) as opened:
        yield opened


def test_branches_share_the_run_before_their_split_even_across_a_stop(database):
    first = work(database, 10**6, "104051", most_tasks=8)
    split = first[-2].outcome
    assert isinstance(split, Split) and len(split.decisions) == 6
    (second,) = work(database, 10**6, "104051")
    for result in (first[-1], second):
        assert result.steps_run == result.outcome.entry.steps - split.step
    assert [(e.rule, e.steps) for e in stored(database)] == [("1040510", 1545), ("1040512", 569804)]
    assert not list(database.checkpoint_folders()[0].glob("104051-*"))


def test_worms_take_turns_and_end_as_if_undisturbed(database):
    results = work(database, 10**7, "104201", adjust=lambda task: replace(task, seconds=0))
    paused = [r.outcome.entry.rule for r in results if not isinstance(r.outcome, Split)]
    assert paused.index("1042010") < len(paused) - 1 - paused[::-1].index("1042015")
    with open_database("other.db", create=True) as other:
        work(other, 10**7, "104201")
        assert stored(database) == stored(other)


def test_a_worm_that_fills_memory_is_stored_with_that_reason(database, monkeypatch):
    monkeypatch.setattr(choosing, "LEAST_BYTES", 1 << 20)
    work(database, 10**9, "1042015", memory=1 << 20)
    (entry,) = stored(database)
    assert (entry.fate, entry.reason) == ("capped", "memory")
    assert 10**4 < entry.steps < 10**9


@pytest.mark.parametrize("memory", [1 << 20, 1 << 12], ids=["in the run", "on loading"])
def test_a_lack_of_memory_is_an_error_and_status_advises_more(
    database, monkeypatch, caplog, memory
):
    monkeypatch.setattr(choosing, "LEAST_BYTES", 1 << 20)
    work(database, 10**5, "1042015")
    work(database, 10**9, "1042015", memory=memory)
    (entry,) = stored(database)
    assert [(r.levelname, r.message) for r in caplog.records if "--memory" in r.message] == [
        ("ERROR", f"Worm 1042015 needs a larger --memory to go on from step {entry.steps:,}.")
    ]
    said = call("status", "--db", "test.db").stdout
    assert f"Worm 1042015 is alive at step {entry.steps:,}; a larger --memory" in said
    assert "--max-steps" not in said


def test_a_search_says_how_far_a_stopped_worm_got(database):
    work(database, 10**9, "1042015", most_tasks=16, adjust=lambda task: replace(task, seconds=0))
    (entry,) = stored(database)
    work(database, 500, "0")
    said = call("search", "--only", "1042015", "--max-steps", 5, "--db", "test.db").stdout
    assert f"Worm 1042015 is alive at step {entry.steps:,}; another search goes further." in said
    assert "Worm 0 " not in said


def test_gaps_are_the_branches_not_yet_run(database):
    work(database, 100, "200")
    gaps = Catalogue(stored(database)).gaps()
    assert ["".join(str(d.turn) for d in gap) for gap in gaps] == [
        "0",
        "1",
        "201",
        "21",
        "24",
        "25",
    ]


@pytest.mark.parametrize("share, loads", [(1, 0), (0, 4)], ids=["room to rest", "none"])
def test_a_worm_keeps_its_engine_between_turns(database, monkeypatch, share, loads):
    work(database, 10**4, "1042015")
    decoded, decode = [], tasks.decode
    monkeypatch.setattr(tasks, "decode", lambda data: decoded.append(data) or decode(data))
    monkeypatch.setattr(tasks, "RESTING_SHARE", share)
    turns = work(database, 10**9, "1042015", 5, adjust=lambda task: replace(task, seconds=0))
    assert (len(turns), len(decoded)) == (5, 1 + loads)
    with open_database("other.db", create=True) as other:
        work(other, turns[-1].outcome.entry.steps, "1042015")
        assert [replace(e, reason=None) for e in stored(other)] == [
            replace(e, reason=None) for e in stored(database)
        ]


def test_a_turn_that_is_run_twice_does_not_take_the_engine_that_went_on(database):
    work(database, 10**4, "1042015")
    given = []
    turns = work(
        database,
        10**9,
        "1042015",
        2,
        adjust=lambda t: given.append(replace(t, seconds=0)) or given[-1],
    )
    again = given[0].run(Context())
    assert again.snapshot == turns[0].snapshot


def test_status_gives_the_depth_of_a_deep_worm(database):
    work(database, 25 * 10**21, "0")
    said = call("status", "--db", "test.db").stdout
    assert "alive at step 25,000,000,000,000,000,000,000 (2.5e+22)" in said
