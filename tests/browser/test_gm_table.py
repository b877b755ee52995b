"""The GM's call bar and box: what is lit is what counts, and the keyboard can do all of it."""

import pytest
from playwright.sync_api import expect

from characters.services.lifecycle import set_hidden
from rolls.models import Attempt, Fact, JournalEntry, Offer, Roll
from tests.browser.accessibility import violations_on
from tests.browser.acts import GMTable, Phone
from tests.browser.conftest import LAPTOP
from tests.table.evening import QUESTION, TEXTS, prepare, set_the_evening

# Links inside a sentence are exempt, as they are in WCAG.
SMALL_TARGETS = """() => [
  ...document.querySelectorAll("a, button, summary, select, input, textarea")]
  .filter((target) => target.checkVisibility())
  .filter((target) => !target.matches("p a, .visually-hidden-focusable"))
  .map((target) => [target, (target.closest("label") ?? target).getBoundingClientRect()])
  .filter(([, box]) => box.width < 43.5 || box.height < 43.5)
  .map(([target, box]) => `${box.width} × ${box.height} ${target.outerHTML.slice(0, 120)}`)"""


@pytest.fixture
def table(site, gempunks):
    return set_the_evening(gempunks)


@pytest.fixture
def gm(browse, table):
    return GMTable(browse(table, table.gm, viewport=LAPTOP))


def test_the_cells_the_dc_and_the_toggles_that_are_lit_are_what_is_rolled(gm):
    gm.tick("Quill", "Nature")
    gm.tick("Petra", "History")
    gm.page.get_by_label("Another DC").fill("12")
    expect(gm.page.locator("#call [name=dc]:checked")).to_have_count(0)
    gm.tap("Quill: forests +2?", "checkbox")
    gm.call(terms="DC 4", roll=True)
    rolled = {(r.who, r.what, r.target, r.total - r.faces[0]) for r in Roll.objects.all()}
    assert rolled == {("Quill", "Nature", 4, 6), ("Petra Voss", "History", 4, 1)}
    expect(gm.page.get_by_text("Quill: forests +2?")).to_be_hidden()


def test_an_act_s_result_comes_in_the_reply_to_its_own_post(gm):
    gm.page.route(
        "**/c/**",
        lambda route: route.abort() if route.request.method == "GET" else route.continue_(),
    )
    gm.put(QUESTION)
    expect(gm.log.locator(".line")).to_have_count(4)


def test_a_picked_fact_keeps_its_rules(gm, table, dice):
    detail = prepare(table, "Who forged the mine's seal?", kind="critical_detail", dc=14, **TEXTS)
    gm.choose("Quill")
    gm.look_up("Whose seal was forged?")
    gm.tap(detail.question, "radio")
    expect(gm.page.locator("#fact-terms")).to_contain_text("DC 14")
    dice(4)
    gm.act("Roll", "#question")
    assert Attempt.objects.values_list("fact", "band").get() == (detail.id, "no_idea")

    gm.tap(QUESTION, within="#scene")
    gm.choose("Tam")
    gm.act("Tell: Clue")
    told = JournalEntry.objects.get(fact=table.fact)
    assert (told.character, told.text) == (table.tam, TEXTS["clue"])


def test_subfields_foreign_and_deduced_are_settled_by_name_before_the_die(gm, dice):
    gm.choose("Quill", "Tam")
    gm.look_up("What grows in Velmark?")
    for name in ("Nature", "Quill: forests +2?", "Deduced?"):
        gm.tap(name, "checkbox", "#question")
    gm.page.get_by_text("Foreign…").click()
    gm.tap("Foreign to Tam?", "checkbox")
    dice(6, 6)
    gm.act("Roll", "#question")
    assert dict(Roll.objects.values_list("who", "total")) == {"Quill": 7, "Tam": 0}

    gm.look_up("What grows here?")
    expect(gm.page.locator("#question [type=checkbox]:checked")).to_have_count(0)


def test_an_evening_from_the_keyboard(gm, table):
    keys, box = gm.page.keyboard, gm.page.locator("#box")
    keys.press("/")
    keys.type("2d6+1 days of water")
    with gm.acting():
        keys.press("Enter")
    assert Roll.objects.get().about == "days of water"
    expect(box).to_have_value("")
    expect(box).to_be_focused()

    keys.type("Where do eels come from?")
    keys.press("Enter")
    expect(gm.page.locator("#question [name=skills]").first).to_be_focused()
    assert Fact.objects.count() == 1, "Enter alone spends no attempt"
    keys.press("Space")
    ask = gm.page.locator("#question").get_by_role("button", name="Ask")
    for _ in range(20):
        if not ask.evaluate("button => button === document.activeElement"):
            keys.press("Tab")
    with gm.acting():
        keys.press("Enter")
    assert Offer.objects.count() == 4
    expect(box).to_be_focused()

    gm.page.get_by_role("checkbox", name="Arcana", exact=True).focus()
    for key in ("ArrowDown", "ArrowRight", "Space"):
        keys.press(key)
    expect(gm.page.locator("#call-words")).to_have_text("Petra Voss’s Bluff")
    keys.press("Escape")
    expect(gm.page.locator("#grid-rows :checked")).to_have_count(0)


