"""A GM on a laptop and two players on phones, none of whom reloads."""

import re

import pytest
from playwright.sync_api import expect

from rolls.models import Roll
from tests.browser.conftest import LAPTOP
from tests.rolls.playing import roll


@pytest.fixture
def table(site, xina):
    xina.wren = xina.character("Wren", xina.player, {"Lockpicking": 12, "Filch": 13})
    xina.odo = xina.character("Odo", xina.other, {"Lockpicking": 10, "History": 12})
    return xina


@pytest.fixture
def screens(browse, table):
    return (
        browse(table, table.gm, viewport=LAPTOP),
        browse(table, table.player),
        browse(table, table.other),
    )


def log_of(page):
    return page.get_by_role("log").locator(".entry")


def tap(page, name, role="button"):
    page.get_by_role(role, name=name, exact=isinstance(name, str)).click()


def test_a_call_takes_three_taps_and_its_answers_come_back_together(screens, dice):
    gm, wren, odo = screens
    tap(gm, "Lockpicking", "checkbox")
    tap(gm, "Complex −2", "radio")
    tap(gm, "Call")
    expect(gm.locator(".outstanding b")).to_have_text(["Odo", "Wren"])

    dice(1, 3, 4)
    tap(wren, "Roll Lockpicking 12 · 50%")
    expect(wren.locator(".call")).to_contain_text("Noteworthy success")
    expect(log_of(odo)).to_contain_text(["Noteworthy success"])
    expect(gm.locator(".outstanding b")).to_have_text(["Odo"])

    tap(odo, "Decline")
    expect(gm.locator(".call .entry")).to_contain_text(["Odo does not try", "Noteworthy success"])


def test_a_blind_roll_reaches_the_players_only_when_it_is_revealed(screens, dice):
    gm, wren, odo = screens
    tap(gm, "Wren: Filch 13", "checkbox")
    tap(gm, "Blind", "radio")
    tap(gm, "Call")
    dice(6, 6, 5)
    wren.locator(".call").get_by_role("button", name="Roll Filch").click()
    expect(log_of(wren)).to_contain_text(["The GM has the result"])
    expect(log_of(gm)).to_contain_text(["Terrible failure"])
    assert "Terrible failure" not in wren.content() + odo.content()
    expect(log_of(odo)).to_have_count(0)

    tap(gm, "Reveal to everyone")
    for phone in (wren, odo):
        expect(log_of(phone)).to_contain_text(["Terrible failure"])


def test_after_a_dropped_connection_nothing_is_missed_or_doubled(screens, site, table):
    _, wren, odo = screens
    tap(wren, "Roll Filch")
    expect(log_of(odo)).to_have_count(1)
    site.stop()
    expect(odo.locator("#offline")).to_be_visible()
    roll(table, table.player, table.wren, "DX")
    table.post(table.gm, "rolls:void", Roll.objects.last(), reason="Missed while away")
    site.start()
    expect(log_of(odo)).to_contain_text(["Wren DX", "Missed while away"])
    expect(odo.locator("#offline")).to_be_hidden()
    tap(wren, "Roll IQ")
    expect(log_of(odo)).to_contain_text(["Wren IQ", "Wren DX", "Wren Filch"])
    expect(log_of(odo)).to_have_count(3)


def test_where_websockets_are_blocked_the_page_polls(browse, table):
    odo = browse(table, table.other)
    odo.route_web_socket(re.compile("live"), lambda socket: socket.close())
    odo.reload()
    roll(table, table.player, table.wren, "DX")
    expect(log_of(odo)).to_contain_text(["Wren DX"])


def test_what_others_do_leaves_typing_focus_and_scroll_alone(screens, table):
    gm, wren, odo = screens
    question = gm.get_by_label("New question")
    question.press_sequentially("Who built")
    odo.get_by_text("Roll plain dice").click()
    label = odo.get_by_label("What for")
    label.press_sequentially("Days of")
    place = label.bounding_box()["y"]

    tap(wren, "Roll Filch")
    table.post(table.gm, "rolls:call", pick="all:HT")
    for page, field, typed in ((gm, question, "Who built"), (odo, label, "Days of")):
        expect(log_of(page)).to_have_count(1)
        expect(page.locator(".call")).to_have_count(1)
        expect(field).to_be_focused()
        expect(field).to_have_value(typed)
    assert label.bounding_box()["y"] == pytest.approx(place, abs=2)

    tap(odo, re.compile("Something new"), "link")
    expect(odo.locator(".call")).to_be_in_viewport()
    expect(odo.locator("#nudge")).to_be_hidden()


def test_two_taps_are_one_roll_and_a_difficulty_counts_once(browse, table):
    wren = browse(table, table.player, has_touch=True)
    tap(wren, "Complex −2", "radio")
    row = wren.locator(f"#row-{table.key('Lockpicking')}")
    expect(row).to_contain_text("50%")
    button = row.get_by_role("button", name="Roll Lockpicking")
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 150) }")
    expect(row.locator(".result")).to_contain_text("Complex −2 = 10")
    expect(row).to_contain_text("74.1%")
    wren.wait_for_timeout(700)
    assert Roll.objects.count() == 1
    button.tap()
    expect(log_of(wren)).to_have_count(2)
    assert [each.target for each in Roll.objects.reverse()] == [10, 12]


def test_a_refusal_is_shown_and_keeps_the_typing(browse, table):
    wren = browse(table, table.player)
    wren.get_by_label("Modifier").fill("two")
    tap(wren, "Roll Filch")
    expect(wren.get_by_role("alert")).to_contain_text("Enter a whole number")
    expect(wren.get_by_label("Modifier")).to_have_value("two")


def test_an_unprepared_question_is_rolled_in_one_form_and_worded_afterwards(screens, dice):
    gm, wren, odo = screens
    gm.get_by_label("New question").fill("Who built the tower?")
    gm.get_by_label("Skill", exact=True).select_option(label="History")
    dice(1, 2, 3)
    tap(gm, "Roll it for them")
    expect(odo.locator("#waiting")).to_contain_text("The GM is wording the result")
    gm.get_by_label("Answer for Odo").fill("Dwarf sappers.")
    tap(gm, "Tell them")
    expect(odo.locator("#waiting")).to_contain_text("Dwarf sappers.")
    assert "tower" not in wren.content()

    gm.get_by_label("New question").fill("Who were the tower's builders?")
    expect(gm.locator("#similar")).to_contain_text("Rolled by Odo")


def test_times_are_shown_in_the_viewer_s_zone(browse, table):
    roll(table, table.player, table.wren, "DX")
    Roll.objects.update(created_at="2026-06-01T12:00Z")
    odo = browse(table, table.other, timezone_id="Asia/Tokyo")
    expect(log_of(odo).locator("time")).to_have_text("1 Jun 2026, 21:00")
