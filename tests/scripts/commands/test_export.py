import csv
import io
import json
import shlex
from pathlib import Path

import pytest

from tests.command_line import call, refused
from tests.soups import REF, result, save
from wormery.scripts.output import soup_files
from wormery.search.life.soups.family import Family

FAMILY = "root,symmetry,rows,cols,density,board,rule"


def rows_of(*arguments):
    return list(csv.DictReader(io.StringIO(call("export", *arguments).stdout)))


def fill(location, *families):
    for family in families:
        save(location, result(0, 50, "all", family), family=family)


def test_the_columns_and_first_rows():
    save("wormery.db", result(0, 3))
    family = "ref-,C1,16,16,0.5,plane,B3/S23"
    soups, census, lifespans = (
        call("export", what).stdout.splitlines() for what in ("soups", "census", "lifespans")
    )
    assert (
        soups[0]
        == f"seed,fate,lifespan,final_population,census,initial_population,period,{FAMILY},"
        "limit_met,kind,weight,source,rle"
    )
    assert soups[2] == f"ref-1,settled,66,16,xs4_33:4,124,1,{family},,random,1,,"
    assert census[:2] == [
        f"apgcode,name,count,samples,{FAMILY},kind",
        f"xs4_33,block,11,ref-0 ref-1 ref-2,{family},random",
    ]
    assert lifespans == [
        f"lifespan,count,{FAMILY},kind",
        *(f"{n},1,{family},random" for n in (66, 244, 424)),
    ]


def test_exports_do_not_depend_on_the_database_or_the_order_of_work(postgres_url):
    families = [Family("a-"), Family("B", "D2_+1"), Family("é", density=0.1), REF]
    fill("wormery.db", *families)
    fill(postgres_url, *reversed(families))
    for what in "soups", "census", "lifespans":
        assert call("export", what).stdout == call("export", what, "--db", postgres_url).stdout
    assert [row["seed"] for row in rows_of("soups")[::50]] == ["B0", "a-0", "ref-0", "é0"]


def test_a_root_that_looks_like_a_formula_stays_text():
    fill("wormery.db", Family("=1+"))
    for what in "soups", "census", "lifespans":
        cells = [cell for row in rows_of(what) for cell in row.values()]
        assert "'=1+" in cells
        assert not any(cell.startswith("=") for cell in cells)


def test_options_choose_families_and_soups():
    fill("wormery.db", REF, Family("other-"))
    assert {row["root"] for row in rows_of("census", "--root", "other-")} == {"other-"}
    gliders = rows_of("soups", "--object", "Glider", "--root", "ref-")
    assert [row["seed"] for row in gliders] == [
        row[1] for row in result(0, 50).rows if "xq4_153" in row[7]
    ]
    assert len(rows_of("soups", "--longest", 2)) == 4
    assert "no soups with root 'rf-'" in refused("export", "soups", "--root", "rf-")
    assert "Did you mean 'glider'?" in refused("export", "soups", "--object", "glidder")


@pytest.mark.parametrize("family", [REF, Family("../up/", "C2_2", 5, 8, 0.4, "bounded")])
def test_an_exported_pattern_lives_as_its_soup_did(family):
    fill("wormery.db", family)
    [row] = rows_of("soups", "--longest", 1)
    path = Path(call("export", "soups", "--longest", 1, "--rle", "best").stdout.strip())
    assert list(Path("best").iterdir()) == [path]
    assert family != REF or path.name == f"{row['seed']}.rle"
    assert json.loads(call("life", path, "--json").stdout)["lifespan"] == int(row["lifespan"])


def test_too_many_or_no_patterns_are_refused(monkeypatch):
    fill("wormery.db", REF)
    monkeypatch.setattr(soup_files, "MAX_RLE_FILES", 49)
    assert "more than 49 files" in refused("export", "soups", "--rle", "best")
    assert "No stored soup" in refused("export", "soups", "--rle", "best", "--seed", "ref-50")
    assert not Path("best").exists()


@pytest.mark.parametrize(
    ("options", "answered"),
    [
        ("--longest 100", True),
        ("--longest 150", False),
        ("--longest 5 --object glider", True),
        ("--longest 2 --fate died", True),
        ("--largest 100", True),
        ("--largest 101", False),
        ("--largest 3 --object glider", True),
        ("--min-lifespan 3000", True),
        ("--min-lifespan 300", False),
        ("--min-lifespan 3000 --object block", True),
        ("--fate capped", True),
        ("--fate died", True),
        ("--fate settled", False),
        ("--object RAREST", True),
        ("--object block", False),
        ("--seed ref-0 --seed ref-1999 --seed ref-5000", False),
        ("--seed ref-0 --seed ref-5000", True),
    ],
)
def test_notable_soups_give_the_whole_answer_or_none(options, answered):
    save("all.db", result(0, 2000))
    save("wormery.db", result(0, 2000, "notable"))
    options = options.replace("RAREST", rows_of("census")[-1]["apgcode"])
    whole = call("export", "soups", *options.split(), "--db", "all.db").stdout
    found = call("export", "soups", *options.split(), status=0 if answered else 2)
    assert found.stdout == (whole if answered else "")
    if not answered:
        assert "--keep all" in refused("export", "soups", *options.split(), "--rle", "best")


def test_the_advice_for_notable_soups_fills_in_the_rest():
    family = Family("a b", "C2_1", 8, 8, 0.4, "torus")
    save("wormery.db", result(0, 300, "notable", family), family=family)
    assert "Only the notable soups" in call("export", "soups").stderr
    advice = refused("export", "soups", "--longest", 150).partition(": wormery ")[2]
    call(*shlex.split(advice), "--workers", 1)
    assert len(rows_of("soups", "--longest", 150)) == 150
    assert call("export", "soups").stderr == ""


def test_a_filter_given_twice_is_refused():
    assert "one value" in refused("export", "soups", "--fate", "died", "--fate", "grows")


def test_rules_are_families_apart():
    fill("wormery.db", REF, Family("ref-", rule="23/36"))
    assert {row["rule"] for row in rows_of("lifespans")} == {"B3/S23", "B36/S23"}
    assert {row["rule"] for row in rows_of("census", "--rule", "highlife")} == {"B36/S23"}
    paths = call("export", "soups", "--seed", "ref-0", "--rle", "rle").stdout.split()
    assert ["B36/S23" in Path(path).read_text() for path in paths] == [False, True]
