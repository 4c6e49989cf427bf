"""The options that name a family of soups."""

from collections.abc import Sequence
from typing import Any

import click

from wormery.scripts.jobs.patterns.sources import collection_name
from wormery.scripts.options.common import (
    Decorator,
    Parsed,
    bundle,
    choice,
    count_type,
    single_option,
)
from wormery.scripts.options.quantities import parse_densities, parse_density, parse_soup_size
from wormery.search.errors import BadInput
from wormery.search.life.board import KINDS, MAX_BOARD_SIDE
from wormery.search.life.rules.rule import parse_life_rule
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import TRAITS, Family
from wormery.search.life.soups.kinds import with_size_apart
from wormery.search.life.soups.symmetries import SYMMETRIES, parse_symmetry

TRAIT_TYPES: dict[str, click.ParamType] = {
    "root": click.STRING,
    "symmetry": Parsed("symmetry", parse_symmetry),
    "rows": count_type(1, MAX_BOARD_SIDE),
    "cols": count_type(1, MAX_BOARD_SIDE),
    "density": Parsed("density", parse_density),
    "board": choice(KINDS),
    "rule": Parsed("rule", lambda text: parse_life_rule(text).name),
}
_HELP = {
    "root": ("TEXT", "The start of each seed; the soup's number follows."),
    "symmetry": ("NAME", f"One of {', '.join(SYMMETRIES)}. Each i before it inflates."),
    "rows": ("N", "Rows of random cells."),
    "cols": ("N", "Columns of random cells."),
    "size": ("ROWSxCOLS", "Both at once, as 20 or 20x30."),
    "density": ("SHARE", "The share of live cells, as 0.375 or 37.5%."),
    "board": (None, "The infinite plane, a torus, or a rectangle with dead edges."),
    "rule": ("RULE", "Such as B36/S23, 23/36, HighLife or B3/S2-i34q."),
}
OPTION_TYPES = TRAIT_TYPES | {
    "size": Parsed("size", lambda text: parse_soup_size(text, MAX_BOARD_SIDE)),
}
SWEEP_TYPES = OPTION_TYPES | {"density": Parsed("density", parse_densities)}


def family_filter(
    exhaustive: bool = False, patterns: str | None = None, **traits: Any
) -> dict[str, Any]:
    """The labels that stored families must have."""
    if exhaustive and patterns:
        raise BadInput("Give --exhaustive or --patterns, not both.")
    traits = with_size_apart(traits)
    if patterns:
        return {"kind": Collection.kind, "root": collection_name(patterns), **traits}
    return {"kind": EveryPattern.kind, **traits} if exhaustive else traits


def sweep_choices(**given: Sequence[Any]) -> dict[str, Sequence[Any]]:
    """Each option's distinct values, from what the SWEEP_TYPES read."""
    given["density"] = [each for densities in given.get("density", ()) for each in densities]
    return {name: list(dict.fromkeys(values)) for name, values in given.items() if values}


def _option(name: str, default: bool = True, sweeps: bool = False) -> Decorator:
    metavar, text = _HELP[name]
    text += " Or a range, as 0.1:0.9:0.1." if sweeps and name == "density" else ""
    text += f"  [default: {getattr(Family, name)}]" if default and name in TRAIT_TYPES else ""
    flags = ["--density", "--ratio"] if name == "density" else [f"--{name}"]
    if sweeps:
        return click.option(
            *flags, multiple=True, type=SWEEP_TYPES[name], metavar=metavar, help=text
        )
    return single_option(*flags, type=OPTION_TYPES[name], metavar=metavar, help=text)


# Each gives the command a dict of the options that were given.
soup_options = bundle("traits", dict, *map(_option, TRAITS))
filter_options = bundle(
    "traits",
    family_filter,
    click.option("--exhaustive", is_flag=True, help="Only families of every pattern of a size."),
    single_option("--patterns", metavar="PATH", help="Only the collection with this path or name."),
    *(_option(name, default=False) for name in _HELP),
)
sweep_options = bundle(
    "choices",
    lambda root=None, **given: sweep_choices(root=[] if root is None else [root], **given),
    *(_option(name, sweeps=name != "root") for name in _HELP),
)
