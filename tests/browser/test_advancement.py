from playwright.sync_api import expect

from tests.characters.planning import in_play, levels
from tests.rolls.playing import roll


def test_award_plan_request_approve_on_two_phones(site, xina, browse):
    wren = in_play(xina, {"Bow": 4, "Filch": 4, "Thaumaturgy": 32})
    xina.start_session()
    roll(xina, xina.player, wren, "Bow")
    gm, player = browse(xina, xina.gm), browse(xina, xina.player)
    player.get_by_role("link", name="Sheet").click()

    gm.get_by_role("link", name="End session").click()
    gm.get_by_label("Points for each").fill("6")
    gm.get_by_role("button", name="End the session").click()
    expect(player.locator("#sheet-points")).to_contain_text("6 of 46 points left")

    player.get_by_role("link", name="Spend points").click()
    player.get_by_role("button", name="Raise Bow").click()
    expect(player.locator("#plan-total")).to_have_text("2 points left")
    expect(player.get_by_text("10 (50%) → 11 (62.5%)")).to_be_visible()
    player.get_by_role("button", name="Raise Filch").click()
    player.locator("label:visible", has_text="How was it studied?").locator("input").fill("Markets")
    player.get_by_role("button", name="Save").click()
    expect(player.locator("#waiting")).to_contain_text("Filch: 10 → 11")

    gm.locator("#tabs").get_by_role("link", name="Table").click()
    gm.get_by_role("button", name="Approve").click()
    expect(player.locator(f"#row-{xina.key('Filch')} .level")).to_contain_text("11")
    expect(player.locator("#waiting")).to_have_count(0)
    assert levels(wren) == {"Bow": 11, "Filch": 11, "Thaumaturgy": 15}


def test_a_tick_stays_with_its_name_when_the_list_changes(site, xina, browse):
    xina.character("Ann", xina.player)
    for name in ("Bo", "Cy"):
        xina.character(name, xina.other)
    gm = browse(xina, xina.gm)
    gm.goto(xina.url("characters:award"))
    gm.get_by_label("Bo", exact=True).uncheck()
    xina.post(xina.player, "campaign:leave")
    expect(gm.get_by_label("Ann", exact=True)).to_have_count(0)
    expect(gm.get_by_label("Bo", exact=True)).not_to_be_checked()
    expect(gm.get_by_label("Cy", exact=True)).to_be_checked()
