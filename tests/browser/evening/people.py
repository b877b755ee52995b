"""Someone at a screen, who finds controls by their words and types key by key."""

import time
from contextlib import contextmanager
from pathlib import Path

from tests.browser.acts import DOUBLE_TAP_MS
from tests.browser.engines import until

IN_EACH_PAGE = Path(__file__).with_name("page.js").read_text()
FIND = "(...where) => evening.find(...where)"
# Longer than any field waits for more keys before it asks the server.
PAUSE_SECONDS = 0.2


class Person:
    """A control's `name` is a regular expression. `within` and `beside` are as in page.js."""

    def __init__(self, tab, chance):
        self.tab, self.chance, self.acted_at = tab, chance, 0

    def open(self, url):
        self.tab.open(url)
        self.watch()

    def watch(self):
        """After a load that was asked for."""
        self.tab.run(f"(seed) => {{ ({IN_EACH_PAGE})(seed); }}", self.chance.randrange(1, 2**31))

    def expect_no_mishap(self):
        errors = self.tab.run(
            "() => window.evening?.errors ?? ['A page load that nobody asked for']"
        )
        assert not errors, errors

    def sees(self, words):
        script = "(words) => document.body.innerText.includes(words)"
        until(lambda: self.tab.run(script, words), f"see “{words}”")

    def can_tap(self, name, within="main", beside=""):
        return self.tab.run(f"(...where) => Boolean(({FIND})(...where))", name, within, beside)

    def tap(self, name, within="main", beside=""):
        until(lambda: self.tab.click(FIND, name, within, beside), f"tap “{name}” in {within}")

    def choose(self, name, words, within="main"):
        script = "(...args) => evening.choose(...args)"
        until(lambda: self.tab.run(script, words, name, within, ""), f"choose “{words}”")

    def write(self, name, text, within="main", beside=""):
        """Types over whatever the field holds, and now and then stops to think."""
        self.tap(name, within, beside)
        self.tab.run("() => document.activeElement.select()")
        stops = sorted(self.chance.sample(range(1, len(text)), min(2, len(text) // 4)))
        for start, stop in zip([0, *stops], [*stops, None], strict=True):
            self.tab.type(text[start:stop])
            if stop:
                self.pause()

    def pause(self):
        """Sometimes for long enough to read the reply, and sometimes not."""
        time.sleep(PAUSE_SECONDS)
        if self.chance.random() < 0.5:
            self.wait_for_replies()

    def wait_for_replies(self):
        until(lambda: self.tab.run("() => evening.isQuiet()"), "get every reply")

    @contextmanager
    def acting(self):
        """The block sends one act. It ends once the reply has been drawn."""
        time.sleep(max(0, self.acted_at + DOUBLE_TAP_MS / 1000 - time.monotonic()))
        before = self.tab.run("() => evening.acts")
        yield
        self.acted_at = time.monotonic()
        until(lambda: self.tab.run("() => evening.acts") > before, "send the act")
        self.wait_for_replies()

    def press(self, name, within="main", beside=""):
        with self.acting():
            self.tap(name, within, beside)

    def press_enter(self):
        with self.acting():
            self.tab.press("Enter")
