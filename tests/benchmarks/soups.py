"""Soups a second on one and two cores, beside lifelib's C++ engine.

    python -m tests.benchmarks.soups [PEER] [--rule RULE] [--no-avx512] [--memory]

PEER is lifelib_bench.cpp, compiled for the same rule. It finds no lifespans and stores nothing;
wormery does both, into a new SQLite file. With --no-avx512, compile the peer with -mno-avx512f.
Rates include starting up. Two copies of the peer show what the machine gains from a second core.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from llvmlite import binding

from tests.benchmarks.processes import measure

TINY = 2


def without_avx512():
    features = binding.get_host_cpu_features()
    for name in features:
        features[name] &= not name.startswith(("avx512", "avx10", "evex512"))
    return {**os.environ, "NUMBA_CPU_FEATURES": features.flatten()}


def run(count, workers, given, environment):
    with tempfile.TemporaryDirectory() as folder:
        options = "--count", count, "--workers", workers, "--keep", given.keep, "--quiet"
        options += "--rule", given.rule
        database = Path(folder, "soups.db")
        return measure("soups", "--root=ref-", *options, "--db", database, environment=environment)


def run_peer(peer, count, copies):
    """Each copy takes its share, under a root of its own."""
    started = time.perf_counter()
    commands = [[peer, root, str(count // copies)] for root in ("ref-", "other-")[:copies]]
    for process in [subprocess.Popen(each, stdout=subprocess.DEVNULL) for each in commands]:
        if process.wait():
            raise SystemExit(f"{peer} failed with status {process.returncode}")
    return time.perf_counter() - started


def speed(options, environment):
    """All take turns, so that a slow spell of the machine does not fall on one of them."""
    count, best = options.count, {}
    for turn in range(1, options.runs + 1):
        rates = {}
        for cores in 1, 2:
            if options.peer:
                rates["peer", cores] = count / run_peer(options.peer, count, cores)
            rates["wormery", cores] = count / run(count, cores, options, environment).seconds
        report(f"Turn {turn}", rates)
        best = {key: max(rate, best.get(key, 0)) for key, rate in rates.items()}
    report("Best", best)
    print(f"Start-up: {run(TINY, 1, options, environment).seconds:.2f} s")


def report(title, rates):
    print(f"{title}, in soups a second:")
    for name in sorted({name for name, _ in rates}):
        one, two = rates[name, 1], rates[name, 2]
        print(f"  {name}: {one:,.0f} on one core, {two:,.0f} on two, {two / one:.2f} times as many")
    if ("peer", 1) in rates:
        one, two = (rates["wormery", cores] / rates["peer", cores] for cores in (1, 2))
        print(f"  wormery over the peer: {one:.2f} on one core, {two:.2f} on two")


def memory(options, environment):
    for count in 10**5, 10**6:
        found = run(count, 2, options, environment)
        print(
            f"{count:,} soups: peak memory {found.worker_megabytes:.0f} MB a worker, "
            f"{found.parent_megabytes:.0f} MB the parent"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", nargs="?", type=os.path.abspath)
    parser.add_argument("--count", type=int, default=200_000)
    parser.add_argument("--runs", type=int, default=3, help="the best counts")
    parser.add_argument("--keep", choices=["all", "notable"], default="all")
    parser.add_argument("--rule", default="B3/S23")
    parser.add_argument("--no-avx512", action="store_true")
    parser.add_argument("--memory", action="store_true", help="measure memory instead of speed")
    options = parser.parse_args()
    environment = without_avx512() if options.no_avx512 else None
    run(TINY, 1, options, environment)  # compiles, if need be
    (memory if options.memory else speed)(options, environment)


if __name__ == "__main__":
    main()
