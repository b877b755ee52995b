"""From the set-up link to a refused second attempt, as a new GM and a new player would go."""

import re

import pytest
from playwright.sync_api import expect

from rollkeeper.hosting.first_start import set_up_path
from tests.browser.acts import press
from tests.browser.conftest import LAPTOP


def sign_up(page, name, button):
    page.get_by_label("Choose a username").fill(name)
    page.get_by_label("Choose a password").fill("salt and lanterns")
    press(page, button)


@pytest.mark.parametrize(
    ("game", "raises", "left", "faces", "result"),
    [
        ("The Lands of Xina", 4, "34 points left", (3, 3, 3), "Solid success"),
        ("Gempunks", 4, "84 points left", (5,), "Total 9"),
    ],
)
def test_a_group_s_first_evening(browse, dice, game, raises, left, faces, result):
    gm, player = browse(viewport=LAPTOP), browse()
    gm.goto(set_up_path())
    gm.get_by_label("sample campaigns").uncheck()
    sign_up(gm, "Morgan", "Create account")
    press(gm, "New campaign", "link")
    gm.get_by_label("Name").fill("First Light")
    gm.get_by_label(game).check()
    press(gm, "Create campaign")
    press(gm, "Invite players")

    player.goto(gm.get_by_label("Link", exact=True).input_value())
    sign_up(player, "Sam", "Join")
    press(player, "Create a character", "link")
    player.get_by_label("Name").fill("Wren")
    press(player, "Choose skills")
    player.get_by_label("Find a skill").fill("history")
    for _ in range(raises):
        press(player, "Raise History")
    expect(player.locator("#plan-total")).to_have_text(left)
    press(player, "Save")
    dice(*faces)
    press(player, re.compile("^Roll History"))
    expect(player.locator("#strip-result")).to_contain_text(result)

    press(gm, "Story", "link")
    gm.locator("#sidebar-facts a").click()
    press(gm, "New fact", "link")
    gm.get_by_label("Question").fill("Who built the tower?")
    gm.get_by_text("What a worse roll tells them").click()
    for text in ("Answer", "Clue", "Lead", "Falsehood"):
        gm.get_by_label(text, exact=True).fill(f"{text}: dwarves.")
    gm.get_by_label("History", exact=True).check()
    press(gm, "Save")
    press(gm, "Everyone", "checkbox")
    press(gm, "Ask")

    press(player, re.compile("^Table"), "link")
    stale = player.context.new_page()
    stale.route_web_socket(re.compile("live"), lambda socket: None)
    stale.goto(player.url)
    stale.route(player.url, lambda route: route.abort())
    dice(*faces)
    player.locator("main").get_by_role("button", name="Roll History").first.click()
    expect(player.locator("main")).to_contain_text("Answer: dwarves.")

    stale.locator("main").get_by_role("button", name="Roll History").first.click()
    expect(stale.get_by_role("alert")).to_contain_text("Wren has already rolled for this")
    expect(stale.get_by_role("alert")).to_contain_text("Answer: dwarves.")
    expect(gm.locator("#record")).to_contain_text(re.compile("Wren.*Locked.*Refused 1 retry", re.S))
