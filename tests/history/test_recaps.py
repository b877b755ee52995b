from datetime import UTC, datetime

import pytest

from campaign.services.sessions import edit_recap
from characters.services.awards import award_points
from rolls.presenters.history.recaps import public_text
from rolls.services.knowledge.journal import tell
from tests.helpers import soup, words
from tests.rolls.playing import roll

QUESTION = "Why was the shaft sealed?"


@pytest.fixture
def session(gempunks):
    return gempunks.start_session()


def recap(table, who, session):
    page = soup(table.get(who, "rolls:recap", session))
    return " ".join(page.find(id="recap").get_text(" ").split())


def test_the_public_part_holds_nothing_that_any_member_may_not_know(gempunks, session):
    petra = gempunks.character("Petra", gempunks.player, {"Bluff": 2})
    for visibility in ("open", "private"):
        roll(gempunks, gempunks.player, petra, "Bluff", visibility=visibility)
    tell(gempunks.gm, [petra], "Bad air.", QUESTION)
    edit_recap(gempunks.gm, session, title="The cable", summary="It was <cut>.")
    text = "Session 1: The cable\n\nIt was <cut>.\n\n1 open roll."
    assert public_text(session) == text
    page = soup(gempunks.get(gempunks.gm, "rolls:recap", session))
    assert page.find(id="public-text").text == text


def test_two_gms_editing_a_recap_lose_nothing(gempunks, session):
    form = gempunks.get(gempunks.gm, "rolls:edit_recap", session).context["form"]

    def save(summary):
        fields = {"summary": summary, "version": form["version"].value()}
        return gempunks.post(gempunks.gm, "rolls:edit_recap", session, **fields)

    save("The first telling.")
    late = words(save("The second telling."))
    assert "Summary is now “The first telling.”" in late
    assert "The second telling." in late
    assert "The first telling." in recap(gempunks, gempunks.player, session)


def test_the_same_award_given_twice_is_listed_twice(xina):
    session = xina.start_session()
    xina.character("Wren", xina.player)
    xina.character("Bram", xina.other)
    for _ in range(2):
        award_points(xina.gm, 3, session=session)
    assert "Bram and Wren +3 Bram and Wren +3" in recap(xina, xina.gm, session)


@pytest.mark.parametrize(("day", "said"), [(1, "to 23:00"), (8, "to Wednesday 8 January, 23:00")])
def test_an_end_on_another_day_names_that_day(gempunks, session, day, said):
    gempunks.campaign.sessions.update(
        created_at=datetime(2020, 1, 1, 19, tzinfo=UTC),
        ended_at=datetime(2020, 1, day, 23, tzinfo=UTC),
    )
    assert f"2020, 19:00 {said}" in recap(gempunks, gempunks.player, session)
