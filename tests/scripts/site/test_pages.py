import csv
import json
import shlex
from collections import Counter
from pathlib import Path

import pytest

from tests.command_line import call, wormery
from tests.scripts.site.browsing import from_disk_and_served, stop_the_clock
from tests.scripts.site.deep import SCALE_RULE
from tests.scripts.site.example import MARKUP_ROOT
from tests.search.life.twin import parse_pattern
from wormery.search.life.soups.family import Family
from wormery.search.worms.proofs.verifier import verify


def exported(report, what):
    text = call("export", what, "--db", report.parent / "wormery.db").stdout
    return list(csv.DictReader(text.splitlines()))


@pytest.fixture(scope="module")
def worms(report):
    return exported(report, "worms")


def shown(page):
    return page.locator("#gallery b").all_text_contents()


def test_the_catalogue_sorts_and_filters(visit, worms):
    page = visit("index.html")
    page.get_by_label("Order").select_option("rule")
    assert shown(page) == sorted(worm["rule"] for worm in worms)
    for fate in "infinite", "capped", "died":
        page.get_by_label("Fate").select_option(fate)
        assert shown(page) == sorted(worm["rule"] for worm in worms if worm["fate"] == fate) != []
    lengths = {worm["rule"]: int(worm["steps"]) for worm in worms if worm["fate"] == "died"}
    page.get_by_label("Order").select_option("shortest")
    assert [lengths[rule] for rule in shown(page)] == sorted(lengths.values())
    page.get_by_label("Order").select_option("longest")
    page.reload()
    assert [lengths[rule] for rule in shown(page)] == sorted(lengths.values(), reverse=True)


@pytest.fixture(scope="module")
def escapes(tmp_path_factory):
    home = tmp_path_factory.mktemp("escapes")
    rules = "200", "1051", "215", "2015", "1505115", "1202", "1545"
    call("search", *(f"--only={rule}" for rule in rules), "--db", home / "wormery.db")
    call("report", "-o", home / "site", "--db", home / "wormery.db")
    return home / "site"


def test_the_catalogue_filters_by_escape_and_symmetry(visit, escapes):
    page = visit("index.html#order=rule", escapes)
    for menu, label, rules in [
        ("Symmetry", "D2: two mirrors", ["1051"]),
        ("Kind", "spiral", ["1202", "1545"]),
        ("Sides", "3", ["1545"]),
        ("Period", "5", ["2015", "215"]),
        ("Period", "217,856", ["1505115"]),
        ("Shift", "(-1, -1)", ["2015"]),
    ]:
        page.get_by_label(menu).select_option(label=label)
        assert shown(page) == rules
        page.reload()
        assert shown(page) == rules
        page.get_by_label(menu).select_option("")
    assert shown(visit("index.html#period=5&shift=(1,+0)", escapes)) == ["215"]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("215", "every 5 steps it repeats itself one place further on, in fresh grid"),
        ("1505115", "every 217,856 steps it repeats itself 128 places further on"),
        ("1545", "a spiral with 3 sides. Once it has settled, it works its way round"),
    ],
)
def test_a_proof_is_explained(visit, escapes, rule, words):
    assert words in visit(f"worms/{rule}.html", escapes).locator("#proof").inner_text()


def test_worms_of_one_shape_share_a_card(visit, worms):
    page = visit("index.html#fate=died&grouped=on")
    shapes = Counter(worm["shape"] for worm in worms if worm["fate"] == "died")
    assert len(shown(page)) == len(shapes) < shapes.total()
    assert page.locator(".twins a").count() == shapes.total() - len(shapes)


def test_a_rule_is_found_in_every_notation(visit, worms):
    page = visit("index.html")
    (gardner,) = (worm["gardner"] for worm in worms if worm["rule"] == "1010002")
    search = page.get_by_label("Find a rule")
    for text in [
        "1010002", "{1,0,1,0,0,0,2}", " [1, 0, 1, 0, 0, 0, 2] ", "WORM-1010002", "#003", "#3",
        gardner.upper(), "5050004", "101000211",
    ]:  # fmt: skip
        search.fill(text)
        assert shown(page) == ["1010002"], text
    search.fill("101000")
    assert sorted(shown(page)) == ["1010001", "1010002", "1010005"]
    search.fill("17")
    assert shown(page) == []
    assert "7 is not a turn" in page.locator("#count").inner_text()


def test_a_worm_is_opened_from_the_keyboard_and_watched(visit, expect):
    page = visit("index.html")
    page.get_by_label("Find a rule").fill("200")
    page.keyboard.press("Enter")
    expect(page.locator("#fate")).to_have_text("Dies after 9 steps.")
    expect(page.locator(".decisions b")).to_have_text(["2: hard right", *["0: straight on"] * 2])
    second = page.locator(".situation").nth(1)
    assert second.get_attribute("aria-label") == "Free turns: 0, 1, 4, 5. Taken: 0, straight on."
    assert second.locator(".free").count() == 3
    page.wait_for_function("document.querySelector('.portrait img').naturalWidth > 0")
    page.get_by_text("Watch it eat").click()
    expect(page.locator("#message")).to_have_text("Died after 9 steps.")


