"""A player makes different rolls in a row, and each gets what was chosen for it and no more."""

import pytest
from playwright.sync_api import expect

from campaign.services.sessions import end_session
from rolls.models import Roll
from rolls.services.calls import call_cells
from tests.browser.acts import Phone


@pytest.fixture
def crew(site, gempunks):
    gempunks.configure(physical_dice=True)
    gempunks.start_session()
    gempunks.character("Grue", None, hidden=False)
    return gempunks.character("Crew", gempunks.player, {"Bluff": 2, "Nature": 1}, regiment_size=3)


def field(phone, name, within=".roller-options"):
    return phone.page.locator(f"{within} [name={name}]")


def latest():
    roll = Roll.objects.filter(who="Crew").latest("created_at")
    return roll, sum(value for label, value in roll.parts if label == "modifier")


def test_each_action_has_its_own_modifier_and_dice(browse, gempunks, crew):
    phone = Phone(browse(gempunks, gempunks.player))
    field(phone, "modifier").fill("3")
    field(phone, "dice").fill("1")
    phone.open_action("Frighten")
    phone.act("Roll", "#action")
    expect(phone.page.locator("#action")).to_contain_text("Choose at least one")
    phone.tap("Grue", "checkbox", "#action")
    phone.act("Roll", "#action")
    roll, modifier = latest()
    assert (roll.faces, roll.physical, modifier) == ([1], True, 3)

    field(phone, "dice").fill("6")
    phone.open_action("Lie")
    expect(phone.page.locator("#unused-choices")).to_contain_text("Physical dice")
    phone.write(phone.page.get_by_label("What you say"), "We are inspectors.")
    phone.act("Roll", "#action")
    roll, modifier = latest()
    assert (roll.physical, modifier) == (False, 0)

    phone.tap("All 3", "checkbox")
    phone.open_action("Care")
    field(phone, "modifier", "#action").fill("9")
    phone.tap("Cancel")
    phone.open_action("Care")
    phone.tap("Grue", "radio", "#action")
    phone.act("Roll", "#action")
    roll, modifier = latest()
    assert (len(roll.faces), roll.physical, modifier) == (3, False, 0)
    assert roll.about == "Caring for Grue"


def test_the_end_of_a_session_leaves_the_table_to_whoever_is_writing(browse, gempunks, crew):
    phone, idle = Phone(browse(gempunks, gempunks.player)), browse(gempunks, gempunks.player)
    phone.open_action("Lie")
    phone.write(phone.page.get_by_label("What you say"), "We are inspectors.")
    phone.tap("Grue", "checkbox", "#action")
    end_session(gempunks.gm, gempunks.campaign.open_session())
    expect(idle.get_by_role("link", name="Roll anyway")).to_be_visible()
    expect(phone.page.locator(".session-name")).to_have_text("No session")
    phone.act("Roll", "#action")
    assert latest()[0].about == "We are inspectors."


def test_an_answer_to_a_call_takes_what_was_typed_above_the_sheet(browse, gempunks, crew):
    phone = Phone(browse(gempunks, gempunks.player))
    field(phone, "dice").fill("1 1 6")
    call_cells(gempunks.gm, [(crew, gempunks.key("Nature"))], dc=5)
    expect(field(phone, "dice", "#asked")).to_have_value("1 1 6")
    field(phone, "modifier").fill("-2")
    phone.tap("All 3", "checkbox", "#asked")
    expect(phone.page.locator("#asked[data-settling]")).to_have_count(0)
    phone.act("Roll Nature", "#asked")
    roll, modifier = latest()
    assert (roll.faces, modifier, roll.outcome) == ([1, 1, 6], -2, "1 of 3 succeed")

    phone.roll("Bluff")
    roll, modifier = latest()
    assert (len(roll.faces), roll.physical, modifier) == (1, False, 0)


def test_what_is_typed_while_a_reply_is_on_its_way_is_for_the_next_roll(browse, gempunks, crew):
    phone = Phone(browse(gempunks, gempunks.player))

    def reply_late(route):
        reply = route.fetch()
        field(phone, "modifier").fill("-1")
        route.fulfill(response=reply)

    field(phone, "modifier").fill("2")
    field(phone, "dice").fill("4")
    phone.page.route("**/roll/", reply_late)
    phone.roll("Bluff")
    expect(field(phone, "dice")).to_have_value("")
    expect(field(phone, "modifier")).to_have_value("-1")


def test_a_hundred_large_dice_leave_the_dice_box_in_view(browse, gempunks, crew):
    phone = Phone(browse(gempunks, gempunks.player))
    phone.open_log()
    phone.write(field(phone, "notation", "#plain-dice"), "100d1000")
    phone.act("Roll dice")
    expect(phone.page.locator("#plain-dice")).to_be_in_viewport(ratio=1)
    expect(phone.strip.locator("strong")).to_be_in_viewport(ratio=1)
