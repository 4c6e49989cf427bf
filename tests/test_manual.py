"""The manual's examples run, and its links and tables are whole."""

import csv
import inspect
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from importlib import metadata
from pathlib import Path

import pytest

from tests import fan_figure
from tests.catalogues import default_catalogue
from tests.certificates import certificate_of, scale_certificate
from tests.command_line import call
from tests.soups import result, save
from wormery.scripts import api
from wormery.scripts.cli import wormery
from wormery.search.life.patterns.files.formats.plain_rle import cells_of_runs
from wormery.search.worms.proofs import verifier
from wormery.store.database import open_database
from wormery.store.models import METADATA
from wormery.store.runs import records

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), (target, anchor)


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])


@pytest.mark.parametrize("table", METADATA.tables)
def test_every_column_is_documented(table):
    sections = re.split(r"\n#+ ", (ROOT / "docs/database.md").read_text())
    [section] = [section for section in sections if section.startswith(f"{table}\n")]
    columns = METADATA.tables[table].columns.keys()
    assert [name for name in columns if f"`{name}`" not in section] == []


def test_the_example_queries_return_rows():
    shutil.copy(default_catalogue(), "wormery.db")
    save("wormery.db", result(0, 50))
    for sql in example("database.md", "sql").strip().split("\n\n"):
        assert len(call("query", "--", sql).stdout.splitlines()) == 6


def test_the_python_example():
    Path("example.py").write_text(example("python.md", "python"))
    printed = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True).stdout
    promised = re.findall(r"^print.*?(?:  # (.*))?$", example("python.md", "python"), re.MULTILINE)
    for line, comment in zip(printed.splitlines(), promised, strict=True):
        assert comment in ("", line)
    assert Path("worm.png").exists() and Path("ash.png").exists()


@pytest.mark.parametrize(
    ("page", "folder"),
    [("life-method.md", "search/life"), ("architecture.md", ""), ("catalogue.md", "")],
)
def test_the_files_that_a_page_names_exist(page, folder):
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs" / page).read_text())
    named = [name for name in named if "__init__" not in name]
    assert named and [name for name in named if not (ROOT / folder / name).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "docs/unattended.md"])
def test_the_cron_lines_parse_and_set_no_end(page):
    lines = re.findall(r"^0 \* \* \* \* \S+ (.*)", (ROOT / page).read_text(), re.MULTILINE)
    given = {}
    for name, *words in map(str.split, lines):
        given[name] = wormery.get_command(None, name).make_context(name, words).params
    assert (given["search"]["cap"], given["soups"]["count"]) == (10**100, None)


def test_the_citation_has_this_version():
    assert f"\nversion: {metadata.version('wormery')}\n" in (ROOT / "CITATION.cff").read_text()


def test_the_documented_comparisons_of_large_numbers_are_right(location):
    with open_database(location, create=True) as database:
        for number in 5, 10**20, 10**30 + 1, 10**31, 10**30:
            records.record(database, records.begin(database, "worms", {}), done=number)
    block = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/database.md").read_text(), re.DOTALL)[1]
    as_worms = "WITH worms AS (SELECT id AS rule, done AS steps FROM runs)\n"

    def matches(sql):
        found = call("query", as_worms + sql, "--format", "csv", "--db", location).stdout
        return set(map(int, found.split()[1:]))

    rounded, exact = block.split("\n\n")
    assert matches(rounded) - {3} == {4}
    assert matches(rounded if location.startswith("postgresql") else exact) == {3, 4}


def table_rows(page, heading):
    section = (
        (ROOT / "docs" / page).read_text().partition(f"## {heading}\n")[2].partition("\n## ")[0]
    )
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|")]
    return [[cell.replace(",", "").strip("`") for cell in row] for row in rows[2:]]


def test_the_counts_of_the_catalogue_are_those_of_its_file():
    page = (ROOT / "docs/catalogue.md").read_text().replace(",", "")
    with open(ROOT / "docs/catalogue.csv") as file:
        worms = list(csv.DictReader(file))
    for column, noun in ("period", "highways"), ("sides", "spirals"):
        counts = sorted(Counter(int(worm[column]) for worm in worms if worm[column]).items())
        for name, row in zip((column, noun), zip(*counts, strict=True), strict=True):
            assert f"| {name} | {' | '.join(map(str, row))} |" in page
    for name, *_, rules, shapes in table_rows("catalogue.md", "Shapes and symmetries")[:8]:
        found = [worm["shape"] for worm in worms if worm["symmetry"] == name]
        assert (int(rules), int(shapes)) == (len(found), len(set(found)))
    shapes = [worm["shape"] for worm in worms if worm["shape"]]
    assert f"The {len(shapes)} dead worms make {len(set(shapes))} shapes" in page


def test_the_table_of_boxes_is_what_a_run_gives():
    rows = {row[0]: row[1:] for row in table_rows("every-pattern.md", "Boxes on the plane")}
    assert list(rows) == [f"{r}x{c}" for r in range(1, 6) for c in range(r, 7)]
    for size, (*_, longest, champion) in rows.items():
        assert api.settle(champion).lifespan == int(longest)
        assert (cells_of_runs(champion).max(axis=0) < list(map(int, size.split("x")))[::-1]).all()
    quick = [size for size in rows if size not in ("4x6", "5x5", "5x6")]
    for size, found in zip(quick, api.sweep(exhaustive=True, size=quick), strict=True):
        figures = (
            found.fates["died"],
            found.fates["grows"],
            f"{found.mean:.3f}",
            found.percentile(100),
        )
        assert rows[size][:4] == list(map(str, figures))


def test_the_listed_growers_grow_and_add_up_to_the_table():
    with open(ROOT / "docs/growers.csv") as file:
        growers = list(csv.DictReader(file))
    for grower, found in zip(growers, api.settle_all(row["rle"] for row in growers), strict=True):
        assert (found.fate, found.census[grower["engine"]]) == ("grows", 1)
    for size, _, grow, *_ in table_rows("every-pattern.md", "Boxes on the plane"):
        assert sum(int(row["weight"]) for row in growers if row["seed"].startswith(size)) == int(
            grow
        )


def test_the_record_soups_end_as_listed():
    rows = [row for row in table_rows("life.md", "Large samples") if row[1].startswith("ref-")]
    assert len(rows) == 5
    for _, seed, *figures in rows:
        found = api.settle(seed=seed)
        assert [found.lifespan, found.final_population] == list(map(int, figures))


def test_the_example_certificates_are_those_of_the_prover():
    page = (ROOT / "docs/proofs.md").read_text()
    examples = [json.loads(text) for text in re.findall(r"```json\n(.*?)```", page, re.DOTALL)]
    assert examples == [certificate_of("215"), scale_certificate("0")]
    for certificate in examples:
        verifier.verify(certificate)


def test_every_condition_of_the_verifier_is_in_a_table():
    checked = set(re.findall(r'require\(.*?, "(\w+)", ["\']', inspect.getsource(verifier)))
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/proofs.md").read_text(), re.MULTILINE)
    listed = set(re.findall(r"\w+", " ".join(rows)))
    assert listed == checked - {"size"} | {"successor", "predecessor"}


def test_the_picture_of_cells_is_current():
    assert fan_figure.FIGURE.read_text() == fan_figure.figure()
