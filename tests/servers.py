"""Real servers for tests, on loopback."""

import importlib.util
import itertools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.command_line import PATIENCE, wait_until

PASSWORD = "hunter2-secret"
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def require(available, what):
    """Skip a test that lacks something. Under .ci/run, fail it."""
    if not available:
        give_up = pytest.fail if os.environ.get("WORMERY_REQUIRE_ALL") else pytest.skip
        give_up(f"needs {what}")


def require_module(name, extra):
    require(importlib.util.find_spec(name), f'{name}: pip install ".[{extra}]"')


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    """A server on a Unix socket in a temporary folder. It asks for a password."""

    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        self.names = (f"test{number}" for number in itertools.count())
        (folder / "password").write_text(PASSWORD)
        self.as_user = []
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
            shutil.chown(folder, "nobody")
            shutil.chown(folder / "password", "nobody")
        self._run("initdb", "-N", "-U", "wormery", "-A", "md5", "--pwfile=password", "-E", "UTF8")
        with (folder / "data/postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses=''\nunix_socket_directories='{folder}'\nfsync=off\n")

    def _run(self, program, *arguments):
        subprocess.run(
            [*self.as_user, self.programs / program, "-D", self.folder / "data", *arguments],
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "LC_ALL": "C"},
            stdout=subprocess.DEVNULL,
            check=True,
        )

    def control(self, action):
        """start, stop or restart. The last two are as abrupt as a crash."""
        self._run("pg_ctl", action, "-w", "-t", str(PATIENCE), "-m", "immediate", "-l", "log")

    def url(self, name):
        return f"postgresql://wormery:{PASSWORD}@/{name}?host={self.folder}"

    def new_database(self):
        import psycopg

        name = next(self.names)
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextmanager
def postgres_server():
    require_module("psycopg", "postgres")
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    require(found[0], "a PostgreSQL server: apt-get install postgresql")
    with tempfile.TemporaryDirectory(prefix="wormery-pg-") as folder:
        server = Postgres(Path(found[0]).resolve().parent, Path(folder))
        server.control("start")
        try:
            yield server
        finally:
            server.control("stop")


class Cluster:
    """A Dask scheduler and its workers, each a process started as the manual says."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = {}

    def _start(self, name, *arguments):
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK],
                cwd=self.folder,
                env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])},
                stdout=log,
                stderr=log,
            )

    def start_scheduler(self):
        from distributed import Client

        contact = self.folder / "scheduler.json"
        self._start("scheduler", "scheduler", "--port", "0", "--scheduler-file", contact)
        self.client = Client(scheduler_file=str(contact), timeout=PATIENCE, set_as_default=False)
        self.address = self.client.scheduler.address

    def add_workers(self, *names, arguments=()):
        """Return only when the scheduler knows all of them."""
        self.start_workers(*names, arguments=arguments)
        wait_until(lambda: set(names) <= self.worker_names())

    def start_workers(self, *names, arguments=()):
        for name in names:
            self._start(
                name, "worker", self.address, "--name", name, "--nthreads", "1", "--no-nanny",
                "--memory-limit", "0", "--local-directory", self.folder, *arguments,
            )  # fmt: skip

    def worker_names(self):
        return set(self.client.run_on_scheduler(_running_workers))

    def close(self):
        if hasattr(self, "client"):
            with suppress(OSError):
                self.client.close(timeout=1)
        for process in self.processes.values():
            process.kill()
            process.wait()


def _running_workers(dask_scheduler):
    return [worker.name for worker in dask_scheduler.running]


@contextmanager
def dask_cluster(workers=("one", "two")):
    require_module("distributed", "cluster")
    with tempfile.TemporaryDirectory(prefix="wormery-dask-") as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start_scheduler()
            cluster.add_workers(*workers)
            yield cluster
        finally:
            cluster.close()
