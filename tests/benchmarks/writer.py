"""The most soups a second that the single writer takes, and a database of ten million soups.

    python -m tests.benchmarks.writer [--stored 10000000] [--postgres URL]

Few machines have the cores to saturate the writer, so real results of the length that a large
pool would send are renumbered and replayed. The time counted is the parent's: unpickling,
folding and committing. Replayed soups bring no new objects, which real ones do ever more seldom.
"""

import argparse
import os
import pickle
import secrets
import tempfile
import time
from dataclasses import replace
from itertools import cycle

from tests.benchmarks.processes import measure
from wormery.scripts.jobs import soups
from wormery.scripts.jobs.runner import FLUSH_INTERVAL
from wormery.search.life.running.back_ends import Cpu
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.task import SoupResult, SoupTask
from wormery.search.pools.task import Context
from wormery.store.database import open_database

NOTABLE_SOUPS = 3 * 10**8


def real_results(family, keep, soups, how_many):
    spans = (range(i * soups, (i + 1) * soups) for i in range(how_many))
    return [SoupTask(family, span, keep == "all", Cpu()).run(Context()) for span in spans]


def renumbered(result, family, start):
    [numbers] = result.done
    shift = start - numbers.start
    tally = replace(
        result.tally,
        samples={code: [n + shift for n in each] for code, each in result.tally.samples.items()},
        longest=[(number + shift, lifespan) for number, lifespan in result.tally.longest],
    )
    rows = [(row[0] + shift, family.seed(row[0] + shift), *row[2:]) for row in result.rows]
    return SoupResult([range(start, start + len(numbers))], tally, rows, result.listed)


def replay(location, family, results, total, batches_a_flush):
    """Returns the soups saved for each second of the parent's time."""
    seconds = 0
    with open_database(location, create=True) as database:
        job = soups.SoupJob(database, family, None, "all" if results[0].listed else "notable")
        job.start()
        for index, result in enumerate(cycle(results), 1):
            sent = pickle.dumps(renumbered(result, family, job.done))
            started = time.perf_counter()
            arrived = pickle.loads(sent)
            job.accept(SoupTask(family, *arrived.done, arrived.listed, Cpu()), arrived)
            if index % batches_a_flush == 0 or job.done >= total:
                job.flush(run_id=0)
            seconds += time.perf_counter() - started
            if job.done >= total:
                return job.done / seconds


def report(what, rate, one_core):
    print(f"{what}: {rate:,.0f} soups a second, enough for {rate / one_core:,.0f} cores")


def read_back(location, stored):
    for command in ["status"], ["soups", "--summary"], ["export", "soups"]:
        found = measure(*command, "--db", location)
        memory = f", {found.parent_megabytes:.0f} MB" if command[0] == "export" else ""
        print(f"  {' '.join(command)}, {stored:,} soups: {found.seconds:.2f} s{memory}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stored", type=int, default=10**7)
    parser.add_argument("--postgres", metavar="URL", help="measure the writer here; adds families")
    options = parser.parse_args()

    root = f"{secrets.token_hex(2)}-"
    family, notable_family = Family(root), Family(f"{root}notable-")
    listed = real_results(family, "all", 10_000, 5)
    one_core = 10_000 / min(result.tally.seconds for result in listed)
    print(f"one core: {one_core:,.0f} soups a second")
    notable = real_results(notable_family, "notable", int(one_core * soups.LONGEST_BATCH), 2)
    at_once = round(soups.BATCHES_A_SECOND * FLUSH_INTERVAL)

    with tempfile.TemporaryDirectory() as folder:
        location = options.postgres or os.path.join(folder, "notable.db")
        rate = replay(location, notable_family, notable, NOTABLE_SOUPS, at_once)
        report("--keep notable", rate, one_core)
        if options.postgres:
            report("--keep all", replay(location, family, listed, 10**6, 8), one_core)
            return
        kinds = len(set().union(*(result.tally.census for result in notable)))
        print(f"  {os.path.getsize(location) / 1e6:.2f} MB for {kinds:,} kinds of object")
        for stored in options.stored // 100, options.stored:
            location = os.path.join(folder, f"{stored}.db")
            report("--keep all", replay(location, family, listed, stored, 8), one_core)
            print(f"  {os.path.getsize(location) / stored:.0f} bytes a soup")
            read_back(location, stored)


if __name__ == "__main__":
    main()
