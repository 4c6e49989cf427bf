"""The options that name a family of soups."""

import functools
import re
import shlex
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import click

from wormery.scripts.options import Parsed, count_type, single_option
from wormery.search.errors import BadInput
from wormery.search.life.board import KINDS, MAX_BOARD_SIDE
from wormery.search.life.family import SYMMETRIES, Family, check_symmetry

Command = Callable[..., None]

_DENSITY = re.compile(
    r"([-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e-?[0-9]{1,2})?|[0-9]+/[1-9][0-9]*) ?(%?)"
)


def parse_density(text: str) -> float:
    """0.375, 37.5% or 3/8."""
    match = _DENSITY.fullmatch(text.strip().lower()) if len(text) < 100 else None
    if not match:
        raise BadInput(f"{text[:40]!r} is not a density, such as 0.375 or 37.5%.")
    density = Fraction(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if not 0 <= density <= 1:
        raise BadInput(f"a density is from 0 to 1, or from 0% to 100%, not {text}.")
    return float(density)


_SIDE = count_type(1, MAX_BOARD_SIDE)
_OPTIONS: dict[str, tuple[list[str], Any, str, str]] = {
    "root": ([], str, "TEXT", "The start of each seed; the soup's number follows."),
    "symmetry": (
        [],
        Parsed("symmetry", lambda text: check_symmetry(text.strip().capitalize())),
        "NAME",
        f"One of {', '.join(SYMMETRIES)}.",
    ),
    "rows": ([], _SIDE, "N", "Rows of random cells."),
    "cols": ([], _SIDE, "N", "Columns of random cells."),
    "density": (
        ["--ratio"],
        Parsed("density", parse_density),
        "SHARE",
        "The share of live cells, as 0.375 or 37.5%.",
    ),
    "board": (
        [],
        click.Choice(KINDS, case_sensitive=False),
        f"[{'|'.join(KINDS)}]",
        "The infinite plane, a torus, or a rectangle with dead edges.",
    ),
}


def family_options(show_defaults: bool = True, root: bool = True) -> Callable[[Command], Command]:
    """Add the options. The command receives those that were given as `traits`, a dict."""
    names = [name for name in _OPTIONS if root or name != "root"]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_traits(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in names}
            traits = {name: value for name, value in given.items() if value is not None}
            command(traits=traits, **arguments)

        for name in reversed(names):
            aliases, kind, metavar, text = _OPTIONS[name]
            text += f"  [default: {getattr(Family, name)}]" if show_defaults else ""
            single_option(f"--{name}", *aliases, name, type=kind, metavar=metavar, help=text)(
                with_traits
            )
        return with_traits

    return decorate


def options_for(family: Family) -> list[str]:
    """The options, besides --root, in which the family differs from the default one."""
    unusual = [(name, v) for name, v in family.traits().items() if v != getattr(Family, name)]
    return [word for name, value in unusual for word in (f"--{name}", str(value))]


def replay_command(family: Family, seed: str) -> str:
    return shlex.join(["wormery", "life", "--seed", seed, *options_for(family)])


def matching(families: Iterable[Family], traits: dict[str, Any]) -> list[Family]:
    """The families that have every trait given. It is an error if that rules them all out."""
    found = [family for family in families if traits.items() <= vars(family).items()]
    if traits and not found:
        wanted = ", ".join(f"{name} {value!r}" for name, value in traits.items())
        raise BadInput(f"The database has no soups with {wanted}. `wormery status` lists them.")
    return found
