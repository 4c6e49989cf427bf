"""Step counts that fit neither a double nor 64 bits."""

from tests.scripts.site.deep import DEEP_WORMS, SCALE_RULE, WITH_CHECKPOINTS

DEATHS = {rule: steps for rule, (fate, steps) in DEEP_WORMS.items() if fate == "died"}


def test_the_catalogue_orders_them_exactly(visit, deep_report):
    page = visit("index.html", deep_report)
    shown = page.locator("#gallery b")
    assert shown.all_text_contents()[: len(DEATHS)] == list(DEATHS)
    page.get_by_label("Order").select_option("longest")
    assert shown.all_text_contents() == [SCALE_RULE, *DEEP_WORMS]
    page.get_by_label("Order").select_option("shortest")
    assert shown.all_text_contents() == [*reversed(DEEP_WORMS), SCALE_RULE]


def test_a_page_has_every_digit_and_says_how_much_its_picture_shows(visit, deep_report):
    for rule, (fate, steps) in DEEP_WORMS.items():
        page = visit(f"worms/{rule}.html", deep_report)
        opening = "Dies" if fate == "died" else "Still alive"
        assert page.locator("#fate").inner_text().startswith(f"{opening} after {steps:,} steps.")
        caption = page.locator("figcaption").first.inner_text()
        has_checkpoint = rule in WITH_CHECKPOINTS
        assert (f" {steps:,} steps" in caption) == has_checkpoint
        assert caption.startswith("All" if has_checkpoint and fate == "died" else "The first")
        assert page.locator(".portrait img").first.evaluate("image => image.naturalWidth") > 0


def test_the_lengths_are_exact_and_inside_the_plot(visit, deep_report):
    page = visit("lengths.html", deep_report)
    assert page.locator("td.number").all_text_contents() == [f"{s:,}" for s in DEATHS.values()]
    tops = page.locator("circle").evaluate_all("dots => dots.map(dot => dot.getAttribute('cy'))")
    assert len(tops) == len(DEATHS) and all(0 <= float(top[:-1]) <= 100 for top in tops)
