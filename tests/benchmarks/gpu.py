"""Soups a second on a GPU, beside apgsearch's filter; or digests of results, to compare devices.

    python -m tests.benchmarks.gpu [PEER] [--count N] [--db FILE]
    python -m tests.benchmarks.gpu --digests {cpu,cuda} [--only NAME ...]

PEER is filter_bench.cu, compiled. It keeps one soup in 800, and finds no lifespan and no census.
wormery is timed as a whole process, with `--keep notable`, once its kernels are compiled.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.command_line import COMMAND, exports
from wormery.search.life.gpu.reach import fits_a_gpu
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.symmetries import IMAGES, STRIPS

PEER_COUNT = 20_000_000
SYMMETRIES = [name for name in (*IMAGES, *STRIPS, "iC1") if fits_a_gpu(Family(symmetry=name))]
SOUPS = "--root=ref-", "--count=1e5"
COMPARED = {
    "many": ["--root=ref-", "--count=1e7", "--keep=notable"],
    "listed": SOUPS,
    "symmetries": [*SOUPS, "--keep=notable", *(f"--symmetry={name}" for name in SYMMETRIES[1:])],
    **{rule: [*SOUPS, f"--rule={rule}"] for rule in ("HighLife", "tlife", "B3678/S34678")},
    "sizes": [*SOUPS, "--size=5x9", "--size=40", "--density=0.3"],
    "exhaustive": ["--exhaustive", "--size=5"],
}


def seconds_for(options, device, database):
    started = time.perf_counter()
    command = [*COMMAND, "soups", *options, "--device", device, "--db", database]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def speed(options, folder):
    soups = "--root=ref-", "--keep=notable"
    for run in "first", "second":
        seconds = seconds_for([*soups, "--count=2e4", "--workers=1"], "cuda", folder / f"{run}.db")
        print(f"20,000 soups, {run} run: {seconds:.1f} s")
    database = options.db or folder / "soups.db"
    seconds = seconds_for([*soups, f"--count={options.count}"], "cuda", database)
    print(f"wormery: {options.count / seconds:,.0f} soups a second, for {seconds:.0f} s")
    if options.peer:
        printed = subprocess.check_output([options.peer, "ref-", str(PEER_COUNT)], text=True)
        peer = int(printed.split()[-1])
        print(f"peer: {peer:,} soups a second. The ratio is {options.count / seconds / peer:.2f}.")


def digest_of(database):
    texts = exports(database, "periods", "populations")
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:16]


def digests(device, names, folder):
    for number, name in enumerate(names):
        database = folder / f"{number}.db"
        print(f"{name}: {seconds_for(COMPARED[name], device, database):.0f} s", file=sys.stderr)
        print(name, digest_of(database), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", nargs="?", type=os.path.abspath)
    parser.add_argument("--count", type=int, default=3 * 10**8)
    parser.add_argument("--db", help="keep the soups in this new database")
    parser.add_argument("--digests", choices=["cpu", "cuda"])
    parser.add_argument("--only", nargs="+", choices=COMPARED, default=COMPARED)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.digests:
            digests(options.digests, options.only, Path(folder))
        else:
            speed(options, Path(folder))


if __name__ == "__main__":
    main()
