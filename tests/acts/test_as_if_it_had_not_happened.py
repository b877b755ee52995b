"""A random act, with whatever followed from it, is undone. Every page must be as it was.

ROLLKEEPER_UNDO_SEEDS=50 plays fifty evenings in each game, in place of one.
"""

import os
import random
from contextlib import suppress

import pytest

from campaign.models import Act, Event
from campaign.services.acts import undo_act
from campaign.services.unread import mark_read
from characters.models import Counter, Page
from characters.services.counters import change_counters
from characters.services.sheets import load_sheet
from rolls.models import Callee, Fact, JournalEntry, Offer, Roll, Visibility
from rolls.services import calls, checks
from rolls.services.corrections import reveal_roll, void_roll
from rolls.services.knowledge import attempts, improvising, journal, offers, wording
from rolls.services.knowledge.scopes import Scope
from rolls.services.knowledge.secret_resolution import allowed_by
from rolls.services.other_rolls import roll_dice
from rulebook.refusal import Refusal
from story.services.handouts import show_handout
from story.services.improvising import go_off_script, invent_npc
from story.services.pages import show_page
from tests.cast import Table
from tests.helpers import soup
from tests.site.twins import TOKENS_AND_TIMES
from tests.table.evening import TEXTS, prepare, set_the_evening

SEEDS = int(os.environ.get("ROLLKEEPER_UNDO_SEEDS", 1))


