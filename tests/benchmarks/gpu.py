"""Soups a second on a GPU, beside apgsearch's filter; or a check that its results are the CPU's.

    python -m tests.benchmarks.gpu [PEER] [--count N] [--db FILE]
    python -m tests.benchmarks.gpu --compare

PEER is filter_bench.cu, compiled. It keeps one soup in 800, and finds no lifespan and no census.
wormery is timed as a whole process, with `--keep notable`, once its kernels are compiled.
"""

import argparse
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
COMPARED = {
    "10^7 soups": ["--count=1e7", "--keep=notable"],
    "10^5 of each symmetry": ["--count=1e5", *(f"--symmetry={name}" for name in SYMMETRIES[1:])],
    "10^5 in three rules": ["--count=1e5", "--rule=HighLife", "--rule=tlife", "--rule=Day & Night"],
    "10^5 of other sizes": ["--count=1e5", "--size=5x9", "--size=40", "--density=0.3"],
    "the 5x5 box": ["--exhaustive", "--size=5"],
}


def seconds_for(options, device, database):
    started = time.perf_counter()
    root = [] if "--exhaustive" in options else ["--root=ref-"]
    command = [*COMMAND, "soups", *root, *options, "--device", device, "--db", database]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def speed(options, folder):
    for run in "first", "second":
        seconds = seconds_for(["--count=1", "--workers=1"], "cuda", folder / f"{run}.db")
        print(f"one soup, {run} run: {seconds:.1f} s")
    database = options.db or folder / "soups.db"
    seconds = seconds_for([f"--count={options.count}", "--keep=notable"], "cuda", database)
    print(f"wormery: {options.count / seconds:,.0f} soups a second, for {seconds:.0f} s")
    if options.peer:
        printed = subprocess.check_output([options.peer, "ref-", str(PEER_COUNT)], text=True)
        peer = int(printed.split()[-1])
        print(f"peer: {peer:,} soups a second. The ratio is {options.count / seconds / peer:.2f}.")


def compare(folder):
    for number, (name, options) in enumerate(COMPARED.items()):
        databases = {device: folder / f"{number}-{device}.db" for device in ("cuda", "cpu")}
        times = [
            f"{device} {seconds_for(options, device, db):.0f} s" for device, db in databases.items()
        ]
        on_gpu, on_cpu = (
            exports(db, "periods", "populations", "families") for db in databases.values()
        )
        if differing := [kind for kind in on_cpu if on_gpu[kind] != on_cpu[kind]]:
            sys.exit(f"{name}: these exports differ: {', '.join(differing)}")
        print(f"{name}: identical ({', '.join(times)})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", nargs="?", type=os.path.abspath)
    parser.add_argument("--count", type=int, default=10**8)
    parser.add_argument("--db", help="keep the soups in this new database")
    parser.add_argument("--compare", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.compare:
            compare(Path(folder))
        else:
            speed(options, Path(folder))


if __name__ == "__main__":
    main()
