"""A GM and two players act in a seeded random order, and no open page may fall behind.

Each person has the Table open, and one has a second tab on some other page. Before each act, those
who are not acting have words half typed and a menu open. Cover a new feature with an act.
"""

import os
import random
from itertools import count

import pytest
from playwright.sync_api import expect

from campaign.services.members import set_role
from campaign.services.sessions import end_session, start_session
from characters.services.awards import award_points
from characters.services.editing import set_playing, set_status_line
from characters.services.rules.house_rules import set_house_rules
from rolls.models import Attempt, Call, JournalEntry, Roll, Visibility
from rolls.services import checks
from rolls.services.calls import close_call
from rolls.services.corrections import reveal_roll, void_roll
from rolls.services.knowledge.journal import retell
from rolls.services.knowledge.offers import lift_lock
from rulebook.defined.files import PRESET_KEYS
from rulebook.game import Feature
from story.services.handouts import create_handout
from story.services.scenes import add_to_scene, edit_scene
from tests.browser.acts import GMTable, Phone
from tests.browser.conftest import LAPTOP
from tests.browser.fresh import expect_fresh
from tests.cast import Table
from tests.table.evening import TEXTS, prepare, set_the_evening

# Another seed plays other evenings, one of them in another preset:
# ROLLKEEPER_SEED=7 make test-slow ARGS="-k random_evening"
SEED = int(os.environ.get("ROLLKEEPER_SEED", 1))
HALF_TYPED = "Who bui"


class Person:
    def __init__(self, browse, table, member, character, other_pages):
        self.member, self.character, self.other_pages = member, character, other_pages
        self.page = browse(table, member, **{} if character else {"viewport": LAPTOP})
        self.screen = (Phone if character else GMTable)(self.page)
        self.fresh_tab = self.page.context.new_page()
        self.box = self.page.locator("#plain-dice [name=notation]" if character else "#box")

    def get_busy(self):
        self.page.locator("#account-menu summary").click()
        if self.character:
            self.page.locator("#log-open").evaluate("toggle => (toggle.checked = true)")
        self.box.fill(HALF_TYPED)

    def expect_still_busy(self):
        expect(self.box).to_have_value(HALF_TYPED)
        expect(self.box).to_be_focused()
        assert self.page.locator("details[open]").evaluate_all("all => all.map(d => d.id)") == [
            "account-menu"
        ]
        self.box.fill("")
        self.page.keyboard.press("Escape")


