"""Defined games, from New campaign to the end of a session."""

import re

from playwright.sync_api import expect

from campaign.models import Campaign
from characters.services.rules.house_rules import set_house_rules
from rolls.models import Roll
from tests.browser.accessibility import violations_on
from tests.browser.acts import GMTable, Phone, press
from tests.browser.conftest import LAPTOP
from tests.cast import Table
from tests.characters.planning import confirm, edit
from tests.rolls.playing import last_roll
from tests.table.evening import set_the_evening


def fill_row(page, row, **values):
    for name, value in values.items():
        field = page.locator(f"[name={row}-{name}]")
        field.select_option(label=value) if name in ("tone", "boundary", "tells") else field.fill(
            value
        )


def test_a_game_that_is_no_preset_is_built_in_the_form_and_rolled(site, browse, dice):
    table = Table("2d6")
    page = browse(table, table.gm, viewport=LAPTOP)
    page.goto(table.url("characters:rules"))
    press(page, "The game", "link")
    page.get_by_label("How many dice").fill("3")
    expect(page.locator("#chart-rule")).to_have_text("Roll 3d6, and add your bonus.")
    page.get_by_label("A difficulty is").select_option(label="A target to reach")
    expect(page.locator("#game-chart")).to_contain_text("need named values")
    page.get_by_label("The usual target").fill("11")
    fill_row(page, "steps0", name="Fair", value="11")
    fill_row(page, "steps1", name="Steep", value="15")
    fill_row(page, "degrees0", number="0")
    fill_row(page, "degrees1", name="Near miss", number="-2")
    fill_row(page, "degrees3", name="Triumph", tone="Success", boundary="At least", number="5")
    page.get_by_label("Skills", exact=True).fill("Riding (Gra)\nWits: Lore, Tracking")
    expect(page.locator("#chart-legend span")).to_have_text(
        ["Triumph", "Success", "Near miss", "Miss"]
    )
    expect(page.get_by_role("row", name=re.compile(r"^\+0 "))).to_contain_text("74.1%")
    page.get_by_label("Against", exact=True).select_option(label="Difficulty 15")
    expect(page.get_by_role("row", name=re.compile(r"^\+0 "))).to_contain_text("25.9%")
    assert list(violations_on(page)) == []
    press(page, "Save")
    expect(page.locator("#skills strong")).to_have_text(["Lore", "Riding", "Tracking"])

    player = browse(table, table.player)
    press(player, "Create a character", "link")
    player.get_by_label("Name").fill("Wren")
    player.get_by_label("Wits").fill("2")
    press(player, "Choose skills")
    press(player, "Raise Lore")
    press(player, "Save")
    phone = Phone(player)
    phone.choose(dc="Steep (15)")
    dice(3, 3, 4)
    phone.roll("Lore")
    expect(phone.strip.locator(".is-partial strong")).to_have_text("Near miss")
    assert Campaign.objects.get().game.outcomes[0] == "Triumph"


def test_a_called_check_with_edge_is_failed_and_pushed(site, browse, dice):
    table = set_the_evening(Table("percentile"))
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    quill = Phone(browse(table, table.other))
    gm.choose("Quill")
    gm.tap("History", "checkbox", "#grid-rows")
    gm.page.locator("#call").get_by_label("Edge").select_option(label="Penalty die")
    gm.call(terms="Hard")
    dice(12, 4)
    quill.answer("History")
    expect(quill.strip).to_contain_text("Rolled 42 (Penalty die) against History 60, needing Hard")
    dice(7, 2)
    quill.act("Push")
    expect(quill.strip.locator(".is-success strong")).to_have_text("Hard")
    expect(quill.strip.get_by_role("button")).to_have_count(0)
    expect(gm.log).to_contain_text("Pushed roll of History")
    assert (Roll.objects.count(), last_roll().faces) == (2, [7, 27])


def test_a_chosen_difficulty_follows_its_name_through_an_edit_to_the_game(site, browse):
    table = set_the_evening(Table("percentile"))
    menu = browse(table, table.other).locator(".roller-options select").first
    menu.select_option(label="Extreme")
    confirm(edit(table, table.gm, "characters:edit_game", **{"degrees2-name": ""}))
    expect(menu).not_to_contain_text("Hard")
    expect(menu.locator(":checked")).to_have_text("Extreme")


def test_a_push_takes_the_dice_typed_above_the_sheet(site, browse):
    table = set_the_evening(Table("percentile"))
    set_house_rules(table.gm, physical_dice=True)
    quill = Phone(browse(table, table.other))
    typed = quill.page.locator(".roller-options").get_by_label("Physical dice")
    typed.fill("77")
    quill.roll("History")
    expect(quill.strip.get_by_label("Physical dice")).to_have_value("")
    typed.fill("8")
    quill.act("Push")
    expect(quill.strip).to_contain_text("Rolled 8 ")
    expect(typed).to_have_value("")


def test_an_imported_game_s_skills_replace_those_that_were_being_typed(site, browse):
    table = Table("fudge")
    gm = browse(table, table.gm, viewport=LAPTOP)
    gm.goto(table.url("characters:edit_game"))
    gm.locator("[name=skills]").fill("Knitting")
    gm.goto(table.url("characters:load_game"))
    gm.locator("[name=preset]").select_option("percentile")
    press(gm, "Open")
    press(gm, "Save")
    expect(gm.get_by_role("heading", name="Rules", exact=True)).to_be_visible()
    assert table.skill("Brawling").base == 25
    gm.goto(table.url("characters:edit_game"))
    expect(gm.locator("#drafts textarea")).to_have_value("Knitting")
