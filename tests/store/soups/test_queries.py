import numpy as np
import pytest

from tests.soups import REF, reference, result, save
from wormery.search.life.soups.family import Family
from wormery.store.database import open_database
from wormery.store.soups.progress import FamilyProgress, read_progress
from wormery.store.soups.queries import (
    SoupSelection,
    read_samples,
    read_soups,
    summarise_family,
)

ROWS = reference("soups")
LIFESPANS = [int(row["lifespan"]) for row in ROWS]


@pytest.fixture
def session(location):
    save(location, result(0, 500))
    with open_database(location) as database, database.read() as session:
        yield session


def test_the_summary_agrees_with_the_reference(session):
    summary = summarise_family(session, REF)
    assert summary.soups == 500
    assert summary.mean == pytest.approx(np.mean(LIFESPANS))
    for percent in 0, 10, 50, 99, 99.9, 100:
        assert summary.percentile(percent) == np.percentile(
            LIFESPANS, percent, method="inverted_cdf"
        )
    assert [soup.lifespan for soup in summary.longest] == sorted(LIFESPANS, reverse=True)[:100]
    pairs = [pair.split(":") for row in ROWS for pair in row["census"].split()]
    assert summary.objects == sum(int(count) for _, count in pairs)
    assert ("xs4_33", "block", sum(int(n) for c, n in pairs if c == "xs4_33")) in summary.census
    assert summary.census == sorted(summary.census, key=lambda entry: (-entry.count, entry.apgcode))
    toads = [row["seed"] for row in ROWS if "xp2_7e:" in row["census"]]
    assert read_samples(session, REF, ["xp2_7e"]) == {"xp2_7e": toads[:3]}


def test_soups_can_be_selected(session):
    def seeds(**conditions):
        return [soup.seed for soup in read_soups(session, REF, SoupSelection(**conditions))]

    assert seeds() == [row["seed"] for row in ROWS]
    assert seeds(seeds=("ref-10", "ref-2", "ref-02", "agg-3")) == ["ref-2", "ref-10"]
    assert seeds(apgcode="xp2_7") == [row["seed"] for row in ROWS if "xp2_7:" in row["census"]]
    assert seeds(apgcode="xp2__") == seeds(fate="grows") == []
    assert seeds(min_lifespan=2000) == [r["seed"] for r in ROWS if int(r["lifespan"]) >= 2000]
    assert seeds(longest=3) == [f"ref-{n}" for n in np.argsort(LIFESPANS)[:-4:-1]]


def test_progress_counts_the_holes(location):
    empty, endless = Family("Z"), {"share": None, "worker_seconds_left": None}
    save(location, result(0, 50), result(260, 300, "notable"))
    save(location, family=empty)
    with open_database(location) as database, database.read() as session:
        assert read_progress(session) == [
            FamilyProgress(empty, soups=0, listed=0, missing=0, capped=0, **endless),
            FamilyProgress(REF, soups=90, listed=50, missing=210, capped=0, **endless),
        ]
        summary = summarise_family(session, empty)
    assert (summary.mean, summary.percentile(50), summary.census) == (None, None, [])
