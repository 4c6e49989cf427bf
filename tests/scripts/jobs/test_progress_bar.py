import io
import sys
from types import SimpleNamespace

import pytest

from tests.toy_jobs import Echo, ToyJob
from wormery.scripts.jobs import progress_bar
from wormery.scripts.jobs.job import Progress
from wormery.search.pools.pool import Activity


@pytest.mark.parametrize(
    ("terminal", "quiet", "shown"),
    [(True, False, True), (True, True, False), (False, False, False)],
)
def test_the_bar_shows_a_running_task_on_a_terminal_only(monkeypatch, terminal, quiet, shown):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress_bar, "REFRESH_SECONDS", 0)
    pool = SimpleNamespace(activity=lambda: [Activity(5_000_000, "deep")])
    bar = progress_bar.ProgressBar(ToyJob([Echo(1)]), pool, quiet)
    bar.refresh()
    bar.close()
    text = screen.getvalue()
    assert ("0/1 worms" in text and "5.00M steps" in text) if shown else text == ""


def test_the_bar_of_a_resumed_run_shows_the_whole_share_and_the_time_left(monkeypatch):
    screen, clock = io.StringIO(), SimpleNamespace(monotonic=lambda: now)
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress_bar, "time", clock)
    now = done = 0
    job = SimpleNamespace(
        name="soups", unit="soups", progress=lambda: Progress(done, 500, done, 500)
    )
    bar = progress_bar.ProgressBar(job, SimpleNamespace(activity=list), quiet=False)
    for moment in (60, 0), (70, 50), (120, 100):
        now, done = moment
        bar.refresh()
    last = screen.getvalue().split("\r")[-1]
    bar.close()
    assert "60%" in last and "7 min left" in last
