import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.command_line import call, wormery
from tests.scripts.site.deep import write_deep_database
from tests.scripts.site.example import MARKUP_ROOT, SEARCH_CAP
from wormery.store.database import open_database

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
PATIENCE_MS = 60_000


@pytest.fixture(scope="package")
def report(tmp_path_factory):
    """Every worm to a low cap, and soups at two densities. The database is beside the folder."""
    home = tmp_path_factory.mktemp("report")
    database = ("--db", home / "wormery.db")
    wormery("search", "--max-steps", SEARCH_CAP, *database)
    wormery("search", "--only", "0", *database)  # far enough to be proved
    for density in 0.5, 0.3:
        wormery("soups", "--count", 200, "--root", MARKUP_ROOT, "--density", density, *database)
    wormery("report", "-o", home / "site", *database)
    return home / "site"


@pytest.fixture(scope="package")
def empty_report(tmp_path_factory):
    home = tmp_path_factory.mktemp("empty")
    with open_database(home / "wormery.db", create=True):
        call("report", "-o", home / "site", "--db", home / "wormery.db")
    return home / "site"


@pytest.fixture(scope="package")
def deep_report(tmp_path_factory):
    home = tmp_path_factory.mktemp("deep")
    write_deep_database(home / "wormery.db")
    call("report", "-o", home / "site", "--db", home / "wormery.db")
    return home / "site"


@pytest.fixture(params=["report", "empty_report", "deep_report"])
def any_report(request):
    return request.getfixturevalue(request.param)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def web_server(tmp_path_factory):
    """The address at which the tests' temporary folder is published."""
    handler = partial(QuietHandler, directory=tmp_path_factory.getbasetemp())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="package")
def browser():
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        _do_without("Playwright (pip install playwright)")
    chromium = shutil.which("chromium") or _do_without("chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=QUIET_CHROMIUM, ignore_default_args=["--hide-scrollbars"]
        )


def _do_without(what):
    stop = pytest.fail if os.environ.get("WORMERY_REQUIRE_ALL") == "1" else pytest.skip
    stop(f"The browser tests need {what}.")


@pytest.fixture
def scheme():
    """Pages are opened from disk, unless a test is marked `from_disk_and_served`."""
    return "file"


@pytest.fixture
def page(browser, scheme):
    context = browser.new_context(offline=scheme == "file")
    context.set_default_timeout(PATIENCE_MS)
    yield context.new_page()
    context.close()


@pytest.fixture
def visit(page, scheme, report, tmp_path_factory, request):
    """Open a page of a report. Any error, or request beyond its folder, fails."""
    faults, inside = [], {"blob:", "data:"}
    page.on("pageerror", faults.append)
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(tuple(inside)) or faults.append(sent.url))

    def open_page(name, site=report):
        address = site.as_uri()
        if scheme == "http":
            folder = site.relative_to(tmp_path_factory.getbasetemp())
            address = f"{request.getfixturevalue('web_server')}/{folder}"
        inside.add(f"{address}/")
        page.goto(f"{address}/{name}")
        return page

    yield open_page
    assert faults == []


@pytest.fixture
def expect(browser):
    """Playwright's assertions, which wait for their condition."""
    from playwright.sync_api import expect

    return expect
