"""A player is reached wherever they are in the campaign."""

import re

import pytest
from playwright.sync_api import expect

from rolls.models import Fact, JournalEntry, Roll
from rolls.services.corrections import void_roll
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.journal import tell
from rolls.services.knowledge.offers import ask
from story.services.handouts import Authenticity, create_handout, show_handout
from tests.browser.acts import DOUBLE_TAP_MS
from tests.browser.conftest import LAPTOP
from tests.browser.fresh import expect_fresh
from tests.rolls.playing import call
from tests.table.evening import TEXTS, prepare

COUNT_TONES = """
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.tones += 1; start.call(this, when); };
"""


@pytest.fixture
def petra(site, gempunks):
    return gempunks.character("Petra", gempunks.player, {"Insight": 3})


def test_a_call_is_answered_from_far_down_the_journal(browse, gempunks, petra, dice):
    for number in range(15):
        tell(gempunks.gm, [petra], f"Rumour {number}.")
    page = browse(gempunks, gempunks.player)
    gempunks.post(gempunks.player, "campaign:mark_read")
    page.goto(gempunks.url("rolls:journal"))
    page.locator(".told-more > summary").last.click()
    own_line = page.get_by_label("A line of your own").last
    own_line.fill("half typed")
    page.get_by_text("Rumour 0.").scroll_into_view_if_needed()

    call(gempunks, petra, skill="Insight", dc=5)
    expect(page).to_have_title(re.compile(r"^\(1\) Journal"))
    button = page.get_by_role("button", name="Roll Insight")
    expect(button).to_be_in_viewport()
    dice(4)
    button.click()
    result = page.locator("#attention-result")
    expect(result).to_contain_text("Success")
    expect(result).to_be_in_viewport()
    expect(page).to_have_title(re.compile("^Journal"))
    expect(own_line).to_have_value("half typed")
    expect_fresh(page, page.context.new_page())

    void_roll(gempunks.gm, Roll.objects.get(), "Cocked die")
    expect(result).to_contain_text("Void: Cocked die")
    page.get_by_role("button", name="Got it").click()
    expect(page.locator("#attention")).to_have_count(0)


def test_only_a_device_that_asked_for_the_chime_hears_it(browse, gempunks, petra):
    pages = loud, quiet = [browse(gempunks, gempunks.player) for _ in range(2)]
    for page in pages:
        page.goto(gempunks.url("characters:rules"))
        page.evaluate(f"() => {{ {COUNT_TONES} }}")
    loud.locator("#account-menu summary").click()
    loud.get_by_role("button", name="Chime on this device").click()
    sample = loud.evaluate("tones")
    tell(gempunks.gm, [petra], "The cable was sawn.")
    for page in pages:
        expect(page.locator("#attention-told")).to_contain_text("The cable was sawn.")
    quiet.get_by_role("button", name="Got it").click()
    expect(loud.locator("#attention-told")).to_have_count(0)
    assert sample > 0
    assert (loud.evaluate("tones"), quiet.evaluate("tones")) == (2 * sample, 0)


def test_the_gm_settles_a_result_without_leaving_the_page(browse, gempunks, petra):
    page = browse(gempunks, gempunks.gm, viewport=LAPTOP)
    page.goto(gempunks.url("campaign:settings"))
    fact = Fact.objects.create(campaign=gempunks.campaign, question="Who?", kind="useful_fact")
    roll_for(gempunks.gm, fact, [petra], skills=[(gempunks.skill("History"), "")])
    page.get_by_role("button", name="Answer here").click()
    page.get_by_role("button", name="Said aloud").click()
    expect(page.locator("#attention")).to_have_count(0)
    assert JournalEntry.objects.get().said_aloud


def test_view_as_stays_in_its_own_tab_through_live_refreshes(browse, gempunks, petra):
    own = browse(gempunks, gempunks.gm, viewport=LAPTOP)
    looking = own.context.new_page()
    for page in (own, looking):
        page.goto(gempunks.url("campaign:settings"))
    looking.get_by_role("link", name="View as player").click()
    looking.locator("#tabs").get_by_role("link", name="Journal").click()
    tell(gempunks.gm, [petra], "The cable was sawn.")
    expect(looking.locator("main")).to_contain_text("The cable was sawn.")
    expect(looking.locator("#preview-banner")).to_be_visible()
    expect_fresh(own, own.context.new_page())
    expect(own.locator("#tabs")).to_contain_text("Story")
    assert gempunks.player.unread.count() == 1


@pytest.fixture
def journal(browse, gempunks, petra):
    """Petra's, with fifteen entries that she has read."""
    for number in range(15):
        tell(gempunks.gm, [petra], f"Rumour {number}.")
    gempunks.post(gempunks.player, "campaign:mark_read")
    page = browse(gempunks, gempunks.player)
    page.goto(gempunks.url("rolls:journal"))
    return page


