"""The viewer's keys work wherever the focus was left."""

import pytest

from tests.scripts.site.browsing import stop_the_clock


@pytest.fixture
def viewer(visit, page):
    stop_the_clock(page)
    return visit("viewer.html")


def view(page):
    return page.evaluate("[stage.x, stage.y, stage.scale]")


@pytest.mark.parametrize(
    "clicked",
    ["footer", "#restart", "#step", "#closer", "#speed", "#fit", "label:has(#hasten)", "summary"],
)
def test_every_key_works_after_a_click(viewer, clicked):
    viewer.locator(clicked).click()
    for key in "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "+", "-":
        before = view(viewer)
        viewer.keyboard.press(key)
        assert view(viewer) != before, key
    for label in "Pause", "Play":
        viewer.keyboard.press(" ")
        assert viewer.locator("#play").inner_text() == label
    steps = int(viewer.locator("#steps").inner_text())
    viewer.keyboard.press(".")
    assert viewer.locator("#steps").inner_text() == str(steps + 1)


def test_a_digit_chooses_only_a_turn_that_is_offered(viewer):
    viewer.keyboard.press("2")
    assert viewer.locator("#rule").input_value() == "104015"
    viewer.locator("#discover").click()
    viewer.clock.run_for(1000)
    for _ in range(2):  # The second time, that edge is eaten.
        viewer.keyboard.press("2")
        viewer.clock.run_for(1000)
    assert viewer.locator("#rule").input_value() == "2"


def test_controls_keep_the_keys_that_they_need(viewer, expect):
    before = view(viewer)
    viewer.locator("#rule").clear()
    viewer.keyboard.type("1 .-+")
    expect(viewer.locator("#rule")).to_have_value("1 .-+")
    viewer.locator("#rule").fill("0")
    viewer.locator("#step").press(" ")
    expect(viewer.locator("#step")).to_be_focused()
    assert viewer.locator("#steps").inner_text() == "1"
    viewer.locator("#speed").press("ArrowLeft")
    assert viewer.locator("#pace").inner_text() == "5 steps a second"
    assert view(viewer) == before