def test_the_absent_are_left_out_and_a_skill_is_a_search_away(browse, site, xina):
    table = set_the_evening(xina)
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    gm.page.get_by_text("Playing tonight").click()
    gm.act("Wren", "#playing")
    expect(gm.page.locator("#party-grid .head-name")).to_have_text(["Petra", "Quill", "Tam"])
    expect(gm.page.locator("#grid-rows")).not_to_contain_text("Throwing")
    gm.look_up("throw")
    gm.tap("Throwing", within="#found-skills")
    expect(gm.page.locator("#call-words")).to_have_text("Throwing for everyone")
    gm.call(roll=True)
    assert sorted(Roll.objects.values_list("who", flat=True)) == ["Petra Voss", "Quill", "Tam"]


def test_a_chosen_head_that_leaves_is_not_replaced_by_everyone(browse, site, xina):
    table = set_the_evening(xina)
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    gm.page.locator("#party-grid").get_by_label("Wren", exact=True).check()
    gm.page.get_by_text("Playing tonight").click()
    gm.act("Wren", "#playing")
    gm.look_up("the well is poisoned")
    expect(gm.page.locator("#offer-tell")).to_have_text("Tell nobody")
    gm.page.locator("#everyone").check()
    expect(gm.page.locator("#offer-tell")).to_have_text("Tell everyone")


def faults_on(page):
    yield from page.evaluate(SMALL_TARGETS) if page.viewport_size != LAPTOP else ()
    yield from violations_on(page)


@pytest.mark.parametrize("game", ["gempunks", "xina"])
def test_both_screens_are_accessible_in_mid_session(browse, site, game, request):
    table = set_the_evening(request.getfixturevalue(game))
    calm = {"reduced_motion": "reduce"}
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP, **calm))
    gm.improvise("Where do eels come from?", table.lore, who=["Quill", "Tam"])
    gm.put(QUESTION, roll=False)
    gm.call(table.lore)
    gm.choose("Quill")
    gm.tap(table.wild, "checkbox", "#grid-rows")
    gm.look_up("ninth")
    for name in ("Scene", "Party", "Feed"):
        expect(gm.page.get_by_role("region", name=name, exact=True)).to_be_visible()
    faults = list(faults_on(gm.page))

    gm = GMTable(browse(table, table.gm, has_touch=True, is_mobile=True, **calm))
    faults += faults_on(gm.page)
    gm.tap("Party", "radio")
    gm.tap(table.wild, "checkbox", "#grid-rows")
    faults += faults_on(gm.page)
    assert gm.page.locator("#party").evaluate("pane => pane.scrollWidth <= pane.clientWidth")
    gm.tap("Feed 1", "radio")
    for words in ("ninth", "Grue"):
        gm.look_up(words)
        faults += faults_on(gm.page)

    petra = Phone(browse(table, table.player, has_touch=True, is_mobile=True, **calm))
    petra.roll(table.talk)
    faults += faults_on(petra.page)
    petra.open_log()
    faults += faults_on(petra.page)
    assert not faults, "\n".join(faults)


def test_a_question_is_withdrawn_from_the_feed_and_a_notice_leaves_call_in_reach(gm):
    gm.put(QUESTION, who=["Quill"])
    gm.put(QUESTION, roll=False)
    expect(gm.page.locator("#notice")).to_contain_text("Quill")
    notice, bar = (gm.page.locator(part).bounding_box() for part in ("#notice", "#call"))
    assert notice["y"] + notice["height"] <= bar["y"]

    gm.act(f"Withdraw: {QUESTION}")
    assert not Offer.objects.filter(state=Offer.State.OPEN).exists()
    assert Attempt.objects.count() == 1


def test_a_lie_to_a_hidden_npc_is_settled_and_the_npc_shown_from_the_table(gm, browse, table):
    set_hidden(table.gm, table.grue, hidden=True)
    phone = Phone(browse(table, table.player))
    phone.tap("Lie", "link")
    phone.write(phone.page.get_by_label("What you say"), "We are inspectors.")
    phone.act("Roll", "dialog")
    gm.act("Roll for Foreman Grue")
    assert Attempt.objects.get().character == table.grue

    gm.tap("Foreman Grue", within="#scene")
    gm.act("Show to everyone")
    table.grue.refresh_from_db()
    assert not table.grue.hidden


def test_all_of_a_found_npc_s_skills_fit_the_pane_in_a_game_with_no_statements(browse, xina):
    gm = GMTable(browse(set_the_evening(xina), xina.gm, viewport=LAPTOP))
    gm.look_up("Foreman Grue")
    assert gm.page.locator("#options").evaluate("pane => pane.scrollWidth <= pane.clientWidth")


def test_a_request_is_approved_without_leaving_the_table(gm, table):
    newcomer = table.character("Moth", table.player, status="draft")
    table.post(table.player, "characters:ask_to_play", newcomer)
    gm.page.get_by_role("button", name="Answer here").click()
    expect(gm.page.locator("#pending")).to_contain_text("Moth")
    assert list(violations_on(gm.page)) == []
    gm.page.get_by_role("button", name="Approve").click()
    expect(gm.page.locator("#approvals")).to_have_count(0)
    newcomer.refresh_from_db()
    assert newcomer.status == "in_play"
