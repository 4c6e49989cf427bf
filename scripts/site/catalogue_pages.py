"""The pages about all the worms: the gallery, the decision tree and the lengths."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from wormery.scripts.output.wording import fate_in_brief
from wormery.scripts.output.worm_facts import SYMMETRY_NAMES, escape_in_brief, shift_of
from wormery.scripts.site.charts import MOST_TICKS, Axis, Chart, Dot
from wormery.scripts.site.writer import Site
from wormery.search.worms.catalogue import Entry, summarise_worms
from wormery.search.worms.rules import Decision

# Each menu's name, and the column that orders it.
MENUS = {name: name for name in ("symmetry", "kind", "sides", "period")} | {"shift": "shift_x"}


class Branch(NamedTuple):
    """It ends in a worm, or forks again."""

    decision: Decision
    worm: Entry | None
    branches: list["Branch"]


def write_catalogue(site: Site, worms: Sequence[Entry]) -> None:
    cards = [(worm, escape_in_brief(worm), _traits(worm)) for worm in worms]
    site.page(
        "index.html", worms=worms, cards=cards, menus=_menus(worms), totals=summarise_worms(worms)
    )
    site.page("tree.html", branches=_branches([worm for worm in worms if worm.decisions], 0))
    dead = sorted((worm for worm in worms if worm.fate == "died"), key=_steps)
    site.page(
        "lengths.html",
        chart=_lengths_chart(dead) if dead else None,
        lengths=[(steps, list(alike)) for steps, alike in groupby(dead, _steps)],
    )


def _traits(worm: Entry) -> dict[str, str]:
    """What the gallery's menus choose by."""
    values = vars(worm) | {"shift": shift_of(worm)}
    return {name: str(values[name]) for name in MENUS if values[name] is not None}


def _menus(worms: Sequence[Entry]) -> dict[str, dict[str, str]]:
    """The label of each value that some worm has, least first, for each menu that has any."""
    menus: dict[str, dict[str, str]] = {}
    for name, order in MENUS.items():
        for worm in sorted((w for w in worms if name in _traits(w)), key=attrgetter(order)):
            value = _traits(worm)[name]
            label = f"{int(value):,}" if value.isdecimal() else SYMMETRY_NAMES.get(value, value)
            menus.setdefault(name, {})[value] = label
    return menus


def _steps(worm: Entry) -> int:
    return worm.steps or 0


def _branches(worms: Sequence[Entry], depth: int) -> list[Branch]:
    """Of worms, in order of rule, that agree on their first `depth` decisions."""
    found = []
    for decision, group in groupby(worms, lambda worm: worm.decisions[depth]):
        below = list(group)
        if len(below[0].decisions) == depth + 1:
            found.append(Branch(decision, below[0], []))
        else:
            found.append(Branch(decision, None, _branches(below, depth + 1)))
    return found


def _lengths_chart(dead: Sequence[Entry]) -> Chart:
    dots = [
        Dot(
            rank,
            _steps(worm),
            f"{worm.rule}: {fate_in_brief(worm.fate, worm.steps)}",
            f"worms/{worm.rule}.html",
        )
        for rank, worm in enumerate(dead, start=1)
    ]
    worms = Axis.linear("worms, from the shortest", max(MOST_TICKS, len(dead)))
    return Chart(worms, Axis.log("steps", _steps(dead[-1])), dots)
