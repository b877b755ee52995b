"""A GM and two players with their pages open, as knowledge is found and passed on."""

import pytest
from playwright.sync_api import expect

from rolls.models import Deception, Fact, JournalEntry
from rolls.services.knowledge.deceptions import make_deception
from rolls.services.knowledge.journal import show_handout, tell
from rolls.services.knowledge.offers import ask
from rolls.services.knowledge.wording import SAID_ALOUD
from rolls.services.undoing import correct_entry
from tests.browser.acts import Screen
from tests.browser.conftest import LAPTOP
from tests.cast import Table
from tests.rolls.playing import offer, told, write_fact
from tests.table.evening import TEXTS, prepare, set_the_evening


@pytest.fixture
def table(site):
    table = Table("gempunks")
    table.quill = table.character("Quill", table.player, {"History": 4})
    table.tam = table.character("Tam", table.other)
    return table


def opened(browse, table, member, url, **options):
    page = browse(table, member, **options)
    page.goto(url)
    return page


def test_words_typed_for_one_roller_survive_another_s_roll_and_reach_only_them(browse, table, dice):
    fact = write_fact(table, skills=["History"])
    offer(table, fact, table.quill, table.tam)
    gm = opened(browse, table, table.gm, fact.get_absolute_url(), viewport=LAPTOP)
    quill, tam = browse(table, table.player), browse(table, table.other)
    dice(2, 6)

    quill.locator("[name=roll_with]").click()
    gm.get_by_text("Write it", exact=True).click()
    gm.get_by_label("Clue for Quill").fill("Your aunt knew.")
    tam.locator("[name=roll_with]").click()
    gm.get_by_label("Clue for Tam").fill("Ask at the mill.")
    expect(gm.get_by_label("Clue for Quill")).to_have_value("Your aunt knew.")
    gm.get_by_role("button", name="Tell them").click()

    expect(quill.get_by_text("Your aunt knew.").first).to_be_visible()
    expect(tam.get_by_text("Ask at the mill.").first).to_be_visible()
    assert told(table.tam) == ["Ask at the mill."]


def test_a_handout_is_passed_on_changed_and_examined_while_the_gm_watches(browse, table, dice):
    deed = Deception(campaign=table.campaign, kind="document", question="A deed")
    make_deception(table.gm, deed, total=5)
    show_handout(table.gm, [table.quill], "A deed", "The mine is Grue's.", deception=deed)
    gm = opened(browse, table, table.gm, table.url("rolls:facts"), viewport=LAPTOP)
    quill = opened(browse, table, table.player, table.url("rolls:journal"))
    tam = opened(browse, table, table.other, table.url("rolls:journal"))

    quill.locator(".told-more > summary").click()
    quill.get_by_role("link", name="Pass it on").click()
    quill.get_by_label("In Quill's words").fill("The mine is mine.")
    quill.get_by_label("Tam", exact=True).check()
    quill.get_by_role("button", name="Tell them").click()
    expect(quill.get_by_text("Quill told Tam.")).to_be_visible()
    expect(quill.get_by_text("Passed on to Tam")).to_be_visible()
    expect(tam.locator("#entries")).to_contain_text("Heard from Quill")
    expect(gm.locator(".holdings")).to_contain_text("from Quill, changed")

    dice(5)
    tam.locator(".told-more > summary").click()
    tam.get_by_role("button", name="Examine").click()
    expect(tam.locator("#entries")).to_contain_text("That is a forgery.")
    expect(tam.get_by_role("button", name="Examine")).to_have_count(0)
    expect(gm.get_by_role("img", name="Tam: Saw through it")).to_be_visible()


