"""The kinds of family, and telling them apart."""

from typing import Any

from wormery.search.errors import BadInput
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.every_pattern import EveryPattern
from wormery.search.life.soups.family import Family

FAMILY_KINDS = {each.kind: each for each in (Family, EveryPattern, Collection)}


def family_of(kind: str = Family.kind, **options: Any) -> Family:
    return FAMILY_KINDS[kind](**options)


def with_size_apart(options: dict[str, Any]) -> dict[str, Any]:
    """A `size` becomes `rows` and `cols`."""
    if "size" not in options:
        return options
    if options.keys() & {"rows", "cols"}:
        raise BadInput("Give --size, or --rows and --cols, not both.")
    rows, cols = options["size"]
    return {"rows": rows, "cols": cols} | {k: v for k, v in options.items() if k != "size"}


def in_family_order(family: Family) -> tuple[Any, ...]:
    return list(FAMILY_KINDS).index(family.kind), *family.stored_labels().values()


def family_with_seed(seed: str, traits: dict[str, Any]) -> Family:
    """One whose soups are made as this seed's is."""
    family = EveryPattern.with_seed(seed, traits.get("rule", Family.rule))
    for name, value in traits.items():
        if family and family.labels()[name] != value:
            raise BadInput(f"The seed {seed} names its size, cells and board: leave out --{name}.")
    return family or Family.of_seed(seed, **traits)
