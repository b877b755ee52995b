"""Each common act takes a few taps, loads no page, and leaves the page where it was."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from characters.models import Skill
from rolls.models import Attempt, Call, Deception, JournalEntry, Offer, Roll
from rulebook.skills import REQUIRED
from story.services.scenes import add_to_scene
from tests.browser.acts import GMTable, Phone
from tests.browser.conftest import LAPTOP
from tests.cast import Table
from tests.table.evening import QUESTION, TEXTS, prepare, set_the_evening

PAGE_IS_STILL = """() => {
  const page = document.scrollingElement;
  return !scrollX && !scrollY && page.scrollHeight <= innerHeight && page.scrollWidth <= innerWidth;
}"""
# The feed may move, to bring an act's result into view.
PANES_ARE_SCROLLED = """() => [...document.querySelectorAll(".scrolls:not(#feed-contents)")]
  .some((pane) => pane.scrollTop)"""


@pytest.fixture(params=["gempunks", "xina"])
def table(site, request):
    return set_the_evening(Table(request.param))


@contextmanager
def within(screen, taps, texts=0):
    page, screen.taps, screen.texts = screen.page, 0, 0
    page.evaluate("window.sameLoad = true")
    yield
    assert page.evaluate("window.sameLoad"), "a page was loaded"
    assert page.evaluate(PAGE_IS_STILL)
    assert not page.evaluate(PANES_ARE_SCROLLED)
    assert screen.taps <= taps
    assert screen.texts <= texts
    expect(page.locator("#everyone:not(:checked)")).to_have_count(0)


def names(rows):
    return sorted(row.character.name for row in rows)


def test_the_gm_s_acts_are_within_their_budgets(browse, table):
    other = prepare(table, "Who owns the mine?", **TEXTS)
    third = prepare(table, "Who cut the cable?", **TEXTS)
    for fact in (other, third):
        add_to_scene(table.gm, table.scene, fact)
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    everyone = ["Petra Voss", "Quill", "Tam", "Wren"]
    is_gempunks = table.campaign.game_key == "gempunks"

    places = [gm.page.locator(part).bounding_box() for part in ("#party-grid", "#call")]
    with within(gm, 3):
        gm.call(table.lore, "DC 6" if is_gempunks else "Complex −2")
    assert places == [gm.page.locator(part).bounding_box() for part in ("#party-grid", "#call")]
    call = Call.objects.get()
    assert names(call.callees.all()) == everyone
    assert [(option.dc, option.difficulty) for option in call.options.all()] == [
        (6, "") if is_gempunks else (None, "Complex")
    ]

    with within(gm, 1):
        gm.put(QUESTION)
    assert names(Attempt.objects.filter(fact=table.fact)) == everyone

    with within(gm, 1):
        gm.put(other.question, roll=False)
    assert names(Offer.objects.filter(fact=other)) == everyone

    with within(gm, 2):
        gm.put(third.question, who=["Quill"])
    assert names(Attempt.objects.filter(fact=third)) == ["Quill"]

    with within(gm, 1):
        gm.roll_npc("Foreman Grue", table.talk)
    assert Roll.objects.get(character=table.grue).visibility == "gm"

    with within(gm, 3):
        gm.oppose(("Petra", table.talk), ("Quill", table.lore))
    with within(gm, 3):
        gm.oppose_npc(("Petra", table.talk), "Foreman Grue", table.wild)
    assert sorted(Roll.objects.filter(kind="opposed").values_list("who", "what")) == [
        ("Foreman Grue", table.wild),
        ("Petra Voss", table.talk),
        ("Petra Voss", table.talk),
        ("Quill", table.lore),
    ]

    with within(gm, 3, texts=1):
        gm.tell("You smell lamp oil.", who=["Tam"])
    assert names(JournalEntry.objects.filter(text="You smell lamp oil.")) == ["Tam"]
    expect(gm.log).to_contain_text("You told Tam")

    with within(gm, 1):
        gm.show("The tally sheet")
    assert names(JournalEntry.objects.filter(is_handout=True)) == everyone

    with within(gm, 1):
        gm.call_prepared("Shore up the gallery")
    assert Call.objects.filter(task="Shore up the gallery").count() == 1

    with within(gm, 4, texts=1):
        gm.improvise("Where do eels come from?", table.lore)
        gm.say_aloud()
    told = JournalEntry.objects.filter(question="Where do eels come from?", said_aloud=True)
    assert names(told) == everyone
    expect(gm.page.locator("#scene")).to_contain_text("Where do eels come from?")

    with within(gm, 1, texts=1):
        gm.note("Quill owes Grue twenty crowns")
    expect(gm.log).to_contain_text("Quill owes Grue twenty crowns · note to self")

    with within(gm, 2):
        gm.off_script()
    with within(gm, 1, texts=1):
        gm.invent(f"Mother Quince, apothecary, {table.wild} {'+4' if is_gempunks else 13}")
    expect(gm.page.locator("#scene h2")).to_have_text("Off script after The winding house")
    expect(gm.page.locator("#scene .npc .chip").first).to_contain_text(table.wild)


@pytest.mark.parametrize("table", ["gempunks"], indirect=True)
def test_lies_are_within_their_budgets(browse, table):
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    petra = Phone(browse(table, table.player))

    for words, honest in (("Nobody has been below.", False), ("The cable was new.", True)):
        with within(gm, 3, texts=1):
            gm.npc_says("Foreman Grue", words, honest=honest)
        assert Deception.objects.get(question=words, honest=honest).attempt_set.count() == 4

    with within(petra, 4, texts=1):
        petra.lie("The inspector sent us.", to="Foreman Grue")
    expect(petra.strip).to_contain_text("Only the GM sees the dice")
    with within(gm, 1):
        gm.settle()
    lie = Deception.objects.get(maker=table.petra)
    assert names(lie.attempt_set.all()) == ["Foreman Grue"]


def test_a_player_s_result_is_in_view_from_any_row(browse, table):
    for skill in Skill.objects.exclude(specialization=REQUIRED)[:14]:
        if not table.petra.skills.filter(skill=skill).exists():
            table.train(table.petra, skill.name, 3 if table.campaign.game_key == "gempunks" else 12)
    petra = Phone(browse(table, table.player, has_touch=True))
    rows = petra.page.locator(".roller [name=ability]")
    tabs = petra.page.locator("#tabs").bounding_box()
    for place in (0, rows.count() // 2, rows.count() - 1):
        with petra.acting():
            rows.nth(place).tap()
        expect(petra.strip).to_contain_text(Roll.objects.first().what)
        expect(petra.strip).to_be_in_viewport(ratio=1)
        result = petra.strip.bounding_box()
        assert result["y"] + result["height"] <= tabs["y"]
        assert petra.page.evaluate(PAGE_IS_STILL)
