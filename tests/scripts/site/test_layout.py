"""Nothing is off the screen, and no control moves under the pointer."""

import math

import pytest

from tests.scripts.site.browsing import PHONE, offered, on_every_screen, stop_the_clock

PLACES = """nodes => nodes.map(node => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x, y, width, height];
})"""
IS_IN_FULL_VIEW = """node => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    return node.scrollHeight <= node.clientHeight &&
        [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]]
            .every(point => document.elementFromPoint(...point) === node);
}"""
# Also finds what is hidden in a box that scrolls sideways.
BEYOND_THE_SIDES = """() => [...document.querySelectorAll("main *")].filter(node => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const main = node.closest("main").getBoundingClientRect();
    return [node, range].map(each => each.getBoundingClientRect())
        .filter(box => box.width)
        .some(({ left, right }) => left < main.left - 1 || right > main.right + 1);
}).filter(node => !node.closest(".unseen")).map(node => node.outerHTML.slice(0, 80))"""
VIEWER_CONTROLS = "#form *, .zoom button, canvas, .controls :is(button, input, summary)"


def places(page, selector):
    return page.locator(selector).evaluate_all(PLACES)


@pytest.fixture
def viewer(visit, page, screen):
    page.set_viewport_size(screen)
    stop_the_clock(page)
    return visit("viewer.html")


def test_every_kind_of_page_fits_a_phone(visit, page, any_report):
    page.set_viewport_size(PHONE)
    names = [
        *any_report.glob("*.html"),
        *any_report.glob("life/*.html"),
        *sorted(any_report.glob("worms/*.html"))[:3],
    ]
    assert len(names) >= 5
    for name in names:
        visit(name.relative_to(any_report), any_report)
        assert page.evaluate(BEYOND_THE_SIDES) == [], name


def test_the_tree_shows_its_rules_on_a_phone(visit, page):
    page.set_viewport_size(PHONE)
    visit("tree.html")
    assert page.locator(".tree code:visible").count() == page.locator(".tree a").count() > 0


@on_every_screen
def test_the_turns_and_the_message_are_in_view(viewer):
    def check():
        viewer.clock.run_for(500)
        assert offered(viewer).count() == 5
        for node in [viewer.locator("#message"), *offered(viewer).all()]:
            assert node.evaluate(IS_IN_FULL_VIEW), node.inner_text()

    viewer.locator("#discover").click()
    check()
    viewer.locator("footer").scroll_into_view_if_needed()
    viewer.locator("#discover").click()
    check()
    for keys in "+++", ["ArrowLeft", "ArrowDown"] * 20, ["ArrowRight", "ArrowUp"] * 40:
        for key in keys:
            viewer.keyboard.press(key)
        check()


@on_every_screen
@pytest.mark.parametrize("text", ["2210", "no rule " * 20])
def test_a_complaint_is_in_view(viewer, text):
    viewer.locator("#rule").fill(text)
    viewer.keyboard.press("Enter")
    viewer.clock.run_for(1000)
    assert viewer.locator("#message.problem").evaluate(IS_IN_FULL_VIEW)


@on_every_screen
def test_the_viewers_controls_stay_where_they_are(viewer):
    before = places(viewer, VIEWER_CONTROLS)
    for text in "", "2210", "no rule " * 20, "200" + "1" * 100, "1042010":
        viewer.locator("#rule").fill(text)
        viewer.keyboard.press("Enter")
        for _ in range(3):
            assert places(viewer, VIEWER_CONTROLS) == before, text
            viewer.clock.fast_forward(500)


@on_every_screen
def test_the_first_click_after_typing_counts(viewer):
    viewer.locator("#rule").fill("2")
    viewer.locator("#discover").click()
    assert viewer.locator("#rule").input_value() == ""


def test_offered_turns_surround_the_head_and_stay_there(visit, page):
    page.set_viewport_size(PHONE)
    stop_the_clock(page)
    visit("viewer.html#10420")
    while not offered(page).count():
        page.clock.run_for(50)
    before = places(page, "#choices button")
    page.clock.run_for(2000)
    assert places(page, "#choices button") == before
    head = page.evaluate("Object.values(headOnScreen(worm, stage))")
    spots = offered(page).evaluate_all("all => all.map(one => [one.offsetLeft, one.offsetTop])")
    distances = [math.dist(head, spot) for spot in spots]
    assert max(distances) - min(distances) < 2


def test_the_catalogues_controls_stay_where_they_are(visit):
    page = visit("index.html")
    controls = "header a, #filters :is(input, select)"
    before = places(page, controls)
    page.get_by_text("Skip to the content").focus()
    assert places(page, controls) == before
    page.get_by_label("Find a rule").fill("17")  # The page no longer needs a scroll bar.
    assert places(page, controls) == before


def test_a_copy_button_keeps_its_size(visit, page, report):
    stop_the_clock(page)
    button = visit(min(report.glob("life/*.html")).relative_to(report)).locator(".copy").first
    button.scroll_into_view_if_needed()
    before = button.bounding_box()
    button.click()
    assert button.inner_text() == "Copied" and button.bounding_box() == before
