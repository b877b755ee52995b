"""A GM on a laptop and two players on phones, none of whom reloads."""

import re

import pytest
from playwright.sync_api import expect

from rolls.models import Attempt, Roll
from tests.browser.acts import DOUBLE_TAP_MS, GMTable, Phone
from tests.browser.conftest import LAPTOP
from tests.rolls.playing import roll


@pytest.fixture
def table(site, xina):
    xina.wren = xina.character("Wren", xina.player, {"Lockpicking": 12, "Filch": 13})
    xina.odo = xina.character("Odo", xina.other, {"Lockpicking": 10, "History": 12})
    return xina


@pytest.fixture
def gm(browse, table):
    return GMTable(browse(table, table.gm, viewport=LAPTOP))


@pytest.fixture
def wren(browse, table):
    return Phone(browse(table, table.player, has_touch=True))


@pytest.fixture
def odo(browse, table):
    return Phone(browse(table, table.other))


def lines_of(screen):
    return screen.log.locator(".line")


def test_a_call_s_answers_come_back_as_one_block(gm, wren, odo, dice):
    gm.call("Lockpicking", "Complex −2")
    expect(gm.log.locator(".is-waiting b")).to_have_text(["Odo", "Wren"])

    dice(1, 3, 4)
    wren.answer("Lockpicking")
    expect(wren.strip).to_contain_text("Noteworthy success")
    expect(wren.asked).to_be_hidden()
    expect(odo.strip).to_contain_text("Noteworthy success")
    expect(gm.log.locator(".is-waiting b")).to_have_text(["Odo"])

    odo.decline()
    expect(lines_of(gm)).to_contain_text(["Odo does not try", "Noteworthy success"])
    assert gm.page.locator("main").inner_text().count("Noteworthy success") == 1


def test_the_strip_follows_a_reveal_and_a_void(gm, wren, odo, table, dice):
    gm.tick("Wren", "Filch")
    gm.call(visibility="Blind")
    dice(6, 6, 5)
    wren.answer("Filch")
    expect(wren.strip).to_contain_text("Only the GM sees the dice")
    expect(gm.log).to_contain_text("Terrible failure")
    assert "Terrible failure" not in wren.page.content() + odo.page.content()
    expect(lines_of(odo)).to_have_count(0)

    gm.page.on("dialog", lambda question: question.accept())
    gm.act("Reveal")
    for phone in (wren, odo):
        expect(phone.strip).to_contain_text("Terrible failure")

    table.post(table.gm, "rolls:void", Roll.objects.get(), reason="The purse was empty")
    expect(wren.strip).to_contain_text("Void: The purse was empty")


def test_after_a_dropped_connection_nothing_is_missed_or_doubled(wren, odo, site, table):
    wren.roll("Filch")
    expect(lines_of(odo)).to_have_count(1)
    site.stop()
    expect(odo.page.locator("#offline")).to_be_in_viewport()
    roll(table, table.player, table.wren, "DX")
    table.post(table.gm, "rolls:void", Roll.objects.last(), reason="Missed while away")
    site.start()
    expect(lines_of(odo)).to_contain_text(["DX", "Missed while away"])
    expect(odo.page.locator("#offline")).to_be_hidden()
    wren.roll("IQ")
    expect(lines_of(odo)).to_contain_text(["IQ", "DX", "Filch"])
    expect(lines_of(odo)).to_have_count(3)


def test_where_websockets_are_blocked_the_page_polls(odo, table):
    odo.page.route_web_socket(re.compile("live"), lambda socket: socket.close())
    odo.page.reload()
    roll(table, table.player, table.wren, "DX")
    expect(odo.strip).to_contain_text("Wren")


def test_what_others_do_leaves_typing_ticks_and_focus_alone(gm, odo, table):
    gm.choose("Odo")
    gm.tick("Wren", "Filch")
    gm.look_up("Who built it?")
    gm.tap("History", "checkbox", "#question")
    gm.page.locator("#box").focus()
    odo.choose(difficulty="Complex −2")
    odo.open_log()
    odo.page.get_by_label("Dice", exact=True).press_sequentially("2d6 days of")

    roll(table, table.player, table.wren, "Filch")
    table.post(table.gm, "table:call", characters=table.odo.id, rows="HT")
    expect(odo.asked).to_contain_text("HT")
    for screen, field, typed in (
        (gm, "#box", "Who built it?"),
        (odo, "[name=notation]", "2d6 days of"),
    ):
        expect(lines_of(screen)).to_have_count(2)
        expect(screen.page.locator(field)).to_be_focused()
        expect(screen.page.locator(field)).to_have_value(typed)
    expect(gm.page.locator("#call-words")).to_have_text("Wren’s Filch")
    expect(gm.page.locator("#tell-words")).to_have_text("Tell Odo")
    expect(gm.page.locator("#question").get_by_label("History")).to_be_checked()
    expect(odo.page.locator("#row-DX")).to_contain_text("25.9%")


