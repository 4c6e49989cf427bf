"""Finding the patterns that a user names: in files, folders, standard input or the argument."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache

from wormery.scripts.output.wording import printable
from wormery.search.errors import BadInput, Complain, raise_it
from wormery.search.life.patterns.files.pattern import Pattern
from wormery.search.life.patterns.files.reading import APGCODE, parse_patterns, read_patterns
from wormery.search.life.patterns.names import find_named, suggestion_for
from wormery.search.life.soups.family import MAX_ROOT_LENGTH


def patterns_in(
    arguments: Iterable[str], complain: Complain = raise_it
) -> Iterator[tuple[str, Pattern]]:
    """Each with its source: the argument, or the path of a file in a folder."""
    for argument in arguments:
        for source in _files_under(argument, complain) if is_folder(argument) else [argument]:
            try:
                yield from ((source, pattern) for pattern in _read(source, complain))
            except BadInput as error:
                complain(error)


def name_of_source(source: str) -> str:
    if source == "-":
        return "standard input"
    return "the argument" if is_typed(source) else source


def collection_name(argument: str) -> str:
    """The last part of a path, so that the files may move."""
    if argument == "-" or is_typed(argument):
        return "stdin" if argument == "-" else "typed"
    return printable(os.path.basename(os.path.abspath(argument)))[:MAX_ROOT_LENGTH]


def is_folder(source: str) -> bool:
    return source != "-" and os.path.isdir(source)


def is_typed(source: str) -> bool:
    return _could_be_typed(source) and not os.path.exists(source)


@lru_cache(maxsize=1)
def _could_be_typed(source: str) -> bool:
    is_object = APGCODE.fullmatch(source.strip()) or find_named(source)
    return bool(is_object) or source.rstrip().endswith("!") or "\n" in source


def _files_under(folder: str, complain: Complain) -> list[str]:
    """Sorted, and without hidden files and folders."""

    def unreadable(error: OSError) -> None:
        complain(BadInput(f"Cannot read {error.filename}: {error.strerror}."))

    found = []
    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.join(parent, name) for name in files if not name.startswith(".")]
    # Opening a pipe would wait for ever. A broken link is kept, to be reported.
    found = [path for path in found if os.path.isfile(path) or not os.path.exists(path)]
    if not found:
        complain(BadInput(f"The folder {folder} has no files."))
    return sorted(found)


def _read(source: str, complain: Complain) -> Iterator[Pattern]:
    name = name_of_source(source)
    if is_typed(source):
        yield from parse_patterns(source, name, complain)
        return
    if source == "-" and sys.stdin is None:
        raise BadInput("Cannot read standard input: it is closed.")
    try:
        with open(
            sys.stdin.fileno() if source == "-" else source, "rb", closefd=source != "-"
        ) as file:
            yield from read_patterns(file, name, complain)
    except OSError as error:
        hint = suggestion_for(source) if isinstance(error, FileNotFoundError) else ""
        raise BadInput(f"Cannot read {name}: {error.strerror}.{hint}") from None
