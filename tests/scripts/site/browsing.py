"""What the browser tests share."""

import pytest

DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 375, "height": 560}  # what the browser's own bars leave
PHONE_ON_ITS_SIDE = {"width": 667, "height": 320}

from_disk_and_served = pytest.mark.parametrize("scheme", ["file", "http"])
on_every_screen = pytest.mark.parametrize(
    "screen", [DESKTOP, PHONE, PHONE_ON_ITS_SIDE], ids=lambda screen: screen["width"]
)


def stop_the_clock(page):
    """Call this before `visit`. Time then passes only through `page.clock`."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def play(page, rule):
    """At full speed."""
    page.locator("#speed").press("End")
    page.locator("#rule").fill(rule)
    page.locator("#rule").press("Enter")


def offered(page):
    return page.locator("#choices button:visible")