def test_a_tap_tumbles_the_dice_at_once_and_two_taps_are_one_roll(wren, table):
    wren.choose(difficulty="Complex −2")
    row = wren.page.locator(f"#row-{table.key('Lockpicking')}")
    expect(row).to_contain_text("50%")
    tumbles_in_the_next_frame = row.get_by_role("button").evaluate(
        """async (button) => {
          button.click();
          await Promise.resolve();
          const tumbles = document.querySelector(".strip-rolling").offsetParent !== null;
          setTimeout(() => button.click(), 150);
          return tumbles;
        }"""
    )
    assert tumbles_in_the_next_frame
    expect(wren.strip).to_contain_text("Complex −2 = 10")
    expect(row).to_contain_text("74.1%")
    wren.page.wait_for_timeout(DOUBLE_TAP_MS)
    assert Roll.objects.count() == 1
    wren.roll("Lockpicking")
    assert [roll.target for roll in Roll.objects.reverse()] == [10, 12]


def test_a_refusal_is_shown_and_keeps_the_typing(wren):
    wren.page.get_by_label("Modifier").fill("two")
    wren.roll("Filch")
    expect(wren.page.get_by_role("alert")).to_contain_text("Enter a whole number")
    expect(wren.page.get_by_label("Modifier")).to_have_value("two")


def test_an_action_takes_the_choices_above_the_rows(wren, table):
    table.train(table.wren, "Acrobatics", 12)
    wren.page.reload()
    wren.choose(difficulty="Difficult −3", visibility="Private")
    wren.page.get_by_label("Modifier").fill("-1")
    wren.open_action("Jump")
    wren.act("Roll", "#action")
    stored = Roll.objects.get()
    assert (stored.visibility, stored.target) == ("private", 8)
    expect(wren.strip).to_contain_text("Difficult −3")
    expect(wren.page.locator("#action")).to_be_hidden()
    expect(wren.page.locator(".roller").get_by_label("Who sees it")).to_have_value("open")


def test_typed_faces_are_used_once(browse, table):
    table.configure(physical_dice=True)
    wren = Phone(browse(table, table.player))
    wren.open_log()
    faces = wren.page.get_by_label("Faces of physical dice")
    wren.page.get_by_label("Dice", exact=True).fill("2d6 days of water")
    faces.fill("2 5")
    wren.act("Roll dice")
    expect(wren.strip).to_contain_text("Total 7")
    expect(faces).to_have_value("")


def test_a_question_is_worded_afterwards_and_its_card_goes_once_read(gm, wren, odo, dice):
    dice(1, 2, 3)
    gm.improvise("Who built the tower?", "History")
    expect(gm.page.get_by_role("alert")).to_contain_text("Wren")
    expect(odo.asked).to_contain_text("The GM is wording the result")
    gm.page.get_by_text("Write it").click()
    gm.page.get_by_label("Answer for Odo").fill("Dwarf sappers.")
    gm.act("Tell them")
    expect(odo.asked).to_contain_text("Dwarf sappers.")
    assert "tower" not in wren.page.content()
    odo.act("Got it")
    expect(odo.asked).to_be_hidden()

    gm.look_up("Who were the tower's builders?")
    expect(gm.page.locator("#question")).to_contain_text("Rolled by Odo")
    assert Attempt.objects.count() == 1


def test_times_are_shown_in_the_viewer_s_zone(browse, table):
    roll(table, table.player, table.wren, "DX")
    Roll.objects.update(created_at="2020-06-01T20:00Z")
    odo = Phone(browse(table, table.other, timezone_id="Asia/Tokyo"))
    expect(odo.log.locator("time")).to_have_text("2 Jun 2020")


def test_a_refusal_in_an_action_s_form_is_not_dimmed(wren, table):
    table.train(table.wren, "Acrobatics", 12)
    wren.page.reload()
    wren.open_action("Jump")
    wren.page.context.set_offline(True)
    wren.tap("Roll", within="#action")
    wren.page.locator("#action").get_by_text("The server did not answer").click()
    expect(wren.page.locator(".notice:not(:empty)")).to_have_count(0)


def test_the_strip_shows_another_s_outcome_whole(wren, table, dice):
    long_named = table.character("Odo the Younger, of the Eastern Marches", table.other)
    dice(1, 2, 3, 6, 6, 5)
    wren.roll("Filch")
    roll(table, table.other, long_named, "DX")
    since = wren.strip.locator(".strip-since")
    expect(since).to_contain_text("Critical failure")
    assert since.evaluate("line => line.scrollWidth <= line.clientWidth")


def test_a_roll_s_link_can_be_copied(browse, table):
    roll(table, table.player, table.wren, "DX")
    page = browse(table, table.player, permissions=["clipboard-read"])
    page.goto(table.url("rolls:roll", Roll.objects.get()))
    page.get_by_role("button", name="Copy link").click()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
