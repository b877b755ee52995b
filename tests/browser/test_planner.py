import pytest
from playwright.sync_api import expect

from characters.services.awards import award_points
from tests.browser.acts import DOUBLE_TAP_MS, press
from tests.characters.planning import create, in_play, left, levels, plan, waiting


@pytest.fixture
def open_planner(site, browse):
    def opened(table, character):
        page = browse(table, table.player)
        page.goto(table.url("characters:plan", character))
        return page

    return opened


def row(page, name):
    return page.locator(
        ".plan-row", has=page.get_by_role("button", name=f"Raise {name}", exact=True)
    )


def test_typing_stays_and_only_save_saves(xina, open_planner):
    wren = in_play(xina, {"Bow": 4})
    page = open_planner(xina, wren)
    press(page, "Raise Boxing")
    row(page, "Boxing").get_by_text("Exact points").click()
    points = row(page, "Boxing").get_by_label("Points in it")
    points.press("End")
    points.press("Backspace")
    page.keyboard.type("8")
    expect(page.locator("#plan-total")).to_have_text("28 points left")

    study = row(page, "Boxing").get_by_label("How was it studied?")
    study.fill("At the fair")
    study.press("Enter")
    page.context.set_offline(True)
    press(page, "Save")
    expect(page.locator("#notice")).to_contain_text("did not answer")
    assert left(wren) == 36

    page.context.set_offline(False)
    page.wait_for_timeout(DOUBLE_TAP_MS)
    press(page, "Save")
    expect(page.locator("#waiting")).to_contain_text("Boxing: untrained → 11")
    assert waiting().why == "At the fair"


def test_a_plan_outlasts_searches_awards_and_someone_else_s_save(xina, open_planner):
    draft = create(xina)
    page = open_planner(xina, draft)
    press(page, "Raise Bow")
    page.get_by_label("Find a skill").fill("wounds")
    press(page, "Raise First Aid")
    award_points(xina.gm, 10)
    expect(page.locator("#plan-total")).to_have_text("48 points left")

    plan(xina, xina.gm, draft, {"Filch": 4})
    expect(page.locator("#plan-total")).to_have_text("44 points left")
    press(page, "Save")
    expect(page.locator("#plan-refusal")).to_contain_text("is now “Filch”")
    press(page, "Raise First Aid")
    expect(page.locator("#plan-refusal")).to_be_hidden()
    press(page, "Lower First Aid")
    page.wait_for_timeout(DOUBLE_TAP_MS)
    press(page, "Save")
    expect(page.locator("#sheet-points")).to_contain_text("44 of 50")
    assert levels(draft) == {"Bow": 8, "Filch": 10, "First Aid": 9}


def test_a_raise_is_priced_from_what_someone_else_has_since_saved(xina, open_planner):
    draft = create(xina)
    page = open_planner(xina, draft)
    press(page, "Raise Bow")
    left = page.locator("#plan-total").inner_text()
    with page.expect_response(lambda reply: "x-live" in reply.request.headers):
        plan(xina, xina.gm, draft, {"Bow": 8})
    expect(row(page, "Bow").locator("[data-amount]")).to_have_attribute("value", "8")
    expect(page.locator("#plan-total")).to_have_text(left)


def test_each_subject_has_a_row_and_one_on_the_sheet_is_not_overwritten(xina, open_planner):
    draft = create(xina)
    plan(xina, xina.player, draft, {"Area Lore": {"amount": 8, "new_subject": "Velmark"}})
    page = open_planner(xina, draft)
    blanks = row(page, "Area Lore")
    press(page, "Raise Area Lore")
    expect(blanks.first.locator("[data-note]")).to_contain_text("subject")
    expect(page.locator("#plan-total")).to_have_text("31 points left")
    blanks.first.get_by_label("Subject").fill("VELMARK")
    expect(blanks.first).to_contain_text("Area Lore [Velmark] is already on the sheet")
    expect(page.locator("#plan-total")).to_have_text("32 points left")

    blanks.first.get_by_label("Subject").fill("Ur")
    expect(blanks).to_have_count(2)
    blanks.last.get_by_role("button", name="Raise").click()
    blanks.nth(1).get_by_label("Subject").fill("Ys")
    press(page, "Save")
    expect(page.locator("#sheet-points")).to_contain_text("30 of 40")
    assert levels(draft) == {"Area Lore [Ur]": 9, "Area Lore [Velmark]": 13, "Area Lore [Ys]": 9}


def test_a_subfield_opens_with_its_bonus_and_asks_for_its_subject(gempunks, open_planner):
    page = open_planner(gempunks, create(gempunks))
    for _ in range(3):
        press(page, "Raise History")
    history = row(page, "History")
    history.get_by_label("Subfield 1").select_option(label="a nation")
    history.get_by_label("Which?", exact=True).first.fill("Velmark")
    press(page, "Save")
    expect(page.locator("#ledger")).to_contain_text("subfield: a nation: Velmark")


def test_lists_narrow_as_one_types_and_skills_are_suggested(site, xina, browse):
    for name in ("Élodie", "Grue"):
        xina.character(name)
    page = browse(xina, xina.gm)
    page.goto(xina.url("characters:list"))
    page.get_by_label("Find a character").fill("elod")
    expect(page.locator(".person-name")).to_have_text(["Élodie"])
    page.reload()
    expect(page.locator(".person-name")).to_have_text(["Élodie"])

    page.get_by_role("link", name="New NPC").click()
    page.get_by_label("Skill 1", exact=True).fill("saddle")
    expect(page.locator("#skill-names option")).to_have_count(1)
    expect(page.locator("#skill-names option")).to_have_attribute("value", "Mounted Archery")


def test_a_match_is_in_view_however_long_the_plan(xina, open_planner):
    page = open_planner(xina, create(xina))
    for number in range(5):
        page.get_by_role("button", name="Raise").nth(2 * number).click()
    total = page.locator("#plan-total").inner_text()
    page.get_by_label("Find a skill").fill("wounds")
    expect(page.locator("#also-planned .is-touched")).to_have_count(5)
    expect(row(page, "First Aid")).to_be_in_viewport()
    expect(page.locator("#plan-total")).to_have_text(total)
