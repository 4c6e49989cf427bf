"""The address always says what the page shows."""

import pytest

from tests.scripts.site.browsing import from_disk_and_served, offered, stop_the_clock


def skip_to_the_content(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")


@from_disk_and_served
def test_the_skip_link_keeps_the_search(visit, expect):
    page = visit("index.html#search=101000&order=rule")
    skip_to_the_content(page)
    expect(page.get_by_label("Find a rule")).to_be_focused()
    assert page.url.endswith("#search=101000&order=rule")
    expect(page.locator("#count")).to_have_text("3 worms")


@from_disk_and_served
def test_the_skip_link_keeps_the_worm(visit, expect):
    page = visit("viewer.html#200")
    skip_to_the_content(page)
    expect(page.locator("#rule")).to_be_focused()
    assert page.url.endswith("#200")
    expect(page.locator("#message")).to_have_text("Died after 9 steps.")


def test_the_skip_link_in_a_new_tab_opens_the_usual_viewer(visit, expect):
    page = visit("viewer.html#main")
    assert page.locator("#message").inner_text() == "Paused."
    expect(page.locator("#rule")).to_have_value("104015")


@from_disk_and_served
def test_going_back_restores_the_search(visit, expect):
    page = visit("index.html")
    page.get_by_label("Find a rule").fill("#3")
    page.locator("#gallery a").click()
    page.wait_for_url("**/worms/1010002.html")
    page.go_back()
    expect(page.locator("#gallery b")).to_have_text(["1010002"])


def test_unknown_choices_fall_back_to_the_defaults(visit):
    page = visit("index.html#fate=x&order=y")
    fate, order, *traits = page.locator("option:checked").all_text_contents()
    assert (fate, order, set(traits)) == ("Any", "Latest to die", {"Any"})


@pytest.mark.parametrize("button", ["Play", "Step", "Restart", "Go"])
def test_the_address_follows_a_typed_rule(visit, button):
    page = visit("viewer.html#200")
    page.locator("#rule").fill("{1,0,5,1}")
    page.get_by_role("button", name=button, exact=True).click()
    assert page.url.endswith("#1051")


def test_a_mistyped_rule_does_not_leave_the_last_worm_in_the_address(visit, expect):
    page = visit("viewer.html#200")
    page.locator("#rule").fill("a&b+ 100% #")
    page.reload()
    expect(page.locator("#message")).to_contain_text("“a&b+ 100% #” is not a rule")


def test_the_empty_rule_has_an_address(visit, page, expect):
    stop_the_clock(page)
    visit("viewer.html#200").get_by_text("Discover a worm by hand").click()
    page.reload()
    page.clock.run_for(1000)
    assert page.locator("#rule").input_value() == ""
    expect(offered(page)).to_have_count(5)
