"""What members land on while no session is running."""

from datetime import UTC, datetime

import pytest

from campaign.services.sessions import schedule_next_game, start_session
from characters.models import Request
from characters.services.awards import end_session_with_award
from rolls.services.knowledge.journal import tell
from story.services.scenes import create_scene, mark_played, pin_scene, pinned_scene
from tests.helpers import soup, words
from tests.rolls.playing import roll

NEXT_GAME = datetime(2090, 1, 6, 19, 30, tzinfo=UTC)


def landing(table, who, **query):
    return words(table.get(who, "table:table", **query))


def end(table, session, points=0):
    recap = {"title": "The snapped cable", "summary": "It was cut.", "next_game_at": NEXT_GAME}
    end_session_with_award(table.gm, session, points, **recap)


@pytest.fixture
def petra(gempunks):
    petra = gempunks.character("Petra", gempunks.player, {"Insight": 3})
    gempunks.configure(points=gempunks.train(petra, "Bluff", 5).points)
    return petra


def test_the_table_gives_way_only_between_sessions_and_rolling_stays_in_reach(gempunks, petra):
    def is_between(**query):
        return "Between sessions" in landing(gempunks, gempunks.player, **query)

    assert not is_between()
    schedule_next_game(gempunks.gm, NEXT_GAME)
    assert is_between()
    session = start_session(gempunks.gm)
    assert not is_between()
    end(gempunks, session)
    assert is_between()
    assert "Insight" in landing(gempunks, gempunks.player, play=1)


def test_a_player_finds_the_date_in_their_zone_the_recap_and_only_their_own_news(gempunks, petra):
    session = start_session(gempunks.gm)
    tell(gempunks.gm, [petra], "Bad air.", "Why was it sealed?")
    tell(gempunks.gm, [petra], "You have no idea.", "Who dug it?")
    tell(gempunks.gm, [gempunks.character("Tam", gempunks.other)], "A secret of Tam's.")
    create_scene(gempunks.gm, "The owner unmasked")
    end(gempunks, session)
    gempunks.client(gempunks.player).cookies["zone"] = "Asia%2FTokyo"
    page = landing(gempunks, gempunks.player)
    assert "Next game Saturday 7 January, 04:30" in page
    assert "Last time · Session 1 The snapped cable It was cut." in page
    assert "Petra learned Bad air." in page
    for hidden in ("Who dug it?", "Tam's", "unmasked"):
        assert hidden not in page
    tell(gempunks.gm, [petra], "You have no idea.", "Who paid?")
    assert "Who paid?" in landing(gempunks, gempunks.player)


def test_points_come_with_the_dearest_step_that_they_would_buy(gempunks):
    petra = gempunks.character("Petra", gempunks.player)
    spent = sum(gempunks.train(petra, *skill).points for skill in [("Insight", 3), ("Bluff", 6)])
    step = gempunks.train(gempunks.character("Tam", gempunks.other), "Insight", 4).points
    step -= petra.skills.get(skill__name="Insight").points
    gempunks.configure(points=spent)
    end(gempunks, start_session(gempunks.gm))
    assert "to spend" not in landing(gempunks, gempunks.player)
    end(gempunks, start_session(gempunks.gm), points=step)
    assert f"{step} points to spend Insight +4 is within reach" in landing(
        gempunks, gempunks.player
    )


def test_where_skills_need_practice_only_a_practised_one_is_within_reach(xina):
    wren = xina.character("Wren", xina.player, {"Climbing": 10, "Lockpicking": 13})
    session = start_session(xina.gm)
    roll(xina, xina.player, wren, "Climbing")
    end(xina, session, points=200)
    assert "Climbing 11 is within reach" in landing(xina, xina.player)


def test_requests_reach_the_gm_and_their_answers_the_player(gempunks, petra):
    end(gempunks, start_session(gempunks.gm))
    request = Request.objects.create(
        campaign=gempunks.campaign,
        kind="skill",
        details={"name": "Whistling"},
        character=petra,
        author=gempunks.player,
        summary="Whistling",
    )
    queue = soup(gempunks.get(gempunks.gm, "table:table")).find(id=f"refuse-{request.id}")
    assert queue["action"] == gempunks.url("characters:refuse", request)
    gempunks.post(gempunks.gm, "characters:refuse", request, reason="Too loud")
    assert "Whistling “Too loud” Refused" in landing(gempunks, gempunks.player)
    assert "Whistling" not in landing(gempunks, gempunks.other)
    assert "To answer" not in landing(gempunks, gempunks.gm)


def test_the_gm_finds_the_next_unplayed_scene(gempunks):
    mark_played(gempunks.gm, create_scene(gempunks.gm, "The winding house"))
    create_scene(gempunks.gm, "The eighth level", "Water to the knee.")
    end(gempunks, start_session(gempunks.gm))
    assert "The eighth level Mark as played Water to the knee." in landing(gempunks, gempunks.gm)


def test_a_session_starts_at_the_scene_that_was_called_the_next(gempunks):
    last, following = (create_scene(gempunks.gm, title) for title in ("The gate", "The yard"))
    pin_scene(gempunks.gm, last)
    end(gempunks, start_session(gempunks.gm))
    for button, data in [("Mark as played", {"played": "1"}), ("Start session 2", {})]:
        page = soup(gempunks.get(gempunks.gm, "table:table"))
        form = page.find("button", string=button).find_parent("form")
        gempunks.send(gempunks.gm, form["action"], data)
    assert pinned_scene(gempunks.campaign) == following
    assert gempunks.campaign.sessions.count() == 2
