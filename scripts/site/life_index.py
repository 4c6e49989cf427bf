"""The report's table of the families of soups, and the plots that compare them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wormery.scripts.site.charts import Axis, Chart, Dot
from wormery.scripts.site.life_pages import page_of
from wormery.scripts.site.writer import Site
from wormery.search.life.soups.family import Family
from wormery.search.life.soups.summary import Lifespans


def write_life_index(site: Site, families: Sequence[Lifespans]) -> None:
    means = [_mean(each, 0) for each in families if each.mean is not None]
    site.page(
        "life.html",
        families=[(each, page_of(each.family)) for each in families],
        scale=_lifespan_axis(means) if len(means) > 1 else None,
        by_density=list(_density_charts(families)),
    )


def _density_charts(families: Sequence[Lifespans]) -> Iterator[tuple[str, Chart]]:
    """One for each kind of random soup that was run at several densities, under any roots."""
    kinds: dict[Family, dict[float, Lifespans]] = {}
    for each in sorted(families, key=lambda each: each.soups):  # so that the largest sample stays
        if each.mean is not None and each.family.kind == Family.kind:
            kind = replace(each.family, root="", density=0)
            kinds.setdefault(kind, {})[each.family.density] = each
    for kind in sorted(kinds, key=lambda kind: tuple(kind.traits().values())):
        if len(kinds[kind]) > 1:
            title = f"{kind.symmetry}, {kind.rows}x{kind.cols}, {kind.board}"
            title += "" if kind.rule == Family.rule else f", {kind.rule}"
            yield title, _density_chart(dict(sorted(kinds[kind].items())))


def _density_chart(families: dict[float, Lifespans]) -> Chart:
    means = [_mean(each, density) for density, each in families.items()]
    medians = [
        Dot(density, each.median or 0, f"density {density}: {each.median:,}")
        for density, each in families.items()
    ]
    return Chart(
        Axis.linear("density", 1),
        _lifespan_axis(means + medians),
        lines=[("mean, with a bar of one standard error each way", means), ("median", medians)],
    )


def _mean(totals: Lifespans, density: float) -> Dot:
    mean, error = totals.mean or 0, totals.standard_error or 0
    return Dot(density, mean, f"density {density}: {mean:,.1f} ± {error:,.1f}", error=error)


def _lifespan_axis(dots: Sequence[Dot]) -> Axis:
    return Axis.linear("lifespan, in generations", max(dot.y + dot.error for dot in dots))
