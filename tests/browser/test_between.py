"""Open pages follow a campaign out of a session, through the week, and into the next."""

from playwright.sync_api import expect

from rolls.models import JournalEntry
from rolls.services.calls import call_cells
from story.services.scenes import create_scene
from tests.browser.acts import GMTable
from tests.browser.conftest import LAPTOP
from tests.browser.fresh import expect_fresh
from tests.table.evening import set_the_evening


def test_a_week_between_two_sessions(site, browse, gempunks, dice):
    petra = gempunks.character("Petra", gempunks.player, {"Insight": 3})
    gempunks.start_session()
    gm = browse(gempunks, gempunks.gm, viewport=LAPTOP, timezone_id="Europe/Paris")
    phone = browse(gempunks, gempunks.player, timezone_id="America/New_York")

    gm.get_by_role("link", name="End session").click()
    gm.get_by_label("Title").fill("The snapped cable")
    gm.get_by_label("Next game").fill("2090-01-06T19:30")
    gm.get_by_role("button", name="End the session").click()
    expect(phone.locator("#last-time")).to_contain_text("The snapped cable")
    expect(phone.locator("#next-game")).to_contain_text("Friday 6 January, 13:30")
    with phone.expect_download() as calendar:
        phone.get_by_role("link", name="Add to calendar").click()
    assert b"DTSTART:20900106T183000Z" in calendar.value.path().read_bytes()

    gm.get_by_role("link", name="Write a recap").click()
    gm.get_by_label("Summary").fill("The winch was cut.")
    gm.get_by_role("button", name="Save").click()
    expect(phone.locator("#last-time")).to_contain_text("The winch was cut.")
    gm.context.grant_permissions(["clipboard-read"])
    gm.get_by_role("button", name="Copy the public part").click()
    copied = gm.evaluate("navigator.clipboard.readText()")
    assert copied == "Session 1: The snapped cable\n\nThe winch was cut."

    call_cells(gempunks.gm, [(petra, gempunks.key("Insight"))], dc=5)
    dice(4)
    phone.get_by_role("button", name="Roll Insight").click()
    expect(phone.locator("#attention-result")).to_contain_text("Success")
    expect_fresh(phone, phone.context.new_page())

    gm.locator("#tabs").get_by_role("link", name="Table").click()
    gm.get_by_role("button", name="Start session 2").click()
    for page in (gm, phone):
        expect(page.locator("#masthead")).to_contain_text("Session 2")
        expect(page.locator("link[href*=table]")).to_be_attached()
        expect_fresh(page, page.context.new_page())


def test_loose_ends_are_tied_up_one_after_another_and_no_typing_is_lost(site, browse, gempunks):
    table = set_the_evening(gempunks)
    create_scene(table.gm, "The assay office")
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    gm.improvise("Who has a key?", "History", who=["Quill"])
    gm.say_aloud()
    gm.invent("Pim, Nature +2")
    table.post(table.gm, "characters:end_session", table.session, points=0)

    gm.page.get_by_label("Write it: Who has a key?").click()
    gm.page.locator("#loose-said_aloud textarea").fill("Only the priest.")
    gm.act("Bring along: The tally sheet")
    expect(gm.page.locator("#brought-along")).to_have_text("The tally sheet")
    gm.act("Dismiss: Pim")
    expect(gm.page.locator("#loose-ends")).not_to_contain_text("Pim")
    gm.act("Write it in their journals")
    assert JournalEntry.objects.get().text == "Only the priest."
    expect(gm.page.locator("#loose-said_aloud")).to_have_count(0)


def test_a_refused_form_shows_what_is_wrong_however_far_down_it_is(site, browse, xina):
    session = xina.start_session()
    phone = browse(xina, xina.gm)
    phone.goto(xina.url("characters:end_session", session))
    phone.get_by_label("Points for each").fill("3 each")
    phone.get_by_role("button", name="End the session").click()
    expect(phone.locator(".invalid-feedback")).to_be_in_viewport()
    expect(phone.get_by_label("Points for each")).to_be_focused()