def test_a_suggested_fact_stays_chosen_while_typing_and_others_are_linked_by_search(browse, table):
    chapel, bell = (write_fact(table, f"Who built the {it}?") for it in ("chapel", "bell"))
    gm = opened(browse, table, table.gm, table.url("rolls:new_fact"), viewport=LAPTOP)
    gm.get_by_label("Question").fill("Who founded the chapel?")
    gm.get_by_label("Who built the chapel?").check()
    with gm.expect_response(lambda reply: "similar" in reply.url and "shrine" in reply.url):
        gm.get_by_label("Question").fill("Whose shrine is it?")
    expect(gm.locator("#odds")).to_contain_text("Quill History +4")
    gm.get_by_role("button", name="Save").click()
    expect(gm.locator(".terms")).to_contain_text(chapel.question)

    gm.get_by_text("Link it to another wording").click()
    gm.get_by_label("Find a fact").fill("bell")
    gm.get_by_label(bell.question).check()
    gm.get_by_role("button", name="Link", exact=True).click()
    expect(gm.locator(".terms")).to_contain_text(bell.question)
    assert len(set(Fact.objects.values_list("detail"))) == 1


def test_a_result_is_whole_under_a_question_and_a_few_keys_from_its_answer(browse, site, gempunks):
    table = set_the_evening(gempunks)
    for fact in (table.fact, prepare(table, "Who cut the cable?", **TEXTS)):
        ask(table.gm, fact, [table.petra])
    page = browse(table, table.player)
    page.locator("#asked").get_by_role("button", name="Roll History").first.press("Enter")
    expect(page.get_by_role("link", name="Tell others")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Tab")
    expect(page.locator("#asked").get_by_role("button", name="Roll History")).to_be_focused()


def test_what_a_player_writes_on_a_card_outlasts_the_next_card_and_got_it(browse, table):
    for _ in range(2):
        tell(table.gm, [table.quill], SAID_ALOUD)
    JournalEntry.objects.update(said_aloud=True)
    quill = browse(table, table.player)
    heard = quill.get_by_placeholder("What you heard")
    heard.fill("The priest")

    tell(table.gm, [table.quill], "A bell rings.")
    expect(quill.locator("#asked")).to_contain_text("A bell rings.")
    quill.keyboard.type(" has a key")
    quill.keyboard.press("Enter")
    expect(heard).to_have_count(0)

    for next_card in ("The priest has a key", "aloud"):
        Screen(quill).act("Got it")
        expect(quill.locator(".unread")).to_contain_text(next_card)
    heard.fill("So has Grue")
    quill.get_by_role("button", name="Got it").click()
    expect(quill.locator(".unread")).to_have_count(0)
    expect(quill.locator("#drafts")).to_be_empty()
    quill.goto(table.url("rolls:journal"))
    expect(quill.locator(".remark")).to_have_text(["The priest has a key", "So has Grue"])


def test_a_half_written_line_on_the_table_is_offered_back_when_its_field_goes(browse, table):
    table.start_session()
    (entry,) = tell(table.gm, [table.quill], SAID_ALOUD)
    JournalEntry.objects.update(said_aloud=True)
    quill = browse(table, table.player)
    quill.get_by_placeholder("What you heard").fill("The priest")
    correct_entry(table.gm, entry, "Only the priest.")
    expect(quill.locator("#drafts textarea")).to_have_value("The priest")


def test_a_half_written_line_stays_in_view_when_the_gm_writes_what_was_said(browse, table):
    (entry,) = tell(table.gm, [table.quill], SAID_ALOUD)
    JournalEntry.objects.update(said_aloud=True)
    quill = opened(browse, table, table.player, table.url("rolls:journal"))
    quill.get_by_placeholder("What you heard").fill("The priest")

    correct_entry(table.gm, entry, "Only the priest.")
    expect(quill.locator("#entries")).to_contain_text("Only the priest.")
    quill.keyboard.type(" has a key")
    quill.keyboard.press("Enter")
    expect(quill.locator(".remark")).to_have_text("The priest has a key")


def test_choosing_what_a_telling_amounts_to_brings_its_words_unless_others_are_typed(browse, table):
    fact = write_fact(table, skills=["History"], **TEXTS)
    gm = opened(browse, table, table.gm, table.url("rolls:tell", fact))
    text = gm.get_by_label("What they are told")
    gm.get_by_role("radio", name="Clue").check()
    expect(text).to_have_value(TEXTS["clue"])
    text.fill("My own words.")
    gm.get_by_role("radio", name="Falsehood").check()
    expect(text).to_have_value("My own words.")
