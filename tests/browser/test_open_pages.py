"""What holds for any open page, whatever is on it."""

import pytest
from playwright.sync_api import expect

from campaign.services.campaigns import set_archived
from campaign.services.members import remove_member, set_role
from characters.services.editing import edit_character
from characters.services.rules.house_rules import set_house_rules
from tests.browser.conftest import LAPTOP
from tests.browser.fresh import expect_fresh


@pytest.fixture
def wren(site, xina):
    return xina.character("Wren", xina.player, {"Lockpicking": 12})


def test_a_change_of_role_takes_the_old_role_s_page_away(browse, xina, wren):
    page = browse(xina, xina.other, viewport=LAPTOP)
    for role, shown in (("gm", 1), ("player", 0)):
        set_role(xina.gm, xina.other, role)
        expect(page.locator("#tabs").get_by_role("link", name="Story", exact=True)).to_have_count(
            shown
        )
        expect_fresh(page, page.context.new_page())
    assert "Wren" not in page.content()


def test_archiving_and_house_rules_reach_an_open_page(browse, xina, wren):
    page = browse(xina, xina.player)
    for archived in (True, False):
        set_archived(xina.gm, archived=archived)
        expect(page.get_by_text("This campaign is archived")).to_have_count(int(archived))
    set_house_rules(xina.gm, physical_dice=True)
    expect(page.locator("[name=dice]").first).to_be_attached()
    expect_fresh(page, page.context.new_page())


def test_a_removed_member_s_page_does_not_stay(browse, xina, wren):
    page = browse(xina, xina.player)
    remove_member(xina.gm, xina.player)
    expect(page.locator("body")).not_to_contain_text("Lockpicking")


def test_a_form_follows_the_server_but_still_warns_of_a_change_under_its_typing(browse, xina, wren):
    page = browse(xina, xina.player)
    page.goto(xina.url("characters:edit", wren))
    notes = page.get_by_label("Notes", exact=True)
    notes.press_sequentially("Owes Odo")
    edit_character(xina.gm, wren, name="Wren Ash", notes="Wanted in Saltmarket")

    expect(page.locator("[name=name]")).to_have_value("Wren Ash")
    expect(notes).to_have_value("Owes Odo")
    expect(notes).to_be_focused()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("main")).to_contain_text("Wanted in Saltmarket")
    expect(notes).to_have_value("Owes Odo")


def test_a_focused_field_with_no_typing_follows_the_server(browse, xina, wren):
    page = browse(xina, xina.player)
    page.goto(xina.url("characters:edit", wren))
    notes = page.get_by_label("Notes", exact=True)
    for words in ("Owes Odo", "Paid Odo"):
        edit_character(xina.gm, wren, notes=words)
        expect(notes).to_have_value(words)
        notes.focus()


def test_a_menu_stays_open_through_a_refresh_and_closes_on_escape(browse, xina, wren):
    page = browse(xina, xina.gm, viewport=LAPTOP)
    page.locator("#account-menu summary").click()
    edit_character(xina.gm, wren, name="Wren Ash")
    expect(page.locator("main")).to_contain_text("Wren Ash")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Sign out")).to_be_hidden()


def test_an_old_browser_says_so_and_never_claims_to_be_offline(browse, xina, wren):
    page = browse(xina, xina.player)
    expect(page.get_by_text("This browser is too old")).to_be_hidden()
    page.add_init_script("delete Document.prototype.adoptedStyleSheets")
    page.reload()
    page.context.set_offline(True)
    expect(page.get_by_text("This browser is too old")).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()
