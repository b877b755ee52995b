"""A GM and a player who remember what they meant, and hold the stored rows to it.

Each act decides what it wants, fumbles its way there on a page that is never reloaded, and calls
`expect` with what should now be stored. Cover a new control with an act.
"""

import re
from itertools import count
from unittest.mock import ANY

from characters.services.counters import add_counters
from characters.services.lifecycle import hand_over
from story.services.handouts import create_handout
from story.services.scenes import add_to_scene, create_scene, delete_scene
from tests.browser.engines import until
from tests.browser.evening.record import (
    Asked,
    Attempted,
    Called,
    Counted,
    Noted,
    Rolled,
    Told,
    in_order,
    stored,
)
from tests.table.evening import TEXTS, prepare

PETRA, NPC = "Petra Voss", "Foreman Grue"
PARTY = [PETRA, "Quill", "Tam", "Wren"]
BOX = ".* dice"
VISIBILITIES = {"open": "Open", "private": "Private", "blind": "Blind", "gm": "GM only"}
DIFFICULTIES = {
    "gempunks": ["DC 4", "DC 7"],
    "xina": ["Complex −2", "Difficult −3"],
    "d20-degrees": ["DC 10", "DC 20"],
}
# Each action's skill, whether it takes typed dice, and what else its form needs: a tick or words.
ACTIONS = {
    "gempunks": {
        "Frighten": ("Bluff", True, "Quill.*"),
        "Care": ("Nature", True, "Tam.*"),
        "Lie": ("Bluff", False, "What you say"),
    },
    "xina": {"Jump": ("Acrobatics", True, "")},
    "d20-degrees": {"Lie": ("Deception", False, "What you say")},
}


