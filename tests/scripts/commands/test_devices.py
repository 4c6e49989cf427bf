"""`soups --device`."""

import os
import random
import signal

import pytest

from tests.command_line import PATIENCE, call, exports, refused, start, wait_until, wormery
from tests.search.life.gpu.cards import needs_gpu, why_no_gpu
from tests.servers import dask_cluster
from tests.soups import REF, contents, result, save
from wormery.scripts import api
from wormery.scripts.jobs.batch_options import BatchOptions
from wormery.scripts.jobs.soups import devices
from wormery.search import extras
from wormery.search.life.running.back_ends import Gpu
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family

NO_CARD = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
SOUPS = "soups", "--root", "ref-", "--keep", "notable"


def test_a_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(extras.importlib.util, "find_spec", lambda _: None)
    assert 'pip install ".[cuda]"' in refused("soups", "--device", "CUDA")
    assert not list(tmp_path.iterdir())


def test_a_missing_card_or_driver_is_named_only_if_one_was_asked_for():
    pytest.importorskip("numba_cuda")
    refusal = wormery("soups", "--device", "cuda", status=2, env=NO_CARD).stderr
    assert "driver is not installed" in refusal or "no CUDA-capable device" in refusal
    run = start(*SOUPS, "--workers", 1, "--time-limit", "1h", env=NO_CARD)
    wait_until(lambda: "ref-" in call("soups", "--summary", status=None).stdout)
    run.terminate()
    assert "GPU" not in run.communicate(timeout=PATIENCE)[1]


@pytest.mark.parametrize(
    ("device", "family", "count", "time_limit", "uses_it"),
    [
        ("auto", REF, None, None, True),
        ("auto", REF, 10**6, 60, True),
        ("auto", REF, 1000, None, False),
        ("auto", REF, None, 2, False),
        ("auto", EveryPattern(rows=5, cols=5), None, None, False),
        ("cuda", EveryPattern(rows=5, cols=5), None, None, True),
        ("cuda", REF, 1, None, True),
        ("cuda", Family(board="torus"), None, None, False),
        ("cuda", Family(symmetry="1x256"), None, None, False),
        ("cpu", REF, None, None, False),
    ],
)
def test_which_runs_use_a_gpu(device, family, count, time_limit, uses_it, monkeypatch):
    monkeypatch.setattr(devices, "_has_gpu", lambda: True)
    chosen = devices.choose_back_ends(device, [family], count, BatchOptions(4, time_limit))
    assert isinstance(chosen[family], Gpu) == uses_it


def test_dask_workers_use_a_gpu_if_they_have_one_and_their_cpu_if_not():
    with dask_cluster() as cluster:
        shown = call(*SOUPS, "--count", 3000, "--device", "cuda", "--scheduler", cluster.address)
    assert ("its CPU" if why_no_gpu() else "Using GPU") in shown.stderr
    save("alone.db", result(0, 3000, "notable"))
    assert contents("wormery.db") == contents("alone.db")


@needs_gpu
def test_a_family_moves_between_devices_and_merges():
    for count, device in (20_000, "cuda"), (25_000, "cpu"), (60_000, "cuda"):
        shown = wormery(*SOUPS, "--count", count, "--device", device, "--workers", 2)
        assert ("Using GPU" in shown.stderr) == (device == "cuda")
    api.soups("cpu.db", 60_000, root="ref-", keep="notable", device="cpu")
    assert exports("wormery.db") == exports("cpu.db")
    assert "0 soups new" in call("merge", "cpu.db").stdout


@needs_gpu
def test_a_run_that_is_killed_or_stopped_ten_times_loses_nothing():
    def done():
        return sum(row["soups"] for row in api.table("families"))

    chance, command = random.Random(1), (*SOUPS, "--device", "cuda", "--workers", 3, "--quiet")
    wormery(*command, "--count", 1)
    for kill in range(10):
        before, run = done(), start(*command)
        wanted = before + chance.randrange(30_000)
        wait_until(lambda wanted=wanted: done() > wanted)
        run.send_signal(signal.SIGTERM if kill % 5 == 4 else signal.SIGKILL)
        run.communicate(timeout=PATIENCE)
        assert run.returncode == (143 if kill % 5 == 4 else -signal.SIGKILL)
    count = call("query", "SELECT max(stop) FROM soup_ranges", "--format", "csv").stdout.split()[1]
    wormery(*command, "--count", count)
    wormery(*SOUPS, "--count", count, "--device", "cpu", "--db", "cpu.db")
    assert exports("wormery.db") == exports("cpu.db")
