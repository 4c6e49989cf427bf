"""Keeping a kernel's machine code for other processes and later runs.

This replaces Numba's cache, which misses a change in any file but the kernel's own, loads damaged
code, and fails if it cannot write. Each signature has one file, which starts with a checksum:

    <folder>/<digest of the sources and the machine>/<kernel>-<digest of the signature>.nbc
"""

import fcntl
import hashlib
import inspect
import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock

from wormery.search.kernel_folders import kernel_folders
from wormery.search.pools.task import current_context
from wormery.search.version import SEARCH, source_digest

log = logging.getLogger(__name__)

CHECKSUM_BYTES = 32
SETTINGS_THAT_SHAPE_CODE = (
    "OPT",
    "BOUNDSCHECK",
    "LOOP_VECTORIZE",
    "SLP_VECTORIZE",
    "DEBUGINFO_DEFAULT",
)


def keep_compiled(dispatcher: Any) -> None:
    """Make a Numba function use this cache."""
    kernel_cache = KernelCache(dispatcher)
    load_or_compile = dispatcher.compile

    def compile_in_turn(signature: Any) -> Any:
        # Numba's lock comes first, or two threads could each hold the lock that the other needs.
        with global_compiler_lock, kernel_cache.turn_to_compile(signature):
            return load_or_compile(signature)

    dispatcher._cache, dispatcher.compile = kernel_cache, compile_in_turn


class KernelCache(NullCache):
    """Numba's dispatcher calls `load_overload` and, if that gives None, `save_overload`."""

    def __init__(self, dispatcher: Any) -> None:
        self._function = dispatcher.py_func
        self._target = dispatcher.targetctx
        # Read now, while the files are those that were imported.
        self._sources = _digests_of_importable_sources(Path(inspect.getfile(self._function)).parent)

    @contextmanager
    def turn_to_compile(self, signature: Any) -> Iterator[None]:
        """If the code is missing, one process compiles it while the others wait."""
        name = self._name(signature)
        if _read(name):
            yield
            return
        with current_context.get().compiling(), _locked(name):
            if not _read(name):
                _announce_compiling()
            yield

    def load_overload(self, signature: Any, target: Any) -> Any:
        target.refresh()
        if code := _read(self._name(signature)):
            try:
                return CompileResult._rebuild(target, *pickle.loads(code))
            except Exception:
                log.debug("Cannot load %s.", self._function.__name__, exc_info=True)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Addresses that hold only in this process.
            _write(self._name(signature), serialize.dumps(compiled._reduce()))

    def _name(self, signature: Any) -> Path:
        processor = self._target.codegen().magic_tuple()  # Follows NUMBA_CPU_NAME and the like.
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        settings = [getattr(numba.config, name, None) for name in SETTINGS_THAT_SHAPE_CODE]
        kernel = f"{self._function.__module__}.{self._function.__qualname__}"
        folder = _short_digest(self._sources, processor, versions, settings)
        return Path(folder, f"{kernel}-{_short_digest(signature)}.nbc")


@cache
def _digests_of_importable_sources(package: Path) -> list[str]:
    """Imports point scripts -> store -> search, so only a kernel outside search/ can see more."""
    while (package.parent / "__init__.py").exists():
        package = package.parent
    layers = [SEARCH] if package == SEARCH else [SEARCH, SEARCH.with_name("store"), package]
    return [source_digest(layer) for layer in layers]


def _short_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _checksum(name: Path, code: bytes) -> bytes:
    """Covers the name too, so that a whole file in the wrong place does not pass."""
    return hashlib.sha256(bytes(name) + code).digest()


def _read(name: Path) -> bytes | None:
    for folder in kernel_folders(create=False):
        with suppress(OSError):
            content = (folder / name).read_bytes()
            checksum, code = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if checksum == _checksum(name, code):
                return code
    return None


def _write(name: Path, code: bytes) -> None:
    """Into the first folder that takes it. A file cut short fails its checksum, so harms no one."""
    for folder in kernel_folders(create=True):
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(_checksum(name, code) + code)
            return
        except OSError as error:
            log.debug("Cannot keep a compiled kernel in %s: %s", folder, error)


@contextmanager
def _locked(name: Path) -> Iterator[None]:
    """In the first folder that allows it. With none, each process compiles for itself."""
    with ExitStack() as files:
        for folder in kernel_folders(create=True):
            with suppress(OSError):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                lock = files.enter_context((folder / name).with_suffix(".lock").open("a"))
                fcntl.flock(lock, fcntl.LOCK_EX)
                break
        yield


@cache
def _announce_compiling() -> None:
    log.info("Compiling for this processor. This takes some seconds, on first use only.")