class Evening:
    GM_S_ACTS = (
        *("ask_a_new_question", "put_a_prepared_question", "roll_dice", "call", "roll_for_the_npc"),
        *("tell", "note", "show", "show_from_its_page", "undo", "count_something", "lose_a_page"),
    )
    PLAYER_S_ACTS = ("roll_a_skill", "take_an_action", "take_an_action", "answer")

    def __init__(self, table, url, gm, player, chance):
        self.table, self.url, self.gm, self.player, self.chance = table, url, gm, player, chance
        self.game, self.numbers = table.campaign.game_key, count(1)
        self.diary, self.waiting, self.undoable = [], [], {}
        table.configure(physical_dice=True)
        if self.game == "xina":
            table.train(table.petra, "Acrobatics", 12)
        else:
            table.train(table.petra, "Nature", 1)
        party = [table.petra, table.quill, table.tam, table.wren]
        add_counters(table.gm, party, "Wounds", maximum=99)
        self.prepared = self.prepare_a_question()
        self.known = stored(table.campaign)
        for person in (gm, player):
            self.go_to_the_table(person)

    def play(self, length):
        for act in self.chance.sample([*self.GM_S_ACTS, *self.PLAYER_S_ACTS], length):
            self.do(act)

    def do(self, act):
        self.diary.append(act)
        getattr(self, act)()
        for person in (self.gm, self.player):
            person.expect_no_mishap()

    def expect(self, *meant):
        before, self.known = self.known, stored(self.table.campaign)
        added = {key: record for key, record in self.known.items() if key not in before}
        got, meant = in_order(added.values()), in_order(meant)
        assert got == meant, f"Meant {meant}, but stored {got}"
        self.undoable = {}
        return added

    # Making up one's mind

    def maybe(self, *choices, usual=None):
        return self.chance.choice(choices) if self.chance.random() < 0.6 else usual

    def wavers(self):
        return self.chance.random() < 0.5

    def some_faces(self):
        dice = 3 if self.game == "xina" else 1
        return self.maybe(" ".join(str(self.chance.randint(1, 6)) for _ in range(dice)), usual="")

    def choose_who(self):
        names = self.chance.sample(PARTY, self.chance.choice([0, 1, 2]))
        second_thought = self.maybe(*(name for name in PARTY if name not in names))
        for name in filter(None, [second_thought, *names, second_thought]):
            self.gm.tap(name, "#party thead")
        return sorted(names or PARTY)

    def write_in_the_box(self, words):
        if self.wavers():
            self.gm.write(BOX, self.chance.choice(["3d6 rats", "Where is it?", "Fore"]), "#feed")
            self.gm.pause()
        elif self.wavers():
            self.gm.tap(re.escape(self.prepared), "#scene")
            self.gm.wait_for_replies()
        self.gm.write(BOX, words, "#feed")

    def prepare_a_question(self):
        fact = prepare(self.table, f"Who locked gate {next(self.numbers)}?", **TEXTS)
        add_to_scene(self.table.gm, self.table.scene, fact)
        return fact.question

    def go_to_the_table(self, person):
        person.open(self.url + self.table.campaign.get_absolute_url())

    # The GM

    def ask_a_new_question(self):
        """Some are a prepared one with more words, which go in front of its question mark."""
        more = f" on day {next(self.numbers)}?"
        if self.wavers():
            question = f"What was sold{more}"
            self.write_in_the_box(question)
        else:
            question = self.prepared.removesuffix("?") + more
            self.write_in_the_box(self.prepared)
            self.gm.pause()
            self.gm.tab.press("Backspace")
            self.gm.tab.type(more)
        self.gm.pause()
        self.gm.wait_for_replies()
        self.gm.tap(self.table.lore, "#question")
        self.put(question, "", "#question")

    def put_a_prepared_question(self):
        self.put(self.prepared, f": {re.escape(self.prepared)}", "#scene")
        self.prepared = self.prepare_a_question()

    def put(self, question, button_s_end, within):
        who, rolls = self.choose_who(), self.wavers()
        self.gm.press(("Roll" if rolls else "Ask") + button_s_end, within)
        kind = Attempted if rolls else Asked
        self.undoable = self.expect(*(kind(name, question, self.table.lore) for name in who))
        if PETRA in who and not rolls:
            self.waiting.append(Asked(PETRA, question, self.table.lore))

    def roll_dice(self):
        first, dice = self.chance.sample(["1d20", "2d6+1", "1d100"], 2)
        visibility = self.maybe("gm", usual="open")
        self.write_in_the_box(f"{first} trap")
        self.gm.pause()
        if visibility != "open":
            self.gm.choose("Who sees it", VISIBILITIES[visibility], "#feed")
        self.gm.write(BOX, f"{dice} trap", "#feed")
        self.gm.press_enter()
        (rolled,) = self.expect(Rolled("", ANY, visibility)).values()
        assert rolled.what.replace(" ", "").removeprefix("1") == dice.removeprefix("1")

    def call(self):
        skill, other = self.table.lore, self.table.talk
        for name in [other, skill, other] if self.wavers() else [skill]:
            self.gm.tap(name, "#grid-rows")
        difficulty = self.maybe(*DIFFICULTIES[self.game], usual="")
        visibility, modifier = self.maybe("private", "blind", usual="open"), self.maybe(-2, 1) or 0
        task = f"Wall {next(self.numbers)}."
        if difficulty:
            self.gm.tap(difficulty, "#call")
        if visibility != "open":
            self.gm.choose("Who sees it", VISIBILITIES[visibility], "#call")
        if modifier:
            self.gm.write("Modifier", str(modifier), "#call")
        self.gm.write("What for", task, "#call")
        if interruption := self.maybe("roll_for_the_npc", "roll_dice", "roll_a_skill"):
            self.do(interruption)
        who = self.choose_who()
        self.gm.press("Call", "#call")
        called = Called(", ".join(who), skill, visibility, _named(difficulty), modifier, task)
        self.undoable = self.expect(called)
        if PETRA in who:
            self.waiting.append(called)

    def roll_for_the_npc(self):
        self.gm.press(f"Roll {NPC}: {self.table.talk} .*", "#scene")
        self.expect(Rolled(NPC, self.table.talk, "gm"))

    def tell(self):
        words = f"You count {next(self.numbers)} bells"
        self.write_in_the_box(words)
        self.gm.pause()
        self.gm.wait_for_replies()
        who = self.choose_who()
        self.gm.press("Tell .*", "#tell-words")
        self.undoable = self.expect(*(Told(name, words) for name in who))

    def note(self):
        words = f"they owe {next(self.numbers)} crowns"
        self.write_in_the_box(words)
        self.gm.press_enter()
        self.expect(Noted(words))

    def show(self):
        handout = create_handout(self.table.gm, f"Letter {next(self.numbers)}", "Come at once.")
        add_to_scene(self.table.gm, self.table.scene, handout)
        who = self.choose_who()
        self.gm.press(f"Show: {handout.title}", "#scene")
        self.undoable = self.expect(*(Told(name, handout.title) for name in who))

    def show_from_its_page(self):
        handout = create_handout(self.table.gm, f"Map {next(self.numbers)}", "North.")
        self.gm.open(self.url + handout.get_absolute_url())
        for name in self.chance.sample(PARTY, 2):
            self.gm.tap(f"{name}.*", "#show")
            self.gm.press("Show", "#show")
            self.expect(Told(name, handout.title))
        self.go_to_the_table(self.gm)

    def count_something(self):
        """An amount that is typed and then passed over must not count."""
        who, amount = self.chance.sample(PARTY, self.chance.choice([1, 2])), self.maybe(7, 12)
        for name in who:
            self.gm.tap(f"{name}.*Wounds.*", "#party")
        if amount or self.wavers():
            self.gm.write("Amount", str(amount or 9), "#party")
        self.gm.press("Take" if amount else "−2", "#counter-bar")
        self.undoable = self.expect(*(Counted(name, -(amount or 2)) for name in who))

    def undo(self):
        if not self.undoable:
            self.do(self.chance.choice(["tell", "show", "call", "put_a_prepared_question"]))
        remaining = {key: row for key, row in self.known.items() if key not in self.undoable}
        self.waiting = [card for card in self.waiting if card not in self.undoable.values()]
        self.gm.press("Undo: .*", "#feed")
        self.expect()
        assert self.known == remaining

    def lose_a_page(self):
        """Each has a page open that someone takes away, which is worth one load and no more."""
        scene = create_scene(self.table.gm, "The lamp room")
        spare = self.table.character(
            f"Spare {next(self.numbers)}", self.table.player, playing=False
        )
        self.gm.open(self.url + scene.get_absolute_url())
        self.player.open(self.url + self.table.url("characters:edit", spare))
        delete_scene(self.table.gm, scene)
        hand_over(self.table.gm, spare, self.table.other)
        for person, words in ((self.gm, "deleted"), (self.player, "not your character")):
            person.sees(words)
            person.watch()
            person.pause()
            person.expect_no_mishap()
            self.go_to_the_table(person)

    # The player

    def set_circumstances(self, *, dice=True):
        """In the bar above the skills."""
        modifier, faces = self.maybe(-3, 2) or 0, self.some_faces() if dice else ""
        if modifier and self.wavers():
            self.player.write("Modifier", "5", ".roller")
            self.player.pause()
        if modifier:
            self.player.write("Modifier", str(modifier), ".roller")
        if faces:
            self.player.write("Physical dice", faces, ".roller")
        return modifier, faces

    def roll_a_skill(self):
        skill = self.chance.choice([self.table.lore, self.table.talk])
        difficulty = self.maybe(*DIFFICULTIES[self.game], usual="")
        visibility = self.maybe("private", "blind", usual="open")
        if difficulty:
            self.player.choose("DC|Difficulty", self.as_in_a_menu(difficulty), ".roller")
        if visibility != "open":
            self.player.choose("Who sees it", VISIBILITIES[visibility], ".roller")
        modifier, faces = self.set_circumstances(dice=visibility != "blind")
        self.player.press(f"Roll {skill} [^(]*", ".roller")
        self.expect(Rolled(PETRA, skill, visibility, _named(difficulty), modifier, faces))

    def as_in_a_menu(self, difficulty):
        named = self.table.campaign.game.named_dcs.items()
        return next(
            (f"{name} ({dc})" for name, dc in named if difficulty == f"DC {dc}"), difficulty
        )

    def take_an_action(self):
        actions = ACTIONS[self.game]
        name = self.chance.choice(list(actions))
        skill, takes_dice, particular = actions[name]
        modifier, faces = self.set_circumstances(dice=takes_dice)
        if self.wavers():
            self.player.tap(self.chance.choice(list(actions)), ".roller")
            self.player.tap("Cancel", "dialog")
        self.player.tap(name, ".roller")
        if particular == "What you say":
            self.player.write(particular, "We are surveyors.", "dialog")
        elif particular:
            self.player.tap(particular, "dialog")
        self.player.press("Roll", "dialog")
        self.expect(Rolled(PETRA, skill, ANY, ANY, modifier, faces))

    def answer(self):
        while not self.waiting:
            self.do(self.chance.choice(["call", "put_a_prepared_question"]))
        card = self.waiting.pop(self.chance.randrange(len(self.waiting)))
        if isinstance(card, Asked):
            self.press_on_a_card(card.question, card.skills)
            self.expect(Attempted(*card))
            return
        modifier, faces = self.set_circumstances(dice=card.visibility != "blind")
        self.press_on_a_card(card.task, card.skill)
        modifier += card.modifier
        self.expect(Rolled(PETRA, card.skill, card.visibility, card.difficulty, modifier, faces))

    def press_on_a_card(self, words, skill):
        script = "(words) => document.getElementById('asked').textContent.includes(words)"
        until(lambda: self.player.tab.run(script, words), f"be asked “{words}”")
        self.player.wait_for_replies()
        button = f"Roll {skill}.*", "#asked > *", words
        if not self.player.can_tap(*button):
            self.player.tap("more waiting.*", "#asked")
        self.player.press(*button)


def _named(difficulty):
    return difficulty.partition(" −")[0]
