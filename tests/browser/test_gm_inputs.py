"""The GM changes their mind, and does different things in a row. Each act gets what was meant."""

import pytest
from playwright.sync_api import expect

from rolls.models import Attempt, Call, Fact, JournalEntry, Roll
from story.models import NoteToSelf
from tests.browser.acts import DOUBLE_TAP_MS, GMTable, Screen
from tests.browser.conftest import LAPTOP
from tests.table.evening import QUESTION, set_the_evening


@pytest.fixture
def table(site, gempunks):
    return set_the_evening(gempunks)


@pytest.fixture
def gm(browse, table):
    return GMTable(browse(table, table.gm, viewport=LAPTOP))


def shows_options_for(gm, words):
    expect(gm.page.locator("#options-for")).to_have_attribute("data-words", words)


def test_a_match_follows_the_words_and_a_pick_is_for_the_words_that_it_was_made_for(gm, table):
    keys, old = gm.page.keyboard, gm.page.get_by_role("radio", name=QUESTION)
    gm.look_up(QUESTION[:-1])
    expect(old).to_be_checked()
    keys.type(" twice?")
    shows_options_for(gm, "Why was the ninth shaft sealed twice?")
    expect(old).not_to_be_checked()
    gm.tap("History", "checkbox", "#question")
    gm.act("Roll", "#question")

    gm.tap(QUESTION, within="#scene")
    expect(old).to_be_checked()
    keys.press("ControlOrMeta+a")
    keys.type("Who dug the ninth shaft?")
    gm.tap("Nature", "checkbox", "#question")
    gm.act("Roll", "#question")

    gm.look_up(QUESTION)
    gm.tap("A new question", "radio")
    gm.tap("Items", "checkbox", "#question")
    gm.act("Roll", "#question")
    assert not Attempt.objects.filter(fact=table.fact).exists()
    assert set(Roll.objects.values_list("about", "what")) == {
        ("Why was the ninth shaft sealed twice?", "History"),
        ("Who dug the ninth shaft?", "Nature"),
        (QUESTION, "Items"),
    }


def test_words_that_a_tap_on_a_fact_displaced_come_back(gm):
    gm.look_up("The clerk should have a")
    gm.tap(QUESTION, within="#scene")
    shows_options_for(gm, QUESTION)
    gm.act("Ask", "#question")
    expect(gm.page.locator("#box")).to_have_value("The clerk should have a")


def test_a_button_that_was_drawn_for_earlier_words_acts_on_the_words_as_they_stand(gm, table):
    held = []
    gm.look_up(QUESTION)
    gm.page.route("**/box/?*", lambda route: held.append(route))
    gm.page.keyboard.press("Backspace")
    gm.page.keyboard.type(" twice?")
    with gm.page.expect_request("**/box/?*"):
        gm.tap("Ask", within="#question")
    with gm.acting():
        gm.page.unroute("**/box/?*")
        gm.page.evaluate("htmx.trigger('#options', 'look')")
    asked = Fact.objects.filter(offer_set__isnull=False).distinct().get()
    assert asked.question == "Why was the ninth shaft sealed twice?"


def test_dice_stay_hidden_while_they_are_retyped_and_the_next_are_not(gm):
    gm.look_up("d20 trap")
    gm.page.locator("#dice-terms").get_by_label("Who sees it").select_option(label="GM only")
    gm.page.locator("#box").fill("")
    gm.page.locator("#box").press_sequentially("d")
    shows_options_for(gm, "d")
    gm.enter("d100 trap")
    gm.look_up("1d20 adv")
    expect(gm.page.locator("#roll-dice")).to_contain_text("2d20kh1")
    gm.enter("1d20 adv")
    assert list(Roll.objects.order_by("created_at").values_list("sides", "visibility")) == [
        (100, "gm"),
        (20, "open"),
    ]