class Evening:
    """Each act is a method that takes the person who acts."""

    def __init__(self, browse, table, chance):
        self.table, self.chance, self.numbers = table, chance, count(1)
        common = [table.url(name) for name in ("rolls:history", "characters:list", "story:notes")]
        prepared = [table.scene.get_absolute_url(), table.fact.get_absolute_url()]
        self.gm = Person(browse, table, table.gm, None, [*common, *prepared])
        self.players = [
            Person(browse, table, member, character, [*common, *self._pages_of(character)])
            for member, character in ((table.player, table.petra), (table.other, table.quill))
        ]
        self.everyone = [self.gm, *self.players]
        self.second_tab = None

    def _pages_of(self, character):
        return [self.table.url("rolls:journal"), character.get_absolute_url()]

    def _pick(self, rows):
        return self.chance.choice(list(rows.order_by("created_at")) or [None])

    def roll(self, player):
        player.screen.choose(visibility=self.chance.choice(["Open", "Private", "Blind"]))
        player.screen.roll(self.table.lore)
        if player.screen.strip.get_by_role("button", name="Push").count():
            self.expect_every_page_fresh("a roll that can be pushed")
            player.screen.act("Push")

    def answer(self, player):
        if player.screen.asked.locator("[name=decline]").count():
            player.screen.answer(self.table.lore)

    def retell(self, player):
        if entry := self._pick(JournalEntry.objects.filter(character=player.character)):
            hearers = [other.character for other in self.players if other is not player]
            retell(player.member, entry, hearers, "Or so I heard.")

    def change_status(self, player):
        set_status_line(player.member, player.character, f"{next(self.numbers)} HP")

    def drop_the_connection(self, player):
        player.page.context.set_offline(True)
        expect(player.page.locator("#offline")).to_be_visible()
        self.void(self.gm)
        self.award(self.gm)
        player.page.context.set_offline(False)

    def call(self, gm):
        gm.screen.call(self.table.lore, visibility=self.chance.choice(["Open", "Blind"]))

    def close_a_call(self, gm):
        if call := self._pick(Call.objects.filter(closed=False)):
            close_call(gm.member, call)

    def offer(self, gm):
        fact = prepare(self.table, f"Who dug shaft {next(self.numbers)}?", **TEXTS)
        add_to_scene(gm.member, self.table.scene, fact)
        gm.screen.put(fact.question, roll=self.chance.random() < 0.5)

    def improvise_and_word(self, gm):
        gm.screen.improvise(f"What is in crate {next(self.numbers)}?", self.table.lore)
        if self.chance.random() < 0.5:
            self.expect_every_page_fresh("a held result")
        gm.screen.say_aloud()

    def tell(self, gm):
        gm.screen.tell(f"You count {next(self.numbers)} bells.", who=["Quill"])

    def show(self, gm):
        handout = create_handout(gm.member, f"Letter {next(self.numbers)}", "Come at once.")
        add_to_scene(gm.member, self.table.scene, handout)
        gm.screen.show(handout.title)

    def edit_the_scene(self, gm):
        edit_scene(gm.member, self.table.scene, f"Room {next(self.numbers)}", "Smoke.", None)

    def void(self, gm):
        if roll := Roll.objects.not_voided().first():
            void_roll(gm.member, roll, "The die was cocked")

    def reveal(self, gm):
        if roll := Roll.objects.filter(reveal=None).exclude(visibility=Visibility.OPEN).first():
            reveal_roll(gm.member, roll)

    def lift(self, gm):
        if lock := self._pick(Attempt.objects.filter(locks=True, awaits_wording=False)):
            lift_lock(gm.member, lock, "A new source")

    def award(self, gm):
        if self.table.campaign.game.has(Feature.POINTS):
            award_points(gm.member, 2)

    def excuse_someone(self, gm):
        self.table.wren.refresh_from_db()
        set_playing(gm.member, self.table.wren, playing=not self.table.wren.playing)

    def change_house_rules(self, gm):
        campaign = gm.member.campaign
        for rule in ("physical_dice", "open_sheets", "open_dice"):
            set_house_rules(gm.member, **{rule: not getattr(campaign, rule)})
        campaign.refresh_from_db()

    def change_roles(self, gm):
        """This redraws the whole Table, so whoever's role changes keeps no typing."""
        for role in ("gm", "player"):
            set_role(gm.member, self.players[1].member, role)
            self.expect_every_page_fresh(f"being made a {role}")

    def end_and_start_a_session(self, gm):
        end_session(gm.member, self.table.campaign.open_session(), title="The snapped cable")
        self.expect_every_page_fresh("the session's end")
        start_session(gm.member)

    def open_a_second_tab(self, reader):
        if self.second_tab:
            self.second_tab[1].close()
        self.second_tab = reader, reader.page.context.new_page()
        self.second_tab[1].goto(self.chance.choice(reader.other_pages))

    def expect_every_page_fresh(self, after):
        for person, page in [*((viewer, viewer.page) for viewer in self.everyone), self.second_tab]:
            expect_fresh(page, person.fresh_tab, f"{person.member}'s page, after {after}")


PLAYERS_ACTS = ["roll", "answer", "answer", "retell", "change_status", "drop_the_connection"]
GM_S_ACTS = [
    *("call", "close_a_call", "offer", "improvise_and_word", "tell", "show", "edit_the_scene"),
    *("void", "reveal", "lift", "award", "excuse_someone", "change_house_rules"),
]
REDRAWING_ACTS = ["change_roles", "end_and_start_a_session"]


@pytest.mark.parametrize("game", ["gempunks", "xina", PRESET_KEYS[(SEED + 1) % len(PRESET_KEYS)]])
def test_after_every_act_each_open_page_equals_a_fresh_load(site, browse, monkeypatch, game):
    chance = random.Random(f"{game} {SEED}")
    monkeypatch.setattr(checks, "random_source", random.Random(SEED))
    evening = Evening(browse, set_the_evening(Table(game)), chance)
    acts = [*PLAYERS_ACTS, *GM_S_ACTS, *REDRAWING_ACTS]
    # The opening gives the later acts some rolls, calls and journal entries to work on.
    for act in ["call", "offer", "roll", *chance.sample(acts, len(acts))]:
        actor = chance.choice(evening.players) if act in PLAYERS_ACTS else evening.gm
        others = [person for person in evening.everyone if person is not actor]
        busy = [] if act in REDRAWING_ACTS else others
        evening.open_a_second_tab(chance.choice(others))
        for person in busy:
            person.get_busy()

        getattr(evening, act)(actor)

        evening.expect_every_page_fresh(act)
        for person in busy:
            person.expect_still_busy()
