"""A line for each family: the end of a sweep, and `export families`."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from wormery.scripts.output.tables import table
from wormery.scripts.output.wording import percent
from wormery.search.life.results import FATES
from wormery.search.life.soups.summary import Lifespans

FIGURES = ("soups", *FATES, "mean", "standard_error", "median", "longest")


def figures_of(totals: Lifespans) -> tuple[Any, ...]:
    lifespan = totals.mean, totals.standard_error, totals.median, totals.percentile(100)
    return totals.soups, *(totals.fates[fate] for fate in FATES), *lifespan


def family_table(families: Sequence[Lifespans]) -> str:
    """What all the families share is said once, above it."""
    labels = [each.family.labels() for each in families]
    varied = [name for name in labels[0] if len({each[name] for each in labels}) > 1]
    shared = {name: v for name, v in labels[0].items() if name not in varied and v is not None}
    unfinished = any(each.share not in (None, 1) for each in families)
    rows = [
        [
            *(options[name] for name in varied),
            *(Decimal(f"{v:.2f}") if isinstance(v, float) else v for v in figures_of(each)),
            *([percent(each.share or 0)] if unfinished else []),
        ]
        for options, each in zip(labels, families, strict=True)
    ]
    header = [*varied, *(name.replace("_", " ") for name in FIGURES), *["done"] * unfinished]
    heading = ", ".join(f"{name} {value}" for name, value in shared.items())
    return f"Lifespans in {len(families)} families: {heading}\n\n{table(header, rows)}"
