import pytest

from tests.soups import REF, contents, result, save
from wormery.scripts.jobs.job import Progress
from wormery.scripts.jobs.soups.job import SoupJob
from wormery.scripts.jobs.soups.lane import BATCHES_A_SECOND
from wormery.search.life.soups.tally import Tally
from wormery.search.life.soups.task import SoupResult
from wormery.search.pools.task import Context
from wormery.store.database import open_database


@pytest.fixture
def started():
    with open_database("test.db", create=True) as database:

        def start(count, keep="all"):
            job = SoupJob(database, REF, count and [range(count)], keep)
            job.start()
            return job

        yield start


def finish(job):
    """Returns the numbers that were run."""
    numbers = []
    while task := job.next_task():
        numbers += task.numbers
        job.accept(task, task.run(Context()))
        job.flush(1)
    return numbers


def assert_undisturbed(count):
    save("undisturbed.db", result(0, count))
    assert contents("test.db") == contents("undisturbed.db")


def test_a_skipped_task_leaves_a_hole_that_the_next_run_fills(started):
    job = started(600)
    skipped = job.next_task()
    job.skip(skipped)
    assert finish(job) == list(range(skipped.numbers.stop, 600))
    assert finish(started(600)) == list(skipped.numbers)
    assert finish(started(600)) == finish(started(10)) == []
    assert_undisturbed(600)


@pytest.mark.parametrize("done", [0, 5])
def test_the_rest_of_a_stopped_task_is_offered_again(started, done):
    job = started(300)
    job.accept(job.next_task(), result(0, done))
    assert job.progress() == Progress(done, 300, done)
    assert finish(job) == list(range(done, 300))
    assert_undisturbed(300)


def test_soups_that_another_writer_saved_meanwhile_count_once(started):
    job = started(300)
    save("test.db", result(1, 50))
    finish(job)
    assert_undisturbed(300)


def test_only_a_count_makes_it_list_soups_that_are_counted(started):
    finish(started(300, "notable"))
    endless = started(None)
    assert (endless.next_task().numbers.start, endless.progress().total) == (300, None)
    assert finish(started(600)) == list(range(600))
    assert_undisturbed(600)


def simulate(job, workers, tasks, speed=20_000):
    """The seconds of each task, on workers that run `speed` soups a second."""
    flying, seconds = [job.next_task() for _ in range(workers)], []
    while flying and len(seconds) < tasks:
        task = flying.pop(0)
        seconds.append(len(task.numbers) / speed)
        job.accept(task, SoupResult([task.numbers], Tally(seconds=seconds[-1]), [], task.listed))
        flying += filter(None, [job.next_task()])
    return seconds


def test_batches_shorten_at_the_end_of_a_run(started):
    seconds = simulate(started(200_000), workers=2, tasks=1000)
    assert sum(seconds) == pytest.approx(10)
    assert max(seconds) == pytest.approx(0.5, rel=0.01)
    assert max(seconds[-3:]) < 0.05 and len(seconds) < 50


def test_batches_lengthen_on_many_cores(started):
    seconds = simulate(started(None, "notable"), workers=1000, tasks=6000)
    assert 1000 / seconds[-1] == pytest.approx(BATCHES_A_SECOND, rel=0.01)
