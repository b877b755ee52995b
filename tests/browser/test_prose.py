"""A GM plays a scene straight from its notes."""

import pytest
from playwright.sync_api import expect

from rolls.models import Fact, JournalEntry, Roll
from story.models import Handout
from story.services.scenes import create_scene, pin_scene
from tests.browser.acts import GMTable
from tests.browser.conftest import LAPTOP
from tests.cast import Table

NOTES = """> One hundred and twelve steps. At the top, two cups stand on the table.

The gallery is slick: DC 5 Nature or fall for 1d6.

DC 9 Nature reveals that the second cup held nightshade. %%Odile's%%

- [ ] The lamp was put out on purpose.
- [ ] The harbourmaster has the other key.
"""


def test_a_scene_is_played_from_its_notes_with_one_tap_each(browse):
    table = Table("gempunks")
    table.character("Ann", table.player, {"Nature": 2})
    table.character("Bo", table.other)
    table.start_session()
    pin_scene(table.gm, create_scene(table.gm, "The lighthouse", NOTES))
    gm, player = browse(table, table.gm, viewport=LAPTOP), browse(table, table.player)
    notes, loads = gm.locator("#scene-notes"), []
    gm.on("load", lambda _: loads.append(1))

    notes.get_by_role("button", name="Show").click()
    notes.get_by_role("button", name="1d6").click()
    notes.get_by_role("button", name="DC 5 Nature").click()
    expect(player.get_by_role("button", name="Nature +2").first).to_be_visible()
    assert Roll.objects.get().visibility == "gm"

    gm.locator("#party-grid thead").get_by_role("checkbox", name="Bo", exact=True).check()
    notes.get_by_role("button", name="Tell: The lamp").click()
    expect(notes.locator(".tick-line").first).to_contain_text("Bo")
    notes.get_by_role("button", name="Tell", exact=True).click()
    expect(notes.locator(".tick-line").last).to_contain_text("Ann and Bo")

    notes.get_by_text("the second cup").click(click_count=3, position={"x": 200, "y": 10})
    gm.locator("#selection-menu").get_by_role("button", name="Fact").click()
    expect(gm.locator("#make").get_by_label("Question")).to_be_focused()
    gm.keyboard.type("What was in the cup?")
    gm.keyboard.press("Enter")
    expect(gm.locator("#scene-contents")).to_contain_text("What was in the cup?")
    expect(gm.locator("#make")).to_be_hidden()
    fact = Fact.objects.get()
    assert (fact.answer, fact.dc, loads) == ("The second cup held nightshade.", 9, [])


def test_the_gm_s_own_dice_leave_the_chosen_heads_for_the_next_act(browse):
    table = Table("gempunks")
    ann, _ = table.character("Ann", table.player), table.character("Bo", table.other)
    pin_scene(table.gm, create_scene(table.gm, "The lighthouse", NOTES))
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    gm.choose("Ann")
    gm.act("1d6", "#scene-notes")
    gm.act("Tell: The lamp was put out on purpose.", "#scene-notes")
    assert JournalEntry.objects.get().character == ann


def test_a_form_that_was_abandoned_leaves_nothing_in_the_next_selection_s(browse):
    table = Table("gempunks")
    pin_scene(table.gm, create_scene(table.gm, "The quay", "Gulls wheel.\n\nThe tide is out."))
    gm = browse(table, table.gm, viewport=LAPTOP)
    for sentence in ("Gulls wheel.", "The tide is out."):
        gm.locator("#scene-notes").get_by_text(sentence).select_text()
        gm.locator("#selection-menu").get_by_role("button", name="Handout").click()
        text = gm.locator("#make").get_by_label("Text")
        expect(text).to_have_value(sentence)
        text.press_sequentially(" And more.")
        gm.keyboard.press("Escape")


def test_a_selection_takes_an_aside_only_when_it_has_nothing_else(browse):
    table = Table("gempunks")
    notes = "Dear Ann.\n\n> [!secret] The twist\n> A wolf wrote it.\n\nYours, Bo."
    pin_scene(table.gm, create_scene(table.gm, "The quay", notes))
    gm = browse(table, table.gm, viewport=LAPTOP)
    for selector, taken in (
        (".prose-form > :first-child", "Dear Ann.\n\nYours, Bo."),
        ("aside", "A wolf wrote it."),
    ):
        gm.locator(f"#scene-notes {selector}").select_text()
        gm.locator("#selection-menu").get_by_role("button", name="Handout").click()
        expect(gm.locator("#make").get_by_label("Text")).to_have_value(taken)
        gm.keyboard.press("Escape")


@pytest.mark.parametrize(
    ("notes", "read"),
    [
        (
            "Come.\n\n**GM note:** in truth\n- A wolf\n- A ghoul\n\nBring wine.",
            "Come.\n\nBring wine.",
        ),
        ("Come.\n\n> **GM only**\n> A wolf.\n>\n> A ghoul.\n\nBring wine.", "Come.\n\nBring wine."),
        ("**Secret:** a wolf wrote it.\n\nCome.", "Come."),
        ("Bring **rope**. **Hidden**: a wolf cut it.", "Bring rope."),
        (
            "Come.\n## Secrets and clues\n### Who\nA wolf.\n## When\nNoon.",
            "Come.\n\n## When\n\nNoon.",
        ),
        ("| Item | Price |\n|-|-|\n| Rope | 15 |", "| Item | Price |\n| - | - |\n| Rope | 15 |"),
    ],
)
def test_a_handout_from_several_paragraphs_keeps_their_shape_and_their_marks(browse, notes, read):
    table = Table("gempunks")
    pin_scene(table.gm, create_scene(table.gm, "The quay", notes))
    gm = browse(table, table.gm, viewport=LAPTOP)
    gm.locator("#scene-notes .prose-form > :first-child").select_text()
    gm.locator("#selection-menu").get_by_role("button", name="Handout").click()
    gm.locator("#make").get_by_label("Title").fill("A letter")
    gm.keyboard.press("Enter")
    expect(gm.locator("#scene-contents")).to_contain_text("A letter")
    assert Handout.objects.get().text == read
