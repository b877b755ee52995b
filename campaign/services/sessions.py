"""Numbered game sessions, of which at most one is open, and the date of the next."""

from datetime import datetime

from django.utils import timezone

from campaign.models import EVERYONE, GMS, Audience, Event, GameSession, Member
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from campaign.signals import session_ended
from rulebook.refusal import Refusal

PLANNED_GAME = ["next_game_at", "next_game_number", "next_game_revision"]


def start_session(gm: Member) -> GameSession:
    with acting_as_gm(gm):
        _refuse_if_one_is_running(gm)
        session = GameSession(campaign=gm.campaign, number=1)
        if last := gm.campaign.sessions.first():
            session.number = last.number + 1
            # Sessions stay in order even if the server's clock has stepped back.
            session.created_at = max(session.created_at, last.ended_at or last.created_at)
        session.save()
        publish(gm, EVERYONE)
        if last:
            players = gm.campaign.members.filter(role=Member.Role.PLAYER, removed=False)
            readers = Audience.gms_and(*players.values_list("id", flat=True))
            publish(gm, readers, Event.Kind.SESSION_STARTED, last)
    return session


def end_session(
    gm: Member,
    session: GameSession,
    *,
    ended_at: datetime | None = None,
    title: str | None = None,
    summary: str | None = None,
    gm_notes: str | None = None,
    next_game_at: datetime | None = None,
) -> None:
    """`ended_at` dates the end of a session that was left running. Texts not given are kept.

    The session is named, so that a form left open in another tab cannot end a later one.
    """
    with acting_as_gm(gm):
        require_own_campaign(gm, session)
        session.refresh_from_db()
        if session.ended_at:
            raise Refusal(f"{session} has already ended.")
        now = max(timezone.now(), session.created_at)  # the clock may have stepped back
        if ended_at and not session.created_at <= ended_at <= now:
            raise Refusal(f"{session} must end between its start and now.")
        session.ended_at = ended_at or now
        session.title = session.title if title is None else title
        session.summary = session.summary if summary is None else summary
        session.gm_notes = session.gm_notes if gm_notes is None else gm_notes
        session.save(update_fields=["ended_at", "title", "summary", "gm_notes"])
        session_ended.send(GameSession, gm=gm, session=session, backdated=ended_at is not None)
        publish(gm, EVERYONE, Event.Kind.SESSION_ENDED, session)

        gm.campaign.refresh_from_db(fields=["next_game_at"])
        planned = gm.campaign.next_game_at
        if next_game_at and next_game_at != planned:
            schedule_next_game(gm, next_game_at)
        elif planned and planned <= now:  # a past date was this session's own
            schedule_next_game(gm, None)


def reopen_session(gm: Member, session: GameSession) -> None:
    with acting_as_gm(gm):
        require_own_campaign(gm, session)
        _refuse_if_one_is_running(gm)
        session.ended_at = None
        session.save(update_fields=["ended_at"])
        publish(gm, EVERYONE)


def edit_recap(
    gm: Member, session: GameSession, *, title: str, summary: str, gm_notes: str = ""
) -> None:
    with acting_as_gm(gm):
        require_own_campaign(gm, session)
        session.refresh_from_db()
        is_news = (title, summary) != (session.title, session.summary)
        session.title, session.summary, session.gm_notes = title, summary, gm_notes
        session.save(update_fields=["title", "summary", "gm_notes"])
        publish(gm, EVERYONE if is_news else GMS)


def schedule_next_game(gm: Member, when: datetime | None) -> None:
    """None takes the date away."""
    campaign = gm.campaign
    with acting_as_gm(gm):
        campaign.refresh_from_db(fields=PLANNED_GAME)
        if when == campaign.next_game_at:
            return
        if when and when < timezone.now():
            raise Refusal("The next game must be in the future.")
        if campaign.next_game_at and campaign.next_game_at <= timezone.now():
            campaign.next_game_number += 1  # that one's hour came, so this is another game
        campaign.next_game_at = when
        campaign.next_game_revision += 1
        campaign.save(update_fields=PLANNED_GAME)
        publish(gm, EVERYONE, Event.Kind.GAME_SCHEDULED if when else Event.Kind.CHANGED)


def _refuse_if_one_is_running(gm: Member) -> None:
    if session := gm.campaign.open_session():
        raise Refusal(f"{session} is still running. End it first.")
