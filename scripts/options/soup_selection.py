"""The options that choose stored soups."""

import click

from wormery.scripts.options.common import Parsed, bundle, choice, count_type, single_option
from wormery.search.life.patterns.names import apgcode_of
from wormery.search.life.results import FATES
from wormery.search.life.soups.family import MAX_SOUPS
from wormery.store.soups.queries import SoupSelection

CONDITION_TYPES: dict[str, click.ParamType] = {
    "fate": choice(FATES),
    "object": Parsed("object", apgcode_of),
    "min_lifespan": count_type(0, MAX_SOUPS),
    "longest": count_type(1, MAX_SOUPS),
    "largest": count_type(1, MAX_SOUPS),
}

soup_selection_options = bundle(
    "selection",
    SoupSelection,
    click.option("--seed", "seeds", multiple=True, help="Only this soup. May be repeated."),
    single_option("--fate", type=CONDITION_TYPES["fate"], help="Only this fate."),
    single_option(
        "--object",
        "apgcode",
        type=CONDITION_TYPES["object"],
        metavar="APGCODE-or-NAME",
        help="Only soups that leave it.",
    ),
    click.option(
        "--min-lifespan",
        type=CONDITION_TYPES["min_lifespan"],
        metavar="N",
        help="Only lifespans from N up.",
    ),
    click.option(
        "--longest",
        type=CONDITION_TYPES["longest"],
        metavar="N",
        help="Only each family's N longest-lived, longest first.",
    ),
    click.option(
        "--largest",
        type=CONDITION_TYPES["largest"],
        metavar="N",
        help="Only each family's N largest final populations, largest first.",
    ),
)
