"""Coq proves what is true, and refuses what is not. Its library is built once for all these."""

import copy
import random
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.catalogues import DATA, default_catalogue, published
from tests.certificates import certificate_of, scale_certificate
from tests.command_line import call
from tests.search.worms.proofs.false_certificates import DEAD_ENDS, FALSE, fan, meaningful_numbers
from tests.servers import require
from wormery.search.worms.proofs.formal import building, translation
from wormery.search.worms.proofs.formal.building import NotProved
from wormery.search.worms.proofs.formal.translation import Theorem

PROVED = ["0", "215", "1200412", "12045", "1044001", "1044002", "1505115"]
CAP = 3000  # past every decision but the last of 104202


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The whole tree, in which all but a few of the proved worms are stored as merely alive."""
    require(shutil.which("coqc"), "Coq: apt install coq")
    folder = tmp_path_factory.mktemp("coq")
    database = shutil.copy(default_catalogue(), folder / "worms.db")
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(
            "UPDATE worms SET fate = 'capped', steps = ? "
            f"WHERE fate = 'infinite' AND rule NOT IN ({','.join('?' * len(PROVED))})",
            [CAP, *PROVED],
        )
    printed = call("coq", "--db", database, "--max-steps", CAP, "-o", folder / "out").stdout
    return folder / "out", printed


@pytest.fixture
def check(project):
    """Have Coq check a module of this text, or of these theorems."""

    def checked(source):
        if not isinstance(source, str):
            (source,) = translation.modules(source).values()
        (project[0] / "Trial.v").write_text(source)
        return list(building.build(project[0], [["Trial"]], workers=1))

    return checked


@pytest.fixture
def verdicts(project):
    """What Coq's checker answers for each certificate."""

    def answers(certificates):
        questions = "".join(
            f"Compute check [{'; '.join(each['rule'])}] {translation.as_term(each)}.\n"
            for each in certificates
        )
        (project[0] / "Trial.v").write_text(translation.HEADER.format(modules="") + questions)
        command = ["coqc", *building.LOAD_PATH, "Trial.v"]
        printed = subprocess.check_output(command, cwd=project[0], text=True)
        return [answer == "true" for answer in re.findall(r"= (true|false)\n", printed)]

    return answers


def test_the_catalogue_is_proved_with_the_published_lengths(project):
    folder, printed = project
    deaths = {
        rule: row["steps"]
        for rule, row in published().items()
        if row["steps"] and int(row["steps"]) <= CAP
    }
    assert printed.splitlines()[1:5] == [
        f"Worms that never die: {len(PROVED)}",
        f"Worms that die at their stored steps: {len(deaths)}",
        f"Prefixes alive at step 3,000: {411 - len(deaths) - len(PROVED)}",
        "Every rule that starts with 0, 1 or 2 is one of those worms, or has such a prefix.",
    ]
    stated = (folder / "Catalogue.v").read_text().replace("; ", "")
    assert dict(re.findall(r"DiesAt \[(\d+)\] (\d+)", stated)) == deaths
    assert set(re.findall(r"NeverDies \[(\d+)\]", stated)) == set(PROVED)
    assert "Theorem whole_tree : is_catalogue entries." in stated


def test_scale_certificates_of_several_periods_pass(verdicts):
    straight, *others = map(scale_certificate, ["0", "215", "1015411"])
    bottom, top = straight["layers"]
    longer = [straight | {"period": n, "layers": [bottom, *[top] * 3]} for n in (1, 2, 3)]
    assert verdicts([straight, *others, *longer]) == [True] * 6


def test_the_examples_are_the_reference_paths():
    text = re.sub(r"\s", "", (building.SOURCES / "Examples.v").read_text()).replace(";", ",")
    examples = re.findall(r"\(newborn(\[[\d,]+\])\)=\[(.*?)\]", text)
    assert [": ".join(each) for each in examples] == (DATA / "paths.txt").read_text().splitlines()


def test_every_file_of_the_library_is_built():
    built = [name for row in building.LIBRARY for name in row]
    assert sorted(built) == sorted(source.stem for source in building.SOURCES.glob("*.v"))


def test_the_checkers_are_sound_with_no_axiom(project, check):
    asked = ["Fan.fan_is_sound", "Scale.scale_is_sound", "running_is_sound", "tree_is_sound"]
    check(
        translation.HEADER.format(modules="")
        + "".join(f"Print Assumptions {name}.\n" for name in asked)
    )
    assert (project[0] / "Trial.out").read_text() == "Closed under the global context\n" * 4


def test_a_theorem_that_is_admitted_is_not_proved(check):
    with pytest.raises(NotProved, match="rests on an axiom: lie"):
        check("Theorem lie : 1 = 2. Admitted. Print Assumptions lie.")


def test_false_certificates_are_refused(verdicts):
    # These describe a worm rightly, and have only a needless entry, which Coq need not mind.
    harmless = [("repeat", "window"), ("cell", ""), ("fan", "half turn")]
    false = [make() for why, make in (FALSE | DEAD_ENDS).items() if why not in harmless]
    assert verdicts([fan(), *false]) == [True] + [False] * len(false)


def test_a_certificate_moved_to_another_rule_is_refused(verdicts):
    moved = [
        certificate_of(rule) | {"rule": other}
        for rule in ("215", "12045")
        for other in ("0", "200", "2015", "21", "2150", "1202", "1545")
    ]
    assert verdicts(moved) == [False] * len(moved)


def changed(original):
    """A copy of the certificate for each of its numbers, with that number 1 less."""
    certificate = copy.deepcopy(original)
    for container, key in meaningful_numbers(certificate):
        container[key] -= 1
        yield copy.deepcopy(certificate)
        container[key] += 1


def test_a_changed_number_is_refused(verdicts):
    spirals = random.Random(16).sample(list(changed(certificate_of("1545"))), 40)
    mutants = [*changed(certificate_of("2015")), *spirals, *changed(scale_certificate("0"))]
    assert verdicts(mutants) == [False] * len(mutants)


@pytest.mark.parametrize(
    "theorem",
    [
        Theorem("DiesAt", "200", 8),
        Theorem("DiesAt", "200", 10),
        Theorem("AliveAt", "200", 9),
        Theorem("AliveAt", "20", 9),
        Theorem("NeverDies", "200", certificate=fan()),
    ],
    ids=lambda theorem: theorem.name,
)
def test_a_false_theorem_is_not_proved(check, theorem):
    with pytest.raises(NotProved, match=r"Coq refuses Trial.v: .*true = true"):
        check([theorem])


@pytest.mark.parametrize("entry", ["DiesAt [2; 0; 0] 9", "NeverDies [0]"])
def test_a_catalogue_with_a_worm_left_out_is_not_proved(project, check, entry):
    whole = Path(project[0], "Catalogue.v").read_text()
    lines = [line for line in whole.splitlines() if entry not in line]
    assert len(lines) == whole.count("\n") - 2
    with pytest.raises(NotProved, match="check_tree"):
        check("\n".join(lines))
