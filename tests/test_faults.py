"""Whatever is killed, whenever, the next run ends with the results of an undisturbed one.

WORMERY_KILLS=200 gives the long version, and WORMERY_KILL_SEED other moments.
"""

import os
import random
import resource
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from subprocess import TimeoutExpired

import psutil
import pytest

from tests.command_line import PATIENCE, call, exports, is_gone, start, wait_until, wormery
from tests.servers import PASSWORD, dask_cluster
from wormery.scripts.jobs.runner import Runner

KILLS = int(os.environ.get("WORMERY_KILLS", "12"))
SEED = int(os.environ.get("WORMERY_KILL_SEED", "1"))
JOBS = [
    # This branch has splits, deaths, proofs, and two worms deep enough for checkpoints.
    ("search", "--only", "104", "--max-steps", "5e7", "--workers", "2", "--quiet"),
    ("soups", "--count", "10000", "--root", "fault-", "--workers", "2", "--quiet"),
]
EXPERIMENTS = [
    ("soups", "--exhaustive", "--size", "5", "--board", "bounded", "--workers", "2", "--quiet"),
    (
        "soups",
        "--density",
        "0.2:0.6:0.1",
        "--count",
        "2000",
        "--keep",
        "notable",
        "--workers",
        "2",
        "--quiet",
    ),
]
TOTALS = "periods", "populations", "families"


@dataclass
class Undisturbed:
    exports: dict
    seconds: dict  # Of each job, to spread the kills over its whole length.


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return run_undisturbed(JOBS, tmp_path_factory.mktemp("undisturbed"))


@pytest.fixture(scope="module")
def experiments(tmp_path_factory):
    return run_undisturbed(EXPERIMENTS, tmp_path_factory.mktemp("experiments"))


def run_undisturbed(jobs, folder):
    seconds = {}
    for job in jobs:
        wormery(*job, "--db", folder / "compiling.db")
        started = time.monotonic()
        wormery(*job, "--db", folder / "wormery.db")
        seconds[job] = time.monotonic() - started
    return Undisturbed(exports(folder / "wormery.db", *TOTALS), seconds)


def check(location, undisturbed):
    found = exports(location, *TOTALS)
    assert [kind for kind in found if found[kind] != undisturbed.exports[kind]] == []
    if location.endswith(".db"):
        report = call("query", "PRAGMA integrity_check", "--format", "csv", "--db", location)
        assert report.stdout == "integrity_check\nok\n"


def workers_of(parent):
    with suppress(psutil.Error):
        children = psutil.Process(parent.pid).children()
        return [child for child in children if "--multiprocessing-fork" in child.cmdline()]
    return []


def disturb(parent, chance, seconds):
    """Kill workers, and in the end perhaps the parent. Returns the number of kills."""
    kills = 0
    while parent.returncode is None:
        with suppress(TimeoutExpired):
            parent.wait(chance.uniform(0, seconds / 2))
        workers = workers_of(parent)
        if parent.poll() is not None:
            break
        if chance.random() < 0.4:
            chance.choice([os.kill, os.killpg])(parent.pid, signal.SIGKILL)
            kills += parent.wait() == -signal.SIGKILL
            wait_until(lambda orphans=workers: all(is_gone(orphan.pid) for orphan in orphans))
        elif workers:
            with suppress(psutil.NoSuchProcess):
                chance.choice(workers).kill()
                kills += 1
    _, errors = parent.communicate(timeout=PATIENCE)
    unlucky_task = parent.returncode == 1 and "workers died running it" in errors
    assert parent.returncode in (0, -signal.SIGKILL) or unlucky_task, errors
    return kills


@pytest.mark.timeout(900 + 30 * KILLS)
@pytest.mark.parametrize(
    "jobs", ["undisturbed", "experiments"], ids=["usual", "exhaustive and sweep"]
)
def test_kills_at_random_moments_change_nothing(jobs, request):
    undisturbed = request.getfixturevalue(jobs)
    chance, kills, seconds = random.Random(SEED), 0, dict(undisturbed.seconds)
    for database in (f"{number}.db" for number in count()):
        unfinished = list(seconds)
        while unfinished and kills < KILLS:
            job = chance.choice(unfinished)
            parent = start(*job, "--db", database)
            struck = disturb(parent, chance, seconds[job])
            kills += struck
            seconds[job] *= 1.05 if struck else 0.6  # Follows the machine's load.
            if parent.returncode == 0:
                unfinished.remove(job)
        for job in unfinished:
            wormery(*job, "--db", database)
        check(database, undisturbed)
        if kills >= KILLS:
            break


def test_both_jobs_and_a_reader_work_side_by_side_under_cron(undisturbed, location):
    cron = {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "HOME": os.path.expanduser("~")}
    parents = [start(*job, "--db", location, env=cron) for job in JOBS]
    wait_until(lambda: call("status", "--db", location, status=None).returncode == 0)
    while any(parent.poll() is None for parent in parents):
        call("status", "--db", location)
        time.sleep(0.1)
    assert [(*parent.communicate(), parent.returncode) for parent in parents] == [("", "", 0)] * 2
    check(location, undisturbed)


@pytest.mark.parametrize("kilobytes", [40, 600])
def test_a_full_disk_is_a_clear_error_and_harms_nothing(undisturbed, kilobytes):
    """A limit on file size fails writes as a full disk does: in the migration, or in the run."""

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)

    result = wormery(*JOBS[1], preexec_fn=limit_files, status=1)
    assert "disk is full" in result.stderr
    assert len(result.stderr.splitlines()) == 1
    for job in JOBS:
        call(*job)
    check("wormery.db", undisturbed)


def run_with_a_fault(job, fault, *arguments):
    """Strike when the job is about to save its first results."""

    def strike_then_flush(batch):
        patch.undo()
        fault()
        struck.append(True)
        batch._flush()

    struck = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner, "_flush", strike_then_flush)
        call(*job, *arguments)
    assert struck


def test_postgresql_may_restart_in_mid_run(undisturbed, postgres, postgres_url, tmp_path):
    for job in JOBS:
        run_with_a_fault(
            job, lambda: postgres.control("restart"), "--db", postgres_url, "--log-file", "log"
        )
    check(postgres_url, undisturbed)
    call("report", "-o", "site", "--db", postgres_url)
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    records = call("query", "SELECT * FROM runs", "--db", postgres_url).stdout
    assert not any(PASSWORD.encode() in content for content in [*written, records.encode()])


def test_a_dask_worker_may_be_killed_in_mid_run(undisturbed):
    with dask_cluster() as cluster:
        for job, victim in zip(JOBS, ["one", "two"], strict=True):
            run_with_a_fault(job, cluster.processes[victim].kill, "--scheduler", cluster.address)
            cluster.add_workers(f"after-{victim}")
    check("wormery.db", undisturbed)


def test_experiments_run_on_dask_though_a_worker_is_killed(experiments):
    with dask_cluster() as cluster:
        for job, victim in zip(EXPERIMENTS, ["one", "two"], strict=True):
            run_with_a_fault(job, cluster.processes[victim].kill, "--scheduler", cluster.address)
            cluster.add_workers(f"after-{victim}")
        call("soups", "--patterns", "b2o$2o$bo!", "--scheduler", cluster.address, "--db", "mine.db")
    check("wormery.db", experiments)
    assert ",settled,1103,116," in exports("mine.db")["soups"]
