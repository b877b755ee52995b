import pytest
from django.core.exceptions import PermissionDenied
from django.utils.formats import date_format
from django.utils.timezone import localtime

from rolls.services.knowledge.journal import annotate_entry, retell, tell
from tests.helpers import soup, texts, words
from tests.story.preparing import fact


@pytest.fixture
def dov(xina):
    return xina.character("Dov", xina.player)


def journal(table, selector=".told-text", **query):
    page = soup(table.get(table.player, "rolls:journal", **query))
    return texts(page, selector)


def test_a_player_marks_an_entry_and_the_gm_sees_it(xina, dov):
    (entry,) = tell(xina.gm, [dov], "The well is dry.")
    tell(xina.gm, [dov], "The gate is shut.")
    for mark in ({"stance": "doubted"}, {"starred": "on"}, {"remark": "Ask the ferryman"}):
        xina.post(xina.player, "rolls:annotate", entry, **mark)
    for query in ({"show": "doubted"}, {"show": "starred"}, {"q": "ferryman"}):
        assert journal(xina, **query) == ["The well is dry."]
    assert journal(xina, "#starred a") == ["★ The well is dry."]
    gm_s = xina.get(xina.gm, "rolls:entry", entry)
    assert "Ask the ferryman" in words(gm_s)
    assert "Doubted" in words(gm_s)
    xina.post(xina.player, "rolls:annotate", entry, stance="")
    entry.refresh_from_db()
    assert (entry.stance, entry.starred, entry.remark) == ("", True, "Ask the ferryman")


def test_marks_are_their_player_s_alone_and_are_not_passed_on(xina, dov):
    (entry,) = tell(xina.gm, [dov], "The well is dry.")
    for someone in (xina.gm, xina.other):
        with pytest.raises(PermissionDenied):
            annotate_entry(someone, entry, starred=True)
    annotate_entry(xina.player, entry, stance="doubted", remark="A lie")
    entry.refresh_from_db()
    (heard,) = retell(xina.player, entry, [xina.character("Isk", xina.other)], entry.text)
    assert (heard.stance, heard.remark) == ("", "")


def test_accounts_of_one_question_stand_together_only_if_the_question_came_too(xina, dov):
    isk, secret = xina.character("Isk", xina.other), fact(xina, "Who rang the bell?")
    tell(xina.gm, [dov], "The sexton.", secret=secret)
    for number in range(25):
        tell(xina.gm, [dov], f"Rumour {number}.")
    (known,) = tell(xina.gm, [isk], "The widow.", secret=secret)
    retell(xina.other, known, [dov], "It was the widow.", with_question=True)
    retell(xina.other, known, [dov], "Watch the widow.")
    assert journal(xina, ".case .told-text") == ["The sexton.", "It was the widow."]
    assert journal(xina)[0] == "Watch the widow."


def test_it_is_read_by_session_and_a_card_repeats_neither_that_nor_its_reader(xina, dov):
    tell(xina.gm, [dov], "Before.")
    session = xina.start_session()
    (during,) = tell(xina.gm, [dov], "During.")
    day = date_format(localtime(during.created_at), "j M")
    assert journal(xina, "#entries > h2") == ["Session 1", "Between sessions"]
    assert journal(xina, session=session.id) == ["During."]
    assert journal(xina, ".told-source", session=session.id) == [day]
    xina.character("Bo", xina.player)
    assert journal(xina, ".told-source", session=session.id) == [f"Dov {day}"]
