"""Soups a second on one and two workers, beside lifelib's C++ engine.

    python -m tests.benchmarks.soups [PEER] [--rule RULE] [--no-avx512] [--memory]

PEER is lifelib_bench.cpp, compiled for the same rule. It finds no lifespans and stores nothing;
wormery does both, into a new SQLite file. With --no-avx512, compile the peer with -mno-avx512f.
The whole-process rate includes starting up. The steady rate leaves out the time of a tiny run.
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


def peer_rate(peer, count):
    started = time.perf_counter()
    subprocess.run([peer, "ref-", str(count)], check=True, stdout=subprocess.DEVNULL)
    return count / (time.perf_counter() - started)


def speed(options, environment):
    peer = options.peer and max(peer_rate(options.peer, options.count) for _ in range(options.runs))
    if peer:
        print(f"peer, one core: {peer:,.0f} soups a second")
    rates = {}
    for workers in 1, 2:
        tiny, full = (
            min(run(count, workers, options, environment).seconds for _ in range(options.runs))
            for count in (TINY, options.count)
        )
        whole, steady = rates[workers] = options.count / full, options.count / (full - tiny)
        print(
            f"{workers} worker(s): {whole:,.0f} soups a second whole process, {steady:,.0f} steady "
            f"({full:.2f} s, of which {tiny:.2f} s start-up)"
            + (f"; {whole / peer:.2f} and {steady / peer:.2f} times the peer" if peer else "")
        )
    whole, steady = (two / one for one, two in zip(rates[1], rates[2], strict=True))
    print(f"two workers over one: {whole:.2f} whole process, {steady:.2f} steady")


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
