"""The manual's first adventure, step by step, with the notes that it prints."""

import re
from pathlib import Path

from playwright.sync_api import expect

from rolls.models import JournalEntry
from tests.browser.conftest import LAPTOP
from tests.browser.test_story import press
from tests.cast import Table

MANUAL = (Path(__file__).parents[2] / "docs" / "first-adventure.md").read_text(encoding="utf-8")


def test_it_plays_as_the_manual_says(browse):
    table = Table("gempunks")
    table.character("Petra", table.player, {"Items": 4, "Nature": 4})
    gm, player = browse(table, table.gm, viewport=LAPTOP), browse(table, table.player)
    press(gm, "Story", "link")
    press(gm, "New scene", "link")
    gm.get_by_label("Title").fill("The belfry")
    gm.get_by_label("Notes").fill(re.findall(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)[0])
    press(gm, "Save")
    press(gm, "Pin to the Table")
    expect(gm.get_by_role("button", name="Pin to the Table")).to_be_hidden()
    press(gm, "Table", "link")
    press(gm, "Start a session")

    notes, feed = gm.locator("#scene-notes"), gm.locator("#log")
    notes.get_by_role("button", name="Show").click()
    expect(player.get_by_text("has rung every morning").first).to_be_visible()
    notes.get_by_role("button", name="DC 4 Nature").click()
    player.locator("#asked").get_by_role("button", name="Roll Nature +4").click()
    expect(feed).to_contain_text("Success")

    notes.get_by_role("button", name="Tell: A pawn ticket").click()
    expect(feed).to_contain_text("A pawn ticket")
    expect(notes.locator(".tick-line").first).to_contain_text("Petra")
    feed.get_by_role("button", name="Undo").first.click()
    expect(notes.locator(".tick-line").first).not_to_contain_text("Petra")

    notes.get_by_text("the clapper was unbolted").click(click_count=3, position={"x": 200, "y": 10})
    gm.locator("#selection-menu").get_by_role("button", name="Fact").click()
    gm.locator("#make").get_by_label("Question").fill("Why will the bell not ring?")
    gm.keyboard.press("Enter")
    press(gm, "Ask: Why will the bell not ring?")
    expect(player.get_by_text("One attempt, ever")).to_be_visible()
    player.locator("#asked").get_by_role("button", name="Roll Items +4").click()
    expect(feed).to_contain_text("Answer")
    assert JournalEntry.objects.filter(text__contains="unbolted").exists()

    box = gm.get_by_placeholder("A note, a name")
    box.fill("Sexton Marl, keeper of the keys, Bluff +2")
    box.press("Enter")
    expect(notes.get_by_role("link", name="Sexton Marl")).to_be_visible()
    box.fill("Who bought the clapper")
    box.press("Enter")
    expect(feed).to_contain_text("note to self")

    press(gm, "End session", "link")
    press(gm, "End the session")
    press(gm, "Table", "link")
    for loose_end in ("Who bought the clapper", "The smith lent out", "Sexton Marl"):
        expect(gm.locator("#loose-ends")).to_contain_text(loose_end)
