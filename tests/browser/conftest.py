"""Real Chromium against the real server, which runs in a thread so that tests can load its dice."""

import os
import shutil
import socket
import threading
import time

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from campaign import live

PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1366, "height": 768}
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Browser tests need Chromium on PATH, for example: apt-get install chromium")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright's event loop would make Django refuse the tests' own queries.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


class Site:
    def __init__(self):
        self.port = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        from rollkeeper.asgi import application

        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(
            application, lifespan="off", log_config=None, timeout_graceful_shutdown=1
        )
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()
        while not self.server.started:
            time.sleep(0.01)

    def stop(self):
        self.server.should_exit = True
        self.thread.join()
        live.deliver_on(None)


@pytest.fixture
def site(transactional_db):
    site = Site()
    site.start()
    yield site
    site.stop()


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
