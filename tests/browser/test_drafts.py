"""Long text survives whatever happens to its page, in all three engines."""

from contextlib import suppress

import pytest
from playwright.sync_api import expect

from rolls.models import Fact, JournalEntry
from rolls.services.knowledge.attempts import roll_for
from story.services.improvising import go_off_script
from story.services.scenes import create_scene, delete_scene, edit_scene
from tests.browser.conftest import LAPTOP
from tests.browser.engines import HICCUPS, Phone, sign_in
from tests.cast import PASSWORD
from tests.table.evening import set_the_evening

WORDS = "The lampman lied about the hour."
NOTES = "main textarea[name=notes]"


def test_typing_survives_and_goes_with_the_sign_in(new_tab, site, gempunks):
    scene = create_scene(gempunks.gm, "The winding house")
    edit = site.url + gempunks.url("story:edit_scene", scene)
    phone = Phone(tab := new_tab())
    sign_in(tab, site, gempunks, gempunks.gm)

    def finds_it_restored():
        phone.sees("Your unsaved text is back")
        assert phone.value_of(NOTES) == WORDS

    tab.open(edit)
    phone.type(NOTES, WORDS)
    tab.reload()
    finds_it_restored()

    phone.tap("#tabs > a", "Characters")
    phone.sees("Characters", "h1")
    tab.back()
    finds_it_restored()

    site.stop()
    with suppress(*HICCUPS):  # some drivers report the browser's own error page
        tab.run("() => document.querySelector('main form .btn-primary').click()")
    phone.does_not_see("Your unsaved text is back")
    site.start()
    tab.open(edit)
    finds_it_restored()

    phone.tap("main button", "Save")
    phone.sees(WORDS, ".markdown")
    assert tab.run("() => localStorage.length") == 0

    tab.open(edit)
    phone.type(NOTES, " Or did he?")
    typed = phone.value_of(NOTES)
    delete_scene(gempunks.gm, scene)
    phone.sees("It may have been deleted")
    phone.sees("Unsaved text from")
    assert phone.value_of("#drafts textarea") == typed
    tab.open(site.url)
    phone.sees("Unsaved text from")

    phone.tap("#account-menu summary")
    phone.tap("button", "Sign out")
    phone.sees("Sign in", "h1")
    assert tab.run("() => localStorage.length") == 0


@pytest.fixture
def editing(site, browse, gempunks):
    gempunks.scene = create_scene(gempunks.gm, "The winding house", "Smoke.")
    page = browse(gempunks, gempunks.gm, viewport=LAPTOP)
    page.goto(gempunks.url("story:edit_scene", gempunks.scene))
    page.locator(NOTES).fill(WORDS)
    return page


def test_a_draft_cannot_overwrite_a_later_change_unwarned(editing, gempunks):
    address = editing.url
    editing.goto("/")
    edit_scene(gempunks.gm, gempunks.scene, "The winding house", "Fire.", None)
    editing.goto(address)
    editing.get_by_role("button", name="Save").click()
    expect(editing.locator("main")).to_contain_text("is now “Fire.”")
    expect(editing.locator(NOTES)).to_have_value(WORDS)
    editing.goto(address)
    expect(editing.locator(NOTES)).to_have_value(WORDS)


@pytest.mark.parametrize("words", ["Discard it", "Cancel"])
def test_a_draft_can_be_given_up(editing, words):
    address = editing.url
    editing.reload()
    editing.get_by_text(words, exact=True).click()
    editing.goto(address)
    expect(editing.locator(NOTES)).to_have_value("Smoke.")


def test_a_card_s_text_is_kept_until_it_is_sent_or_after_the_card_has_gone(site, browse, gempunks):
    petra = gempunks.character("Petra", gempunks.player)
    page = browse(gempunks, gempunks.gm, viewport=LAPTOP)

    def write_a_result(question):
        fact = Fact.objects.create(
            campaign=gempunks.campaign, question=question, kind="useful_fact"
        )
        roll_for(gempunks.gm, fact, [petra], skills=[(gempunks.skill("History"), "")])
        page.get_by_text("Write it").click()
        page.get_by_label("for Petra").first.fill(WORDS)

    write_a_result("Who?")
    page.reload()
    page.get_by_role("checkbox", name="Petra", exact=True).click()  # no banner lies over the heads
    page.get_by_role("button", name="Tell them").click()
    expect(page.get_by_text("Write it")).to_have_count(0)
    assert JournalEntry.objects.get().text == WORDS
    expect(page.locator("#drafts > *")).to_have_count(0)

    write_a_result("Why?")
    page.get_by_text("Write it").click()
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Said aloud").click()
    assert JournalEntry.objects.count() == 1
    browse(gempunks, gempunks.gm, viewport=LAPTOP).get_by_text("Said aloud").click()
    expect(page.get_by_label("Unsaved text")).to_have_value(WORDS)


def test_the_box_keeps_its_words_until_they_are_used_or_the_gm_signs_out(site, browse, gempunks):
    gempunks.start_session()
    page = browse(gempunks, gempunks.gm, viewport=LAPTOP)
    box, table = page.locator("#box"), page.url
    box.fill(WORDS)
    page.goto(gempunks.url("story:story"))
    page.goto(table)
    expect(box).to_have_value(WORDS)
    page.get_by_role("button", name="Note to self").click()
    expect(box).to_have_value("")
    page.reload()
    assert WORDS not in page.evaluate("JSON.stringify(sessionStorage)")

    box.fill("The ferryman is her brother.")
    page.context.clear_cookies()
    page.reload()
    expect(page.get_by_label("Password")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


@pytest.mark.parametrize(("who", "kept"), [("gm", 1), ("player", 0)])
def test_a_sign_in_that_ends_unasked_keeps_the_typing_for_that_account(
    editing, gempunks, who, kept
):
    editing.context.clear_cookies()
    editing.reload()
    expect(editing.locator("#drafts")).to_be_empty()
    editing.get_by_label("Username").fill(getattr(gempunks, who).user.username)
    editing.get_by_label("Password").fill(PASSWORD)
    with editing.expect_navigation():
        editing.get_by_role("button", name="Sign in").click()
    expect(editing.get_by_text("Your unsaved text is back")).to_have_count(kept)
    assert editing.evaluate("localStorage.length") == kept


def test_what_an_npc_was_to_say_outlasts_its_scene(site, browse, gempunks):
    table = set_the_evening(gempunks)
    page = browse(table, table.gm, viewport=LAPTOP)
    page.locator("#scene").get_by_label("Foreman Grue says…").click()
    page.locator("#scene").get_by_label("What Foreman Grue says").fill(WORDS)
    go_off_script(table.gm)
    expect(page.locator("#drafts textarea")).to_have_value(WORDS)


def test_text_that_came_back_with_errors_is_still_a_draft(site, browse, gempunks):
    page = browse(gempunks, gempunks.gm, viewport=LAPTOP)
    page.goto(gempunks.url("story:new_handout"))
    page.get_by_label("Title").fill(" ")
    page.locator("[name=text]").fill(WORDS)
    page.locator("#handout .btn-primary").click()
    expect(page.locator("#handout .is-invalid")).to_be_visible()
    page.reload()
    expect(page.locator("[name=text]")).to_have_value(WORDS)