class Evening:
    """Each of `ACTS` is one act of the GM's."""

    ACTS = (
        *("roll", "ask", "improvise", "record", "call", "tell", "show", "npc", "lie", "dice"),
        *("introduce", "count", "invent", "off_script"),
    )

    def __init__(self, table, chance):
        self.table, self.gm, self.chance = set_the_evening(table), table.gm, chance
        self.facts = [table.fact, prepare(table, "Who held the lamp?", always_held=True, **TEXTS)]
        self.pim = table.character("Pim", hidden=True)
        self.health = Counter.objects.create(
            campaign=table.campaign, character=table.petra, name="Grit", value=5
        )

    def some(self):
        table = self.table
        return self.chance.sample([table.petra, table.quill, table.tam], self.chance.randint(1, 3))

    def roll(self):
        attempts.roll_for(self.gm, self.chance.choice(self.facts), self.some())

    def ask(self):
        offers.ask(self.gm, self.chance.choice(self.facts), self.some())

    def improvise(self):
        question = f"What is behind door {self.chance.random()}?"
        fact = Fact(campaign=self.gm.campaign, kind=self.table.fact.kind, question=question)
        scope = Scope(skills=[(self.table.skill(self.table.lore), "")])
        improvising.improvise(self.gm, fact, scope, self.some(), roll_now=self.maybe())

    def record(self):
        attempts.record_away_rolls(self.gm, self.table.fact, self.some(), "answer")

    def call(self):
        cells = [(character, self.table.key(self.table.lore)) for character in self.some()]
        visibility = self.chance.choice(["open", "private", "blind", "gm"])
        calls.call_cells(self.gm, cells, visibility=visibility, roll_now=self.maybe())

    def tell(self):
        journal.tell(self.gm, self.some(), "The cable was cut.", secret=self.table.fact)

    def show(self):
        show_handout(self.gm, self.table.handout, self.some())

    def npc(self):
        grue = self.table.grue
        ability = load_sheet(grue).ability(self.table.key(self.table.talk))
        circumstances = checks.Circumstances(visibility=self.chance.choice(["open", "gm"]))
        checks.roll_check(self.gm, grue, ability, circumstances)

    def lie(self):
        terms = {"honest": self.maybe(), "listeners": self.some(), "roll_now": self.maybe()}
        improvising.make_statement(self.gm, self.table.grue, "I was asleep.", **terms)

    def dice(self):
        roll_dice(self.gm, "2d6", visibility=Visibility.OPEN)

    def introduce(self):
        show_page(self.gm, Page.objects.get(id=self.pim.id), self.some() if self.maybe() else None)

    def count(self):
        change_counters(self.gm, [self.health.id], self.chance.choice([-2, 1]))

    def invent(self):
        invent_npc(self.gm, "Mother Quince", role="apothecary")

    def off_script(self):
        go_off_script(self.gm)

    def maybe(self):
        return self.chance.random() < 0.6

    def follow_up(self, act):
        """What people may do about an act before it is undone."""
        self.answer(act)
        self.react(act)

    def answer(self, act):
        for offer in Offer.objects.filter(act=act):
            skill = self.table.key(allowed_by(offer.secret)[0][0].name)
            if self.maybe():
                attempts.attempt(offer.character.player, offer, skill)
            elif self.maybe():
                offers.decline(offer.character.player, offer)
        for callee in Callee.objects.waiting(self.gm.campaign_id).filter(call__act=act):
            choice = f"{callee.call.options.get().id}:{self.table.key(self.table.lore)}:0"
            if self.maybe():
                calls.answer_call(callee.character.player, callee, choice)
            elif self.maybe():
                calls.roll_outstanding(self.gm, callee.call)
                break

    def react(self, act):
        for fact in Fact.objects.filter(attempt_set__act=act, attempt_set__awaits_wording=True)[:1]:
            if self.maybe():
                wording.say_aloud(self.gm, fact, fact.attempt_set.filter(act=act).values("id"))
        for entry in JournalEntry.objects.filter(act=act):
            if self.maybe():
                mark_read(entry.character.player, [Event.Kind.TOLD], [entry.id])
            if self.maybe():
                journal.ask_to_research(entry.character.player, entry, "In the library")
            if entry.is_handout and entry.deception_id and self.maybe():
                attempts.examine(entry.character.player, entry)
        for roll in Roll.objects.filter(act=act)[:1]:
            with suppress(Refusal):
                reveal_roll(self.gm, roll) if self.maybe() else void_roll(self.gm, roll, "Cocked")

    def pages(self):
        table = self.table
        shared = ["table:table", "rolls:journal", "rolls:statistics", "story:chronicle"]
        places = [
            *((table.player, name) for name in (*shared, "rolls:history")),
            (table.player, "characters:plan", table.petra),
            (table.other, "table:table"),
            *((table.gm, name) for name in (*shared, "rolls:facts")),
            (table.gm, "rolls:fact", table.fact),
        ]
        pages = {}
        for viewer, *place in places:
            page = soup(table.get(viewer, *place))
            tokens = "[name=once], [name=csrfmiddlewaretoken], #live"
            # The GM's feed is their record of the act.
            for element in page.select(f"{tokens}, #log" if viewer.is_gm else tokens):
                element.decompose()
            pages[viewer.name, place[0]] = TOKENS_AND_TIMES.sub("#", str(page.body)).splitlines()
        return pages


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("game", ["gempunks", "xina"])
def test_an_act_that_is_undone_leaves_every_page_as_it_was(db, monkeypatch, game, seed):
    chance = random.Random(f"{game} {seed}")
    monkeypatch.setattr(checks, "random_source", chance)
    evening = Evening(Table(game), chance)
    table, undone = evening.table, 0
    for name in chance.sample(Evening.ACTS, 2):  # which stand, as the evening's past
        with suppress(Refusal):
            getattr(evening, name)()
    # A roll closes an open question for good, since an undo asks nobody again.
    offers.withdraw(table.gm, *Offer.objects.all())
    before = evening.pages()
    for name in chance.sample(Evening.ACTS, len(Evening.ACTS) if game == "gempunks" else 4):
        try:
            getattr(evening, name)()
        except Refusal:
            continue
        act = Act.objects.exclude(kind=Act.Kind.SCENE).first()
        evening.follow_up(act)
        undo_act(table.gm, act)
        for player in (table.player, table.other):
            for notice in player.notices.all():
                table.post(player, "rolls:dismiss_notice", notice)
        for place, page in evening.pages().items():
            assert page == before[place], f"{place} after undoing {name}"
        undone += 1
    assert undone
