"""A GM prepares an adventure while players have pages open."""

from playwright.sync_api import expect

from story.models import Note
from story.services.notes import save_note
from tests.browser.acts import Screen
from tests.browser.conftest import LAPTOP
from tests.cast import Table, note_a_change
from tests.story.preparing import fact, picture_file

NOTES = "Fog, and **eels**. ![x](https://example.com/x.png) <img src=x onerror='alert(1)'>"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def test_from_an_empty_story_to_a_handout_in_a_journal(browse):
    table = Table("gempunks")
    table.character("Petra", table.player, {"History": 3})
    fact(table, "Why was the ninth shaft sealed?", "History", kind="plot_hook")
    gm, player = browse(table, table.gm, viewport=LAPTOP), browse(table, table.player)
    player.goto(table.url("rolls:journal"))
    requested = []
    gm.on("request", lambda request: requested.append(request.url))

    press(gm, "Story", "link")
    press(gm, "New scene", "link")
    gm.get_by_label("Title").fill("The quay")
    gm.get_by_label("Notes").fill(NOTES)
    press(gm, "Save")
    expect(gm.locator("#scene-notes strong")).to_have_text("eels")
    expect(gm.locator("#scene-notes img")).to_have_count(0)

    finder = gm.get_by_role("searchbox", name="Or find one that you have")
    finder.fill("sealed ninth")
    press(gm, "Add Why was the ninth shaft sealed?")
    expect(gm.locator("#contents")).to_contain_text("ninth shaft")
    expect(gm.locator("#results")).to_contain_text("Nothing else matches")
    expect(finder).to_have_value("sealed ninth")

    press(gm, "New handout", "link")
    gm.get_by_label("Title").fill("A farewell")
    upload = {"name": "map.png", "mimeType": "image/png", "buffer": picture_file().read()}
    gm.get_by_label("Picture").set_input_files(upload)
    gm.get_by_label("Forged").check()
    gm.get_by_label("Or their check's total").fill("9")
    save_note(table.player, None, "This redraws the GM's page under the form.")
    press(gm, "Save")
    gm.get_by_role("link", name="A farewell Forged").click()
    press(gm, "Everyone", "checkbox")
    press(gm, "Show")
    expect(gm.locator("#about")).to_contain_text("Petra")
    expect(player.locator(".told-picture img")).to_have_js_property("naturalWidth", 40)

    press(gm, "Mysteries", "link")
    press(gm, "New mystery", "link")
    gm.get_by_label("The conclusion").fill("It was no accident")
    gm.get_by_label("Clues needed").fill("1")
    press(gm, "Save")
    press(gm, "Add Why was the ninth shaft sealed?")
    expect(gm.locator("#verdict")).to_contain_text("50%")
    expect(gm.locator("#verdict")).to_contain_text("This hangs on one roll")
    assert all(
        url.startswith(("http://127.0.0.1", "http://localhost", "data:")) for url in requested
    )


def test_two_people_write_on_the_party_s_page_at_once(browse):
    table = Table("xina")
    save_note(table.gm, None, "Water: four barrels.")
    first, second = browse(table, table.player), browse(table, table.other)
    for page, line in ((first, "Buy rope."), (second, "Ask Dray.")):
        page.goto(table.url("story:notes"))
        press(page, "Edit: Notes", "link")
        page.get_by_role("textbox", name="Notes").fill(f"Water: four barrels.\n{line}")

    # The link to Odo's notes shows that the second form has been redrawn under its typing.
    press(first, "Save")
    expect(first.locator("#note")).to_contain_text("Buy rope.")
    save_note(table.other, table.character("Odo", table.other), "Mine.")
    expect(second.locator("#note-links")).to_contain_text("Odo")
    press(second, "Save")

    expect(second.get_by_text("Their words and yours are both here")).to_be_visible()
    expect(first.locator("#note")).to_contain_text("Ask Dray.")
    assert Note.objects.get(character=None).text == "Water: four barrels.\nBuy rope.\nAsk Dray."


def test_a_refused_handout_keeps_its_picture_and_its_typing(browse, site, xina):
    page = browse(xina, xina.gm, viewport=LAPTOP)
    page.goto(xina.url("story:new_handout"))
    page.get_by_label("Title").fill(" ")
    page.get_by_label("Text").fill("North is up.")
    chosen = {"name": "map.png", "mimeType": "image/png", "buffer": picture_file().read()}
    for file, errors in ((chosen | {"buffer": b"no picture"}, 1), (chosen, 0)):
        page.get_by_label("Picture").set_input_files(file)
        Screen(page).act("Save")
        expect(page.get_by_text("This field is required")).to_be_visible()
        expect(page.get_by_text("That file is damaged")).to_have_count(errors)

    with page.expect_response(lambda reply: "x-live" in reply.request.headers):
        note_a_change(xina.campaign)
    page.get_by_label("Title").fill("The map")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#paper img")).to_be_visible()
    expect(page.locator("#paper")).to_have_text("North is up.")
