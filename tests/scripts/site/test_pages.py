import csv
import json
from collections import Counter

import pytest

from tests.command_line import call
from tests.scripts.site.example import MARKUP_ROOT
from tests.search.life.twin import parse_pattern
from wormery.search.life.family import Family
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


def test_an_immortal_worm_has_its_proof_and_certificate(visit, report):
    page = visit("worms/0.html")
    assert "a highway with period 1" in page.locator("#proof").inner_text()
    link = page.get_by_text("Download the certificate").get_attribute("href")
    certificate = json.loads((report / "worms" / link).read_text())
    verify(certificate)
    assert certificate["rule"] == "0"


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
    page.get_by_role("link", name="density 0.5").click()
    page.wait_for_url("**/life/*")
    expect(page.locator(".lead")).to_contain_text(MARKUP_ROOT)
    assert page.locator("body script").count() == 0
    bars = page.locator(".chart rect title").all_text_contents()
    assert sum(int(bar.split(": ")[1]) for bar in bars) == 200
    census = {row["apgcode"] for row in exported(report, "census") if row["density"] == "0.5"}
    assert set(page.locator(".census code").all_text_contents()) == census
    assert {"block", "blinker", "glider"} <= set(page.locator(".census b").all_text_contents())
    assert page.locator(".census img").count() == len(census)

    for section in "#longest", "#rarest":
        card = page.locator(f"{section} li").first
        soup = Family(MARKUP_ROOT).cells(card.locator("h3").text_content())
        rle = card.locator("textarea").input_value()
        assert sorted(parse_pattern(rle, "rle").cells.tolist()) == sorted(soup.tolist())
    card.get_by_text("Copy RLE").click()
    expect(card.locator("button")).to_have_text("Copied")


def test_every_kind_of_page_fits_a_phone_and_has_a_dark_mode(visit, report):
    family = next((report / "life").glob("*.html")).relative_to(report)
    names = ["index", "tree", "lengths", "viewer", "life", "worms/0", "worms/1010002"]
    for name in [family, *(f"{name}.html" for name in names)]:
        page = visit(name)
        page.set_viewport_size({"width": 340, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, name
    for scheme, is_dark in ("dark", True), ("light", False):
        page.emulate_media(color_scheme=scheme)
        red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(red) < 128) == is_dark
