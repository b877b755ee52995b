"""One small way to drive all three engines.

Playwright drives only its own builds of Firefox and WebKit, so those go through Selenium.
"""

import os
import subprocess
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import Error as PlaywrightError
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import Keys

from tests.programs import program

PATIENCE_SECONDS = 30
# While a page loads or redraws, a step can fail that will work a moment later.
HICCUPS = (PlaywrightError, WebDriverException)


class PlaywrightTab:
    """A script is the source of a JavaScript function."""

    def __init__(self, page):
        self.page = page
        self.open, self.reload, self.back = page.goto, page.reload, page.go_back

    def run(self, script, *args):
        return self.page.evaluate(f"(args) => ({script})(...args)", list(args))

    def click(self, script, *args):
        """Clicks the element that the script returns, if there is one."""
        handle = self.page.evaluate_handle(f"(args) => ({script})(...args)", list(args))
        if element := handle.as_element():
            element.click(timeout=2000)
        return bool(element)

    def type(self, text):
        self.page.keyboard.type(text)

    def press(self, key):
        self.page.keyboard.press(key)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})


class SeleniumTab:
    def __init__(self, driver):
        self.driver = driver
        self.open, self.reload, self.back = driver.get, driver.refresh, driver.back
        self.resize = driver.set_window_size

    def run(self, script, *args):
        return self.driver.execute_script(f"return ({script})(...arguments)", *args)

    def click(self, script, *args):
        if element := self.run(script, *args):
            element.click()
        return bool(element)

    def type(self, text):
        self.driver.switch_to.active_element.send_keys(text)

    def press(self, key):
        self.type(getattr(Keys, key.upper()))


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    service = webdriver.FirefoxService(program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield SeleniumTab(driver)


@contextmanager
def webkit():
    with _virtual_screen() as display:
        env = os.environ | {"DISPLAY": display, "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield SeleniumTab(driver)


@contextmanager
def _virtual_screen():
    """WebKit has no headless mode. Xvfb picks a free display, and prints its number."""
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def until(condition, aim):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with suppress(*HICCUPS):
            if result := condition():
                return result
        assert time.monotonic() < deadline, f"Could not {aim}"
        time.sleep(0.03)


def sign_in(tab, site, table, member):
    """Past the form, whose password hash is slow by design."""
    tab.open(f"{site.url}/healthz")
    session = table.client(member).cookies["sessionid"].value
    tab.run("(session) => { document.cookie = `sessionid=${session}; path=/`; }", session)


class Phone:
    """The few things that a person does, each of which waits until it is possible."""

    FIND = """(selector, words = "") => [...document.querySelectorAll(selector)]
      .filter((element) => element.getClientRects().length)
      .find((element) => `${element.value ?? ""}${element.innerText}`.includes(words))"""

    def __init__(self, tab):
        self.tab = tab
        tab.resize(500, 900)

    def tap(self, selector, words=""):
        until(lambda: self.tab.click(self.FIND, selector, words), f"tap {selector} {words}")

    def type(self, selector, text):
        self.tap(selector)
        self.tab.type(text)

    def sees(self, words, within="body"):
        until(lambda: self._finds(within, words), f"see {words} in {within}")

    def does_not_see(self, words):
        until(lambda: not self._finds("body", words), f"stop seeing {words}")

    def arrives_at(self, path):
        until(lambda: path in self.tab.run("() => location.href"), f"arrive at {path}")

    def value_of(self, selector):
        return self.tab.run(f"(selector) => ({self.FIND})(selector).value", selector)

    def source(self):
        return self.tab.run("() => document.documentElement.outerHTML")

    def _finds(self, selector, words):
        return self.tab.run(f"(...args) => Boolean(({self.FIND})(...args))", selector, words)
