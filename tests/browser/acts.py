"""What people do at the Table, as they do it: `GMTable(page).call("Nature", "DC 6")`.

Each act returns once its reply is on the page. `taps` and `texts` count what it took, and putting
the cursor in a box is a tap.
"""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

# A second tap on one spot within this time is taken for part of the first.
DOUBLE_TAP_MS = 650


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=isinstance(name, str)).click()


class Screen:
    def __init__(self, page):
        self.page, self.taps, self.texts = page, 0, 0

    def tap(self, name, role="button", within=None):
        self.taps += 1
        press(self.page.locator(within) if within else self.page, name, role)

    def act(self, name, within=None):
        with self.acting():
            self.tap(name, within=within)

    def write(self, field, words):
        if not field.evaluate("field => field === document.activeElement"):
            self.taps += 1
        self.texts += 1
        field.fill(words)

    @contextmanager
    def acting(self):
        with self.page.expect_response(lambda reply: reply.request.method == "POST"):
            yield
        expect(self.page.locator(":is(form, #strip).htmx-request")).to_have_count(0)
        self.page.wait_for_timeout(DOUBLE_TAP_MS)

    @property
    def log(self):
        return self.page.locator("#log")


class GMTable(Screen):
    """On a laptop, where all three panes are in view."""

    def choose(self, *who):
        for name in who:
            self.tap(name, "checkbox", "#party-grid thead")

    def tick(self, who, skill):
        self.tap(
            re.compile(f"^{re.escape(who)}[^:]*: {re.escape(skill)} "), "checkbox", "#grid-rows"
        )

    def call(self, skill=None, terms=None, *, who=(), visibility=None, roll=False):
        """`terms` is a chip: `DC 6` or `Complex −2`. With no skill, it calls what is ticked."""
        self.choose(*who)
        if skill:
            self.tap(skill, "checkbox", "#grid-rows")
        if terms:
            self.tap(terms, "radio", "#call")
        if visibility:
            self.taps += 2
            self.page.locator("#call").get_by_label("Who sees it").select_option(label=visibility)
        self.act("Roll for them" if roll else "Call", "#call")

    def put(self, question, *, who=(), roll=True):
        """A fact or a statement of the scene."""
        self.choose(*who)
        self.act(f"{'Roll' if roll else 'Ask'}: {question}", "#scene")

    def look_up(self, words):
        self.write(self.page.locator("#box"), words)
        expect(self.page.locator("#options-for")).to_have_attribute("data-words", words)

    def improvise(self, question, skill=None, *, who=(), roll=True):
        self.choose(*who)
        self.look_up(question)
        if not self.page.locator("#question").count():
            self.tap(re.compile("^Ask"), within="#plain-words")
        if skill:
            self.tap(skill, "checkbox", "#question")
        self.act("Roll" if roll else "Ask", "#question")

    def say_aloud(self):
        self.act("Said aloud", "#pending")

    def tell(self, words, *, who=()):
        self.choose(*who)
        self.look_up(words)
        self.act(re.compile("^Tell "), "#tell-words")

    def enter(self, words):
        """Types, and presses Enter without waiting to see what the box offers."""
        self.write(self.page.locator("#box"), words)
        with self.acting():
            self.page.keyboard.press("Enter")

    note = invent = enter

    def off_script(self, title=""):
        self.taps += 1
        self.page.locator("#scene-menu > summary").click()
        if title:
            self.write(self.page.get_by_label("Where they go"), title)
        self.act("Off script")

    def roll_dice(self, notation):
        self.look_up(notation)
        self.act(re.compile("^Roll "), "#roll-dice")

    def npc_says(self, npc, words, *, honest=False, roll=True):
        self.taps += 1
        self.page.locator("#scene").get_by_label(f"{npc} says…").click()
        field = self.page.locator("#scene").get_by_label(f"What {npc} says")
        expect(field).to_be_focused()
        self.write(field, words)
        if honest:
            self.tap("The truth", "radio", "#scene .says[open]")
        self.act("Roll" if roll else "Ask", "#scene .says[open]")

    def settle(self):
        """A player's lie."""
        self.act(re.compile("^Roll for "), "#pending")

    def roll_npc(self, npc, skill):
        self.act(re.compile(f"^Roll {re.escape(npc)}: {re.escape(skill)} "), "#scene")

    def oppose(self, first, second):
        """Each side is the start of a character's name, and a skill."""
        self.tick(*first)
        self.tick(*second)
        self.act("Opposed", "#call")

    def oppose_npc(self, side, npc, skill="the same skill"):
        self.tick(*side)
        self.taps += 1
        self.page.get_by_text("Against…").click()
        self.act(re.compile(f"^Against {re.escape(npc)}: {re.escape(skill)}"), "#call")

    def show(self, handout, *, who=()):
        self.choose(*who)
        self.act(f"Show: {handout}", "#scene")

    def call_prepared(self, task, *, who=()):
        self.choose(*who)
        self.act(f"Call: {task}", "#scene")


class Phone(Screen):
    @property
    def strip(self):
        return self.page.locator("#strip-result")

    @property
    def asked(self):
        return self.page.locator("#asked")

    def choose(self, **choices):
        """`choose(dc="DC 5", visibility="Private")`, by each menu's name and the words in it."""
        for name, label in choices.items():
            self.taps += 2
            self.page.locator(f".roller-options [name={name}]").select_option(label=label)

    def roll(self, skill):
        self.act(re.compile(rf"^Roll {re.escape(skill)} [^(]"), ".roller")

    def answer(self, skill):
        """A call or a question. With several waiting, the first that allows this skill."""
        self.taps += 1
        with self.acting():
            name = re.compile(rf"^Roll {re.escape(skill)} [^(]")
            self.asked.get_by_role("button", name=name).first.click()

    def decline(self):
        self.taps += 1
        with self.acting():
            self.asked.locator("[name=decline]").first.click()

    def open_action(self, name):
        self.tap(name, "link", ".roller")
        expect(self.page.locator("#action")).to_be_visible()

    def lie(self, words, to):
        self.open_action("Lie")
        self.write(self.page.get_by_label("What you say"), words)
        self.tap(re.compile(f"^{re.escape(to)}"), "checkbox", "#action")
        self.act("Roll", "#action")

    def open_log(self):
        self.tap("Log", "checkbox")