def test_only_the_entries_on_screen_are_read(journal, gempunks, petra):
    tell(gempunks.gm, [petra], "The cable was sawn.")
    expect(journal.locator("#entries")).to_contain_text("The cable was sawn.")
    expect(journal).to_have_title(re.compile("^Journal"))

    for number in range(12):
        tell(gempunks.gm, [petra], f"Whisper {number}.")
    journal.reload()
    expect(journal).to_have_title(re.compile(r"^\([1-9]\) Journal"))
    unread = JournalEntry.objects.filter(id__in=gempunks.player.unread.values("subject_id"))
    assert {"Whisper 0.", "Whisper 11."} & {entry.text for entry in unread} == {"Whisper 0."}


@pytest.mark.parametrize("query", ["", "?q=rumour"], ids=["scrolled down", "filtered"])
def test_news_out_of_sight_is_brought_into_view_and_stays_unread(journal, gempunks, petra, query):
    journal.goto(journal.url + query)
    journal.get_by_text("Rumour 0.").scroll_into_view_if_needed()
    tell(gempunks.gm, [petra], "The cable was sawn.")
    news = journal.locator("#attention-told")
    expect(news).to_contain_text("The cable was sawn.")
    expect(news).to_be_in_viewport()
    journal.wait_for_timeout(DOUBLE_TAP_MS)
    expect(journal).to_have_title(re.compile(r"^\(1\)"))
    news.get_by_role("link").click()
    expect(journal).to_have_title(re.compile("^Journal"))


def test_a_question_s_answer_replaces_an_older_result(journal, gempunks, petra, dice):
    gempunks.lore = "History"
    journal.get_by_text("Rumour 0.").scroll_into_view_if_needed()
    dice(4, 6)
    call(gempunks, petra, skill="Insight", dc=5)
    journal.get_by_role("button", name="Roll Insight").click()
    expect(journal.locator("#attention-result")).to_be_visible()
    ask(gempunks.gm, prepare(gempunks, "Who?", **TEXTS), [petra])
    journal.wait_for_timeout(DOUBLE_TAP_MS)
    journal.get_by_role("button", name="Roll History").click()
    expect(journal.locator("#attention-told")).to_contain_text("Petra: Who?")
    expect(journal.locator("#attention-told")).to_be_in_viewport()
    expect(journal.locator("#attention-result")).to_have_count(0)


def test_what_examining_finds_stays_in_view(journal, gempunks, petra, dice):
    code = Authenticity("code", honest=False, truth="By the north cart.", minutes=20, total=5)
    cipher = create_handout(gempunks.gm, "The cipher", "Qrs tuv.", authenticity=code)
    show_handout(gempunks.gm, cipher, [petra])
    for number in range(8):
        tell(gempunks.gm, [petra], f"Whisper {number}.")
    gempunks.post(gempunks.player, "campaign:mark_read")
    journal.reload()
    dice(1)
    journal.locator("article", has_text="The cipher").locator("summary").first.click()
    journal.get_by_role("button", name="Examine").click()
    news = journal.locator("#attention-told")
    expect(news).to_be_in_viewport()
    journal.wait_for_timeout(2 * DOUBLE_TAP_MS)
    for place in (news, journal.locator("#notice")):
        expect(place).to_contain_text("You cannot read it yet")
        expect(place).to_be_in_viewport()


@pytest.mark.parametrize(("route", "count"), [("rolls:history", 2), ("table:table", 3)])
def test_several_waiting_cards_fold_to_one_and_a_count(browse, gempunks, petra, route, count):
    for skill in ("Insight", "History", "Nature")[:count]:
        call(gempunks, petra, skill=skill)
    page = browse(gempunks, gempunks.player)
    page.goto(gempunks.url(route))
    cards = page.locator(".call:visible")
    expect(cards).to_have_count(1)
    page.get_by_text("more waiting").click()
    expect(cards).to_have_count(count)
    page.get_by_text("Show only the first").click()
    cards.get_by_role("button", name="Pass").click()
    expect(cards).to_have_count(count - 1)
    expect(page.get_by_text("more waiting")).to_be_hidden()


def test_three_results_to_word_leave_the_gm_s_feed_in_view(browse, gempunks, petra):
    for question in ("Who?", "Why?", "When?"):
        fact = Fact.objects.create(
            campaign=gempunks.campaign, question=question, kind="useful_fact"
        )
        roll_for(gempunks.gm, fact, [petra], skills=[(gempunks.skill("History"), "")])
    page = browse(gempunks, gempunks.gm, viewport=LAPTOP)
    expect(page.get_by_role("button", name="Said aloud")).to_have_count(1)
    expect(page.locator("#log > *").first).to_be_in_viewport()
    page.get_by_text("more waiting").click()
    expect(page.get_by_role("button", name="Said aloud")).to_have_count(3)
