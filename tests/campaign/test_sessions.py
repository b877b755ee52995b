from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from icalendar import Calendar

from campaign.models import Campaign, Event
from campaign.services.sessions import edit_recap, end_session, schedule_next_game, start_session
from characters.models import LedgerLine
from rolls.models import Roll
from rulebook.refusal import Refusal
from tests.helpers import soup, words
from tests.rolls.playing import roll

HOUR = timedelta(hours=1)
SHOWN_FIELDS = ["version", "title", "summary", "gm_notes", "next_game_at"]


def end(table, session, **fields):
    return table.post(table.gm, "characters:end_session", session, **fields)


def test_a_second_tab_neither_ends_the_next_session_nor_pays_again(xina):
    wren, first = xina.character("Wren", xina.player), start_session(xina.gm)
    end(xina, first, points=3, recipients=wren.id)
    second = start_session(xina.gm)
    late = end(xina, first, points=3, recipients=wren.id, summary="Typed with care")
    assert "Session 1 has already ended" in words(late)
    assert "Typed with care" in late.text
    assert xina.campaign.open_session() == second
    assert LedgerLine.objects.awards().count() == 1


def test_sessions_stay_in_order_after_the_clock_steps_back(xina):
    first = start_session(xina.gm)
    xina.campaign.sessions.update(created_at=timezone.now() + HOUR)
    end_session(xina.gm, first)
    assert first.created_at <= first.ended_at <= start_session(xina.gm).created_at


def test_ending_takes_a_recap_and_the_next_date_in_the_gm_s_zone(xina):
    session = start_session(xina.gm)
    xina.client(xina.gm).cookies["zone"] = "Asia%2FTokyo"
    end(xina, session, title="The cable", summary="It was cut.", next_game_at="2090-01-08T19:30")
    session.refresh_from_db()
    assert (session.title, session.summary) == ("The cable", "It was cut.")
    assert Campaign.objects.get().next_game_at.isoformat() == "2090-01-08T10:30:00+00:00"
    kinds = set(Event.objects.known_to(xina.player).values_list("kind", flat=True))
    assert {"session_ended", "game_scheduled"} <= kinds


@pytest.mark.parametrize(("hours", "kept"), [(-1, False), (100, True)])
def test_a_date_that_was_this_session_s_own_goes_with_it(xina, hours, kept):
    xina.configure(next_game_at=timezone.now() + hours * HOUR)
    end_session(xina.gm, start_session(xina.gm))
    assert bool(Campaign.objects.get().upcoming_game) == kept


def test_a_next_game_in_the_past_is_refused_and_the_session_stays_open(xina):
    session = start_session(xina.gm)
    assert "in the future" in words(end(xina, session, next_game_at="2020-01-08T19:30"))
    assert xina.campaign.open_session() == session
    with pytest.raises(Refusal):
        schedule_next_game(xina.gm, timezone.now() - HOUR)


def test_the_calendar_file_holds_the_next_game_and_keeps_its_id_when_moved(xina):
    def download():
        file = xina.get(xina.player, "campaign:calendar")
        assert file["Content-Type"].startswith("text/calendar")
        return Calendar.from_ical(file.content).events[0]

    assert xina.get(xina.player, "campaign:calendar").status_code == 404
    xina.configure(name="Salt, Road;\nEND:VEVENT")
    xina.post(xina.gm, "campaign:next_game", when="2090-01-08T19:30")
    first = download()
    assert (first["summary"], first.start.isoformat()) == (
        xina.campaign.name,
        "2090-01-08T19:30:00+00:00",
    )
    xina.post(xina.gm, "campaign:next_game", when="2090-01-09T19:30")
    assert (download()["uid"], download().start.day) == (first["uid"], 9)
    assert download()["sequence"] > first["sequence"]

    end_session(xina.gm, start_session(xina.gm))  # an evening that was not planned
    assert download()["uid"] == first["uid"]
    xina.configure(next_game_at=timezone.now() - HOUR)
    xina.post(xina.gm, "campaign:next_game", when="2090-01-16T19:30")
    assert download()["uid"] != first["uid"]
    xina.post(xina.gm, "campaign:next_game", when="")
    assert xina.get(xina.player, "campaign:calendar").status_code == 404


