"""The deep engine beside HashWorm's 3x3 engine, on one core.

    python -m tests.benchmarks.deep PEER

PEER is worms3x3 from github.com/lightln2/paterson-worms, built with MAP_LOG_SIZE = 27, at which it
takes 8 GB and not 14. It takes no cap, so it runs until it first reports 10^11 steps or more, and
`wormery run` then goes to exactly the step reported.
Times are CPU seconds of whole processes, with Numba's cache warm.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile

import psutil

from tests.command_line import COMMAND

RULES = ("2014142", "1450224", "1042022", "1042015")


def finish(process):
    """CPU seconds and peak gigabytes."""
    _, _, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def run_peer(peer, rule, goal):
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            [peer, "run", rule], cwd=folder, stdout=subprocess.PIPE, text=True
        )
        for line in process.stdout:
            if reported := re.search(r"steps=([0-9,]+)", line):
                steps = int(reported[1].replace(",", ""))
                if steps >= goal:
                    psutil.Process(process.pid).kill()
                    break
        return steps, *finish(process)


def run_ours(rule, steps):
    command = [*COMMAND, "run", rule, "--max-steps", str(steps), "--memory", "4G", "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    if json.load(process.stdout)["steps"] != steps:
        raise SystemExit(f"The two programs disagree about {rule}.")
    return finish(process)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=os.path.abspath)
    parser.add_argument("--goal", type=float, default=1e11)
    options = parser.parse_args()
    run_ours(RULES[1], 10**10)  # compiles, if need be
    ratios = []
    for rule in RULES:
        steps, peer_seconds, peer_memory = run_peer(options.peer, rule, options.goal)
        seconds, memory = run_ours(rule, steps)
        ratios.append(peer_seconds / seconds)
        print(
            f"{rule} to {steps:,}: {seconds:.1f} s in {memory:.1f} GB, "
            f"HashWorm {peer_seconds:.1f} s in {peer_memory:.1f} GB, ratio {ratios[-1]:.1f}",
            flush=True,
        )
    print(f"geometric mean: {statistics.geometric_mean(ratios):.1f}")
    for rule in ("1252121", "1525115"):
        print("{} to 1e80: {:.1f} s in {:.1f} GB".format(rule, *run_ours(rule, 10**80)))


if __name__ == "__main__":
    main()