def test_the_call_bar_applies_to_what_is_ticked_and_no_other_act_wipes_it(gm, table):
    expect(gm.page.locator("#call").get_by_label("Who sees it")).to_be_disabled()
    gm.tap("Nature", "checkbox", "#grid-rows")
    gm.tap("DC 8", "radio")
    gm.page.locator("#call").get_by_label("Modifier").fill("-5")
    gm.page.get_by_placeholder("What for").fill("The ledge")
    gm.roll_npc("Foreman Grue", "Bluff")
    grue = Roll.objects.get()
    assert (grue.total - grue.faces[0], grue.target) == (4, None)

    gm.page.locator("#box").fill("half a thought")
    gm.call()
    option = Call.objects.get(task="The ledge").options.get()
    assert (option.dc, option.modifier) == (8, -5)
    expect(gm.page.locator("#box")).to_have_value("half a thought")
    expect(gm.page.get_by_placeholder("What for")).to_have_value("")

    gm.choose("Quill")
    gm.tap("Made-up check")
    expect(gm.page.locator("#chips-characters label:has(:checked)")).to_have_text(["Quill"])


def test_things_that_are_entered_faster_than_the_replies_come_stay_apart(gm):
    gm.page.locator("#box").focus()
    gm.page.keyboard.type("2d6\nGrue did it\nname the clerk\nand also")
    expect(gm.page.locator("#box")).to_have_value("and also")
    shows_options_for(gm, "and also")
    assert Roll.objects.get().about == ""
    assert sorted(NoteToSelf.objects.values_list("text", flat=True)) == [
        *("Grue did it", "name the clerk")
    ]


def test_words_that_come_back_after_a_reload_are_for_the_same_heads(gm):
    gm.choose("Quill")
    gm.look_up("only Quill hears it")
    gm.page.reload()
    expect(gm.page.locator("#offer-tell")).to_have_text("Tell Quill")


def test_enter_on_a_choice_presses_no_button(gm):
    address = gm.page.url
    gm.look_up("Who owns the camel?")
    for place in ("#question", "#grid-rows td", "#party-grid thead th + th"):
        gm.page.locator(place).get_by_role("checkbox").first.focus()
        gm.page.keyboard.press("Space")
        gm.page.keyboard.press("Enter")
    gm.page.wait_for_timeout(DOUBLE_TAP_MS)
    assert (gm.page.url, Roll.objects.count(), Call.objects.count()) == (address, 0, 0)


def test_keys_are_left_to_an_input_method_while_it_composes(gm):
    box = gm.page.locator("#box")
    gm.look_up("誰が")
    for key in ("ArrowDown", "Escape"):
        box.dispatch_event("keydown", {"key": key, "isComposing": True})
    expect(box).to_be_focused()
    expect(box).to_have_value("誰が")
    gm.enter("誰が来た")
    assert NoteToSelf.objects.get().text == "誰が来た"
    assert not JournalEntry.objects.exists()


def test_on_a_handout_s_page_a_tap_chooses_and_a_second_press_sends_nothing(gm, table):
    gm.page.goto(table.handout.get_absolute_url())
    page = Screen(gm.page)
    page.tap("Everyone", "checkbox")
    page.tap("Quill", "checkbox")
    for _ in range(2):
        page.act("Show")
    assert [entry.character for entry in JournalEntry.objects.all()] == [table.quill]
    page.tap("Everyone", "checkbox")
    page.act("Show")
    assert JournalEntry.objects.count() == 4


def test_on_a_phone_the_result_comes_into_view(browse, table):
    gm = GMTable(browse(table, table.gm, has_touch=True, is_mobile=True))
    gm.roll_npc("Foreman Grue", "Bluff")
    expect(gm.log.get_by_text("Foreman Grue")).to_be_in_viewport()
    gm.tap("Party", "radio")
    gm.call("Nature", "DC 6")
    expect(gm.log.get_by_text("Nature (DC 6)")).to_be_in_viewport()


def test_a_second_tap_reaches_the_rest_of_the_party_only_if_the_gm_says_so(gm, table):
    questions, show = [], "Show: The tally sheet"
    gm.page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    gm.choose("Quill")
    gm.act(show)  # this waits for longer than a quick double tap takes
    gm.tap(show)
    assert questions == ["The last tap was for Quill. Is this one for everyone?"]
    assert [entry.character for entry in JournalEntry.objects.all()] == [table.quill]
    gm.page.once("dialog", lambda dialog: dialog.accept())
    gm.page.wait_for_timeout(DOUBLE_TAP_MS)
    gm.act(show)
    assert JournalEntry.objects.count() == 4
