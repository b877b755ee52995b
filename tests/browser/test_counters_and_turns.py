"""A fight and a chase, from a GM's laptop or phone and a player's phone."""

import re

import pytest
from playwright.sync_api import expect

from characters.services.counters import add_counters
from table.services.turns import start_turns
from tests.browser.acts import GMTable, Phone
from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.test_taps import PAGE_IS_STILL
from tests.cast import Table
from tests.rolls.playing import call
from tests.table.evening import set_the_evening


def add(gm, name, owner, maximum, seen_by=None):
    gm.page.get_by_text("More…").click()
    form = gm.page.locator("#new-counter")
    form.get_by_label("Name").fill(name)
    form.locator("[name=owner]").select_option(label=owner)
    form.get_by_label("Maximum").fill(maximum)
    if seen_by:
        form.get_by_label("Who else sees it").select_option(label=seen_by)
    gm.act("Add the counter")
    expect(form.get_by_label("Name")).to_be_empty()


def tick(screen, label):
    screen.tap(re.compile(f"^{label}"), "checkbox")


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_fight(browse, site, viewport):
    table = set_the_evening(Table("xina" if viewport is LAPTOP else "gempunks"))
    add_counters(table.gm, [table.grue], "Hit points", maximum=6)
    gm = GMTable(browse(table, table.gm, viewport=viewport))
    petra = Phone(browse(table, table.player))
    own = petra.page.locator("#own-tracked")
    if viewport is PHONE:
        gm.tap("Party", "radio")
    add(gm, "Hit points", "The party", "9")
    add(gm, "The tide turns", "A clock", "6", "Everyone")

    # The player has begun a change of their own when the GM's arrives, and both count.
    tick(petra, "Petra Voss: Hit points")
    petra.page.get_by_label("Amount").fill("4")
    gm.taps = 0
    tick(gm, "Petra Voss: Hit points")
    gm.act("−2")
    assert gm.taps == 2
    expect(own).to_contain_text("7 / 9")
    petra.act("Take")
    expect(gm.page.locator(".counter-line td").first).to_have_text("3 / 9")
    for screen in (gm, petra):
        expect(screen.page.locator("#counter-bar")).to_be_hidden()

    gm.act(re.compile("^Advance: The tide turns"))
    expect(own.get_by_role("img", name="1 / 6")).to_be_visible()
    own.get_by_label("Status").fill("Winded")
    with petra.acting():
        own.get_by_label("Status").press("Enter")
    expect(gm.page.locator("#party-grid thead")).to_contain_text("Winded")

    gm.page.get_by_text("More…").click()
    gm.act("Take turns")
    gm.act("Begin the first turn")
    expect(own).to_contain_text("Your turn")
    gm.page.get_by_text("Sort, add or end").click()
    gm.act("Earlier: Foreman Grue")
    gm.page.get_by_text("Sort, add or end").click()
    gm.act("Next turn")
    expect(own.locator("[aria-current]")).to_have_text("Quill")
    tick(gm, "Foreman Grue: Hit points")
    gm.act("−1")
    expect(gm.page.locator("#turn-order")).to_contain_text("5 / 6")
    expect(own).not_to_contain_text("5 / 6")
    assert all(screen.page.evaluate(PAGE_IS_STILL) for screen in (gm, petra))


def test_clocks_and_turns_leave_a_gm_s_phone_room_to_tick_a_second_level(browse, site):
    table = set_the_evening(Table("xina"))
    for name in ("The storm", "The flood", "The inspector"):
        add_counters(table.gm, [None], name, maximum=6)
    start_turns(table.gm)
    gm = GMTable(browse(table, table.gm, viewport=PHONE))
    gm.tap("Party", "radio")
    gm.page.locator("#grid-rows td input").first.check()
    expect(gm.page.locator("#grid-rows tr").nth(2)).to_be_in_viewport(ratio=0.9)


def test_a_fight_leaves_a_short_phone_room_for_the_call(browse, site):
    table = set_the_evening(Table("xina"))
    for name in ("The storm", "The flood"):
        add_counters(table.gm, [None], name, maximum=6, visibility="everyone")
    add_counters(table.gm, [table.petra], "Hit points", maximum=6)
    start_turns(table.gm)
    call(table, table.petra, skill="History")
    page = browse(table, table.player, viewport={"width": 375, "height": 520})
    expect(page.locator("#asked").get_by_role("button", name="Pass")).to_be_in_viewport(ratio=1)