@from_disk_and_served
def test_an_immortal_worm_has_its_proof_and_certificate(visit):
    page = visit("worms/0.html")
    assert "It makes a highway with period 1" in page.locator("#proof").inner_text()
    for _ in range(2):
        with page.expect_download() as download:
            page.get_by_text("Download the certificate").click()
        assert download.value.suggested_filename == "0.json"
        certificate = json.loads(download.value.path().read_text())
        verify(certificate)
        assert certificate["rule"] == "0"
    assert page.url.endswith("worms/0.html")


def test_a_scale_certificate_is_saved_whole_and_claims_no_shape(visit, deep_report):
    page = visit(f"worms/{SCALE_RULE}.html", deep_report)
    with page.expect_download() as download:
        page.get_by_text("Download the certificate").click()
    saved = download.value.path().read_bytes()
    assert saved == (deep_report / f"certificates/{SCALE_RULE}.json").read_bytes()
    text = page.locator("main").inner_text()
    assert "By induction on scale" in text
    assert "262,144 times as wide" in text and "does not say what shape" in text
    assert "repeat" not in text


def test_the_tree_spells_each_rule(visit, worms):
    spelled = (
        visit("tree.html")
        .locator(".tree a")
        .evaluate_all(
            """links => links.map(link => {
            let digits = "";
            for (let at = link.closest("li"); at; at = at.parentElement.closest("li")) {
                digits = at.firstElementChild.textContent.trim()[0] + digits;
            }
            return [digits, link.querySelector("code").textContent];
        })"""
        )
    )
    assert spelled == [[rule, rule] for rule in sorted(worm["rule"] for worm in worms)]


def test_the_plot_has_each_death_in_order(visit, worms):
    dots = visit("lengths.html").locator(".chart circle")
    heights = dots.evaluate_all("dots => dots.map(dot => dot.getBoundingClientRect().top)")
    assert len(heights) == sum(worm["fate"] == "died" for worm in worms)
    assert heights == sorted(heights, reverse=True) and heights[0] > heights[-1]


def test_the_life_pages(visit, expect, report):
    page = visit("life.html")
    assert page.locator(".density circle").count() == 4
    assert page.locator(".density .error").count() == page.locator(".mean .error").count() == 2
    page.get_by_role("link", name="density 0.5").click()
    page.wait_for_url("**/life/*")
    expect(page.locator(".lead")).to_contain_text(MARKUP_ROOT)
    assert page.locator("body script").count() == 0
    bars = page.locator(".chart rect title").all_text_contents()
    assert (
        sum(int(bar.split(": ")[1]) for bar in bars) == 2 * 200
    )  # by lifespan, and by final population
    assert page.locator("#largest li").count() == 4 and page.locator("#periods td").count()
    census = {row["apgcode"] for row in exported(report, "census") if row["density"] == "0.5"}
    assert set(page.locator(".census code").all_text_contents()) == census
    assert {"block", "blinker", "glider"} <= set(page.locator(".census b").all_text_contents())
    assert page.locator(".census img").count() == len(census)

    for section in "#longest", "#rarest":
        card = page.locator(f"{section} li").first
        soup = Family(MARKUP_ROOT).cells(card.locator("h3").text_content())
        rle = card.locator("textarea").input_value()
        assert sorted(parse_pattern(rle, "rle").cells.tolist()) == sorted(soup.tolist())


def test_a_copy_button_copies_and_then_resets(visit, page, expect):
    stop_the_clock(page)
    page.context.grant_permissions(["clipboard-read"])
    visit("life.html").get_by_role("link", name="density 0.5").click()
    page.wait_for_url("**/life/*")
    card = page.locator(".soups li").first
    button = card.locator("button")
    for _ in range(2):  # The second click starts the wait again.
        button.click()
        page.clock.run_for(1500)
        expect(button).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == card.locator("textarea").input_value()
    page.clock.run_for(1000)
    expect(button).to_have_text("Copy RLE")


def test_the_command_beside_a_seed_replays_that_soup(visit):
    family = "--symmetry", "D2_+1", "--rows", 6, "--cols", 9, "--density", 0.3, "--board", "torus"
    wormery("soups", "--count", 5, "--root", "-it's  $a ", *family, "--workers", 1)
    call("report", "-o", "site")
    page = visit("life.html", Path("site").resolve())
    page.locator(".families a").click()
    page.wait_for_url("**/life/*")
    for section in "#longest", "#rarest":
        card = page.locator(f"{section} li").first
        command = card.locator(".replay").inner_text()
        call(*shlex.split(command)[1:], "-o", "soup.rle")
        shown_rle = card.locator("textarea").input_value()
        assert shown_rle.replace(f"#C {command}\n", "") == Path("soup.rle").read_text() != shown_rle


def test_there_is_a_dark_mode(visit):
    page = visit("index.html")
    for scheme, is_dark in ("dark", True), ("light", False):
        page.emulate_media(color_scheme=scheme)
        red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(red) < 128) == is_dark


def test_an_empty_database_says_what_to_run_and_has_a_viewer(visit, expect, empty_report):
    for name in "index", "tree", "lengths", "life":
        advice = visit(f"{name}.html", empty_report).locator(".empty code")
        expect(advice).to_have_text("wormery soups" if name == "life" else "wormery search")
    page = visit("viewer.html#{2,0,0}", empty_report)
    expect(page.locator("#message")).to_have_text("Died after 9 steps.")
    expect(page.locator("#entry")).to_be_hidden()
