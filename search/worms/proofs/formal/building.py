"""Having Coq check the library in this folder, and theorems that are written beside it."""

import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from wormery.search.errors import BadInput, WormeryError
from wormery.search.worms.proofs.formal import translation
from wormery.search.worms.proofs.formal.translation import CATALOGUE, Theorem

SOURCES = Path(__file__).parent
# The modules in one row need only those in the rows above.
LIBRARY = (
    ("Worm", "Dictionary"),
    ("Steps", "Examples", "Rewriting"),
    ("Runner", "Quadratics", "Sectors"),
    ("Exits",),
    ("Visits", "BottomLayer", "Tree"),
    ("Fan", "Scale"),
    ("Certificate",),
)
LOAD_PATH = ("-Q", ".", "Wormery")
MEMORY_A_PROCESS = 2**30
POLL_SECONDS = 0.02

# How Coq lists a machine integer or an operation on them. No such type states a proposition.
PRIMITIVE = re.compile(r"[\w.]+ : ((int|bool|Set)( -> |$))+")
NO_AXIOM = ("Axioms:", "Closed under the global context")


class NotProved(WormeryError):
    pass


def require_coq() -> None:
    if not shutil.which("coqc"):
        raise BadInput("This needs Coq's compiler, coqc. On Debian: apt install coq")


def write_project(folder: Path, theorems: Sequence[Theorem], whole_tree: bool) -> list[list[str]]:
    """Returns its modules, in rows like those of LIBRARY."""
    for source in SOURCES.glob("*.v"):
        shutil.copyfile(source, folder / source.name)
    worms = translation.modules(theorems)
    for name, text in {**worms, CATALOGUE: translation.catalogue(theorems, whole_tree)}.items():
        (folder / f"{name}.v").write_text(text)
    rows = [*map(list, LIBRARY), list(worms), [CATALOGUE]]
    lines = [" ".join(LOAD_PATH), *(f"{name}.v" for row in rows for name in row)]
    (folder / "_CoqProject").write_text("\n".join(lines) + "\n")
    return rows


def build(
    folder: Path,
    rows: Iterable[Sequence[str]],
    workers: int,
    stopping: Callable[[], bool] = lambda: False,
) -> Iterator[str]:
    """Yield each module once Coq has checked it. Raises NotProved at the first that fails."""
    for row in rows:
        waiting = list(row)
        running: dict[str, subprocess.Popen[bytes]] = {}
        try:
            while waiting or running:
                if stopping():
                    return
                if waiting and len(running) < workers:
                    name = waiting.pop(0)
                    running[name] = _start(folder, name)
                elif ended := [name for name, coq in running.items() if coq.poll() is not None]:
                    _check(folder, ended[0], running.pop(ended[0]).returncode)
                    yield ended[0]
                else:
                    time.sleep(POLL_SECONDS)
        finally:
            for coq in running.values():
                coq.kill()
                coq.wait()


def _start(folder: Path, name: str) -> subprocess.Popen[bytes]:
    command = ["coqc", "-noglob", *LOAD_PATH, f"{name}.v"]
    with open(folder / f"{name}.out", "wb") as out, open(folder / f"{name}.err", "wb") as err:
        return subprocess.Popen(command, cwd=folder, stdout=out, stderr=err)


def _check(folder: Path, name: str, status: int) -> None:
    if status < 0:
        raise NotProved(f"Coq was killed by signal {-status} while it checked {name}.v.")
    if status:
        said = " ".join((folder / f"{name}.err").read_text(errors="replace").split())
        raise NotProved(f"Coq refuses {name}.v: {said[:500]}")
    # Only `Print Assumptions` writes here.
    for line in (folder / f"{name}.out").read_text(errors="replace").splitlines():
        if line not in NO_AXIOM and not PRIMITIVE.fullmatch(line):
            raise NotProved(f"{name}.v rests on an axiom: {line}")
