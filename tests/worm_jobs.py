"""The worm job, driven by hand in this process."""

from wormery.scripts.worm_job import WormJob
from wormery.search.task import Context
from wormery.search.worms.rules import Rule
from wormery.store import runs, worms


def work(database, cap, only, most_tasks=10**6, memory=1 << 28, adjust=lambda task: task):
    job = WormJob(database, cap, memory, [Rule(only)], proofs=False)
    job.start()
    run_id, results = runs.begin(database, "worms", {}), []
    while len(results) < most_tasks and (task := job.next_task()):
        results.append(adjust(task).run(Context()))
        job.accept(task, results[-1])
        job.flush(run_id)
    return results


def stored(database):
    with database.read() as session:
        return worms.read_worms(session)
