"""Real Chromium against the real server."""

import warnings
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import engines
from tests.programs import program

PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1366, "height": 768}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright's event loop would make Django refuse the tests' own queries.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium, site):
    """`browse(table, member)` opens a signed-in page. A script error fails the test."""
    contexts, errors = [], []

    def open_page(table=None, member=None, *, viewport=PHONE, **options):
        context = chromium.new_context(base_url=site.url, viewport=viewport, **options)
        context.set_default_timeout(15_000)
        contexts.append(context)
        if member:
            session = table.client(member).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        if member:
            page.goto(table.campaign.get_absolute_url())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def new_tab(request, site):
    """`new_tab()` opens a browser with cookies of its own, in each engine in turn."""
    warnings.filterwarnings("ignore", "setting remote_server_addr")
    if request.param == "chromium":
        browse = request.getfixturevalue("browse")
        yield lambda: engines.PlaywrightTab(browse())
        return
    with ExitStack() as browsers:
        yield lambda: browsers.enter_context(getattr(engines, request.param)())
