"""The statistics of a family of soups, as text and as JSON."""

from collections import Counter
from typing import Any

from sqlalchemy.orm import Session

from wormery.scripts.output.tables import table
from wormery.scripts.output.wording import counted, listing_command, percent, replay_command
from wormery.search.life.soups.collection import Collection
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.summary import CensusEntry, SoupSummary
from wormery.search.life.soups.task import Soup
from wormery.store.soups.queries import coverage_of, read_samples, summarise_family

PERCENTILES = (10, 25, 75, 90, 99, 99.9)
LINES = 10  # of each table
RECORD_LINES = 3  # of the soups that die, and of the largest ashes
RECORD_COLUMNS = ("seed", "lifespan", "final_population")


def statistics(session: Session, family: Family) -> dict[str, Any]:
    summary = summarise_family(session, family)
    commonest = summary.census[:LINES]
    rarest = [entry for entry in summary.rarest() if entry not in commonest][:LINES]
    samples = read_samples(session, family, [entry.apgcode for entry in commonest + rarest])
    return {
        **family.labels(),
        "soups": summary.soups,
        "share": summary.share,
        "fates": summary.fates,
        "soups_per_worker_second": summary.soups / summary.seconds if summary.seconds else None,
        "lifespan": {
            "mean": summary.mean,
            "standard_error": summary.standard_error,
            "median": summary.median,
            "percentiles": {str(each): summary.percentile(each) for each in PERCENTILES},
        },
        "longest": _records(family, summary.longest),
        "longest_dying": _records(family, summary.dying),
        "largest_ashes": _records(family, summary.largest),
        "final_population": _populations(summary),
        "periods": None if summary.periods is None else dict(summary.periods),
        "lacks": why_no_ash_figures(session, family) if summary.periods is None else None,
        "objects": summary.objects,
        "kinds": len(summary.census),
        "commonest": [_object(entry, samples) for entry in commonest],
        "rarest": [_object(entry, samples) for entry in rarest],
    }


def why_no_ash_figures(session: Session, family: Family) -> str:
    command = listing_command(family, coverage_of(session, family).reach)
    return f"An older release, which kept no such totals, ran some soups. To add them: {command}"


def _records(family: Family, soups: list[Soup] | None) -> list[dict[str, Any]] | None:
    if soups is None:
        return None
    return [
        {key: getattr(soup, key) for key in RECORD_COLUMNS}
        | {"replay": replay_command(family, soup.seed)}
        for soup in soups[:LINES]
    ]


def _populations(summary: SoupSummary) -> dict[str, Any] | None:
    if not summary.populations:
        return None
    return {
        "mean": summary.mean_population,
        "largest": summary.populations[-1][0],
        "ash_density": summary.ash_density,
        "ash_density_error": summary.ash_density_error,
    }


def _object(entry: CensusEntry, samples: dict[str, list[str]]) -> dict[str, Any]:
    return {**entry._asdict(), "samples": samples[entry.apgcode]}


def describe(family: Family, figures: dict[str, Any]) -> str:
    """The text form of `statistics`."""
    fates = ", ".join(f"{count:,} {fate}" for fate, count in figures["fates"].items())
    heading = f"Soups of {family}\n{figures['soups']:,} soups: {fates}"
    if speed := figures["soups_per_worker_second"]:
        heading += f"\nOver all runs: {rate(speed)} soups a second for each worker"
    if figures["share"] not in (None, 1):
        heading += f"\nThat is {percent(figures['share'])} of them, and no fair sample of the rest."
    parts = [heading, *_lifespans(figures), *_ash(figures), *_objects(figures)]
    seeds = [soup["seed"] for soup in figures["longest"]]
    for seed in (seeds or [entry["samples"][0] for entry in figures["commonest"]])[:1]:
        purpose = "save a pattern" if isinstance(family, Collection) else "replay a seed"
        parts.append(f"To {purpose}: {replay_command(family, seed)}")
    return "\n\n".join(parts)


def rate(per_second: float) -> str:
    return f"{per_second:,.0f}" if per_second >= 100 else f"{per_second:.3g}"


def _lifespans(figures: dict[str, Any]) -> list[str]:
    lifespan = figures["lifespan"]
    if lifespan["mean"] is None:
        return []
    percentiles = ", ".join(f"{p}%: {value:,}" for p, value in lifespan["percentiles"].items())
    mean = _with_error(lifespan["mean"], lifespan["standard_error"], ",.1f")
    return [
        f"Lifespan: mean {mean}, median {lifespan['median']:,}\nPercentiles: {percentiles}",
        *_record_table("longest-lived", figures["longest"]),
    ]


def _ash(figures: dict[str, Any]) -> list[str]:
    if figures["lacks"]:
        lacked = "final populations, periods, the longest-lived that die, and the largest ashes"
        return [f"This family lacks {lacked}.\n{figures['lacks']}"]
    if not (population := figures["final_population"]):
        return []
    lines = [f"Final population: mean {population['mean']:,.1f}, largest {population['largest']:,}"]
    if population["ash_density"] is not None:
        density = _with_error(population["ash_density"], population["ash_density_error"], ".5f")
        lines.append(f"Density of the ash: {density}")
    commonest = sorted(Counter(figures["periods"]).most_common(LINES))
    others = len(figures["periods"]) - len(commonest)
    periods = "; ".join(f"{period or 'over 2^63'}: {count:,}" for period, count in commonest)
    rest = f"; and {counted(others, 'rarer period')}" if others else ""
    lines.append(f"Soups by period: {periods}{rest}")
    return [
        *_record_table("longest-lived that die", figures["longest_dying"][:RECORD_LINES]),
        "\n".join(lines),
        *_record_table("largest ashes", figures["largest_ashes"][:RECORD_LINES]),
    ]


def _record_table(title: str, soups: list[dict[str, Any]]) -> list[str]:
    rows = [[soup[key] for key in RECORD_COLUMNS] for soup in soups]
    return [table([title, "lifespan", "final population"], rows)] if rows else []


def _with_error(value: float, error: float | None, form: str) -> str:
    return f"{value:{form}}" + (f" (standard error {error:{form}})" if error else "")


def _objects(figures: dict[str, Any]) -> list[str]:
    total = figures["objects"]
    if not total:
        return []
    commonest = [
        [entry["apgcode"], entry["name"], entry["count"], f"{entry['count'] / total:7.2%}"]
        for entry in figures["commonest"]
    ]
    rarest = [
        [entry["apgcode"], entry["name"], entry["count"], entry["samples"][0]]
        for entry in figures["rarest"]
    ]
    return [
        f"Objects: {total:,} of {figures['kinds']:,} kinds, {total / figures['soups']:,.2f} a soup",
        table(["commonest", "name", "count", "  share"], commonest),
        *([table(["rarest", "name", "count", "seed"], rarest)] if rarest else []),
    ]