def test_rolls_after_an_earlier_end_fall_between_sessions(xina):
    wren, session = xina.character("Wren", xina.player, {"Climbing": 12}), start_session(xina.gm)
    xina.campaign.sessions.update(created_at=timezone.now() - 5 * HOUR)
    roll(xina, xina.player, wren, "Climbing")
    end(xina, session, ended_at=f"{timezone.now() - HOUR:%Y-%m-%dT%H:%M}")
    assert Roll.objects.get().session is None
    assert "0 rolls" in words(xina.get(xina.gm, "rolls:recap", session))


class TestEndSessionPage:
    def end(self, table, session, **typed):
        return table.post(table.gm, "characters:end_session", session, **typed)

    def as_drawn(self, page):
        form = soup(page)
        fields = {name: form.select_one(f"main [name={name}]") for name in SHOWN_FIELDS}
        return {name: field.get("value", field.text).strip() for name, field in fields.items()}

    @pytest.mark.parametrize("typed", [{}, {"next_game_at": "2090-01-08T19:30"}])
    def test_a_date_that_passes_while_it_is_open_is_nobody_s_edit(self, xina, monkeypatch, typed):
        planned = timezone.now().replace(second=0, microsecond=0) + HOUR
        xina.configure(next_game_at=planned)
        session = xina.start_session()
        drawn = self.as_drawn(xina.get(xina.gm, "characters:end_session", session))
        monkeypatch.setattr(timezone, "now", lambda: planned + HOUR)
        self.end(xina, session, **drawn | typed)
        assert xina.campaign.open_session() is None
        next_game = datetime(2090, 1, 8, 19, 30, tzinfo=UTC) if typed else None
        assert Campaign.objects.get().next_game_at == next_game

    def test_texts_that_are_emptied_go(self, xina):
        session = xina.start_session()
        edit_recap(xina.gm, session, title="The butler", summary="He did it.", gm_notes="Alone")
        drawn = self.as_drawn(xina.get(xina.gm, "characters:end_session", session))
        self.end(xina, session, **drawn | {"title": "", "summary": "", "gm_notes": ""})
        session.refresh_from_db()
        assert session.ended_at
        assert (session.title, session.summary, session.gm_notes) == ("", "", "")

    def test_what_was_saved_meanwhile_is_not_overwritten_unseen(self, xina):
        xina.configure(next_game_at=datetime(2199, 1, 9, 10, 30, tzinfo=UTC))
        xina.client(xina.gm).cookies["zone"] = "Asia%2FTokyo"
        wren, session = xina.character("Wren", xina.player), xina.start_session()
        drawn = self.as_drawn(xina.get(xina.gm, "characters:end_session", session))
        edit_recap(xina.gm, session, title="", summary="", gm_notes="Kept during play")
        schedule_next_game(xina.gm, datetime(2199, 1, 16, 10, 30, tzinfo=UTC))

        award = {"points": 3, "recipients": wren.id}
        refused = self.end(xina, session, **drawn | award | {"summary": "It was cut."})
        assert "Next game is now “16 Jan 2199, 19:30”" in words(refused)
        assert soup(refused).select_one("[name=points]")["value"] == "3"
        assert not LedgerLine.objects.awards().exists()

        self.end(xina, session, **self.as_drawn(refused) | award)
        session.refresh_from_db()
        assert (session.summary, session.gm_notes) == ("It was cut.", "Kept during play")
        assert Campaign.objects.get().next_game_at.day == 16
        assert LedgerLine.objects.awards().count() == 1

    def test_a_past_date_is_the_only_error(self, xina):
        page = words(self.end(xina, xina.start_session(), next_game_at="2020-01-01T19:00"))
        assert "must be in the future" in page
        assert "already ended" not in page

    def test_a_planned_date_is_shown_and_can_be_taken_away(self, xina):
        xina.configure(next_game_at=datetime(2199, 1, 9, 19, 30, tzinfo=UTC))
        session = xina.start_session()
        page = soup(xina.get(xina.gm, "characters:end_session", session))
        assert page.select_one("[name=next_game_at]")["value"] == "2199-01-09T19:30"
        self.end(xina, session, next_game_at="")
        xina.campaign.refresh_from_db()
        assert xina.campaign.next_game_at is None

    @pytest.mark.parametrize(
        ("typed", "said"),
        [("2037-03-29T01:30", "go forward that night"), ("2037-10-25T01:30", "01:30 comes twice")],
    )
    def test_a_time_at_which_the_clocks_change_is_explained(self, xina, typed, said):
        xina.client(xina.gm).cookies["zone"] = "Europe/London"
        assert said in words(self.end(xina, xina.start_session(), next_game_at=typed))
