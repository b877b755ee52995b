"""Open pages follow a campaign out of a session, through the week, and into the next."""

from playwright.sync_api import expect

from rolls.services.calls import call_cells
from tests.browser.conftest import LAPTOP
from tests.browser.fresh import expect_fresh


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
