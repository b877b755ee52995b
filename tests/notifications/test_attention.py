"""What waits for a member shows on every page, and only to them."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.models import Member
from characters.services.awards import award_points
from characters.services.lifecycle import hand_over, retire
from notifications.presenters.attention import counts_for
from rolls.models import Fact, JournalEntry, Roll
from rolls.services.corrections import void_roll
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.journal import tell
from rolls.services.knowledge.offers import ask, lift_lock
from tests.helpers import soup, words
from tests.rolls.playing import act, call


@pytest.fixture
def petra(gempunks):
    return gempunks.character("Petra", gempunks.player, {"Insight": 3})


def new_fact(table, question="Who owns the mine?"):
    return Fact.objects.create(campaign=table.campaign, question=question, kind="useful_fact")


def marks(table, who, page="characters:rules"):
    """The count in the title, and those on the tabs."""
    html = soup(table.get(who, page))
    tabs = {
        mark.parent.get_text().split()[0]: int(mark.contents[0])
        for mark in html.select("#tabs .count")
    }
    total = sum(tabs.values())
    assert html.title.text.startswith(f"({total}) ") if total else "(" not in html.title.text
    return tabs


def test_a_player_is_shown_what_waits_for_them_and_nobody_else_is(gempunks, petra):
    call(gempunks, petra, skill="Insight")
    ask(gempunks.gm, new_fact(gempunks), [petra])
    tell(gempunks.gm, [petra], "The cable was sawn.")
    assert marks(gempunks, gempunks.player) == {"Table": 2, "Journal": 1}
    page = words(gempunks.get(gempunks.player, "characters:rules"))
    for shown in ("Roll Insight", "Who owns the mine?", "The cable was sawn."):
        assert shown in page
    assert "3 waiting for you" in words(gempunks.client(gempunks.player).get("/"))
    assert marks(gempunks, gempunks.other) == marks(gempunks, gempunks.gm) == {}


def test_a_call_that_only_the_gm_may_know_of_marks_nothing(gempunks, petra):
    call(gempunks, petra, skill="Insight", visibility="gm")
    assert marks(gempunks, gempunks.player) == {}


def test_the_gm_is_shown_one_result_to_word_for_each_fact(gempunks, petra):
    party = [petra, gempunks.character("Tam", gempunks.other)]
    roll_for(gempunks.gm, new_fact(gempunks), party, skills=[(gempunks.skill("History"), "")])
    assert marks(gempunks, gempunks.gm) == {"Table": 1}
    assert "Said aloud" not in words(gempunks.get(gempunks.gm, "characters:rules"))
    assert "Said aloud" in words(gempunks.get(gempunks.gm, "characters:rules", waiting=1))
    assert "Said aloud" not in words(gempunks.get(gempunks.player, "characters:rules", waiting=1))


def test_news_stays_unread_until_its_own_player_marks_it(gempunks, petra):
    for text in ("One.", "Two.", "Three."):
        tell(gempunks.gm, [petra], text)
    one = JournalEntry.objects.get(text="One.")
    gempunks.post(gempunks.other, "campaign:mark_read", subject=one.id)
    as_player = f"/as/{gempunks.player.id}"
    gempunks.send(gempunks.gm, as_player + gempunks.url("campaign:mark_read"), {})
    assert marks(gempunks, gempunks.player, "rolls:journal") == {"Journal": 3}
    gempunks.post(gempunks.player, "campaign:mark_read", subject=one.id)
    assert marks(gempunks, gempunks.player) == {"Journal": 2}
    gempunks.post(gempunks.player, "campaign:mark_read", section="journal")
    assert marks(gempunks, gempunks.player) == {}


def test_the_address_shows_only_the_viewer_s_own_answer(gempunks, petra):
    call(gempunks, petra, skill="Insight", visibility="private")
    form = soup(gempunks.get(gempunks.player, "rolls:journal")).select_one("#attention form")
    gempunks.send(
        gempunks.player, form["action"], {"roll_with": form.select_one("[name=roll_with]")["value"]}
    )
    answered = form["id"].removeprefix("answer-")
    for who, value, shown in (
        (gempunks.player, answered, True),
        (gempunks.player, "nonsense", False),
        (gempunks.other, answered, False),
    ):
        page = soup(gempunks.get(who, "rolls:journal", answered=value))
        assert bool(page.find(id="attention-result")) == shown


def test_nothing_waits_in_an_archived_campaign(gempunks, petra):
    call(gempunks, petra, skill="Insight")
    gempunks.configure(archived=True)
    assert marks(gempunks, gempunks.player) == {}


def test_counting_is_one_query(gempunks):
    for seat in Member.objects.select_related("campaign"):
        with CaptureQueriesContext(connection) as queries:
            counts_for(seat)
        assert len(queries) == 1


def test_new_points_mark_the_sheet_which_then_asks_to_be_marked_as_read(gempunks, petra):
    gempunks.configure(open_sheets=True)
    award_points(gempunks.gm, 3)
    assert marks(gempunks, gempunks.player) == {"Sheet": 1}
    assert marks(gempunks, gempunks.other) == {}
    form = soup(gempunks.get(gempunks.player, "characters:sheet", petra)).find(id="mark-read")
    section = form.select_one("[name=section]")["value"]
    gempunks.send(gempunks.player, form["action"], {"section": section})
    assert marks(gempunks, gempunks.player) == {}


def test_the_gm_can_answer_a_request_on_any_page_which_shows_it_once(gempunks, petra):
    gempunks.post(gempunks.player, "characters:propose_skill", petra, name="Whistling", why="Fun")
    assert marks(gempunks, gempunks.gm) == {"Characters": 1}
    for name in ("rolls:history", "characters:approvals"):
        page = soup(gempunks.get(gempunks.gm, name, waiting=1))
        assert len(page.find_all("button", string="Approve")) == 1


def test_nothing_waits_for_a_retired_character(gempunks, petra):
    call(gempunks, petra, skill="Insight")
    ask(gempunks.gm, new_fact(gempunks), [petra])
    retire(gempunks.gm, petra)
    assert marks(gempunks, gempunks.player) == {}
    assert "deciding" not in words(gempunks.get(gempunks.gm, "table:table")).lower()


def test_a_sleight_waits_for_the_gm_on_every_page(gempunks, petra):
    session = gempunks.start_session()
    gempunks.post(gempunks.gm, "characters:end_session", session)
    guard = gempunks.character("Guard")
    act(gempunks, petra.player, petra, "legerdemain", "Legerdemain", observers=guard.id)
    assert marks(gempunks, gempunks.gm) == {"Table": 1}
    for page in ("characters:rules", "table:table"):
        assert "Roll their Insight" in words(gempunks.get(gempunks.gm, page, waiting=1))


def test_a_void_or_a_lifted_lock_asks_nothing_of_a_retired_character(gempunks, petra):
    call(gempunks, petra, skill="Insight", roll_now=True)
    answer = Roll.objects.get()
    skills = [(gempunks.skill("Insight"), "")]
    (lock,) = roll_for(gempunks.gm, new_fact(gempunks), [petra], skills).attempts
    retire(gempunks.gm, petra)
    void_roll(gempunks.gm, answer, "Wrong skill")
    assert marks(gempunks, gempunks.player) == {}
    lift_lock(gempunks.gm, lock, "By mistake")
    assert marks(gempunks, gempunks.player) == {}


def test_unread_news_goes_with_a_character_that_is_handed_over(xina):
    wren, odo = (xina.character(name, xina.player) for name in ("Wren", "Odo"))
    tell(xina.gm, [wren, odo], "The door is ajar.")
    award_points(xina.gm, 2, [wren])
    hand_over(xina.gm, wren, xina.other)
    assert marks(xina, xina.player) == {"Journal": 1}
    assert marks(xina, xina.other) == {"Journal": 1, "Sheet": 1}
