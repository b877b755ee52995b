"""Each session as a timeline, made from the records that its viewer may read.

Only a GM's has scenes and verdicts. A player's comes from their own journals and the rolls whose
outcome they know, so a falsehood reads exactly as the truth would.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from campaign.models import Act, GameSession, Member
from campaign.text import sorted_names
from characters.models import Character
from story.models import Scene
from story.presenters.chronicle_lines import ChronicleLine, Period, lines_in

MOST_LINES = 200  # of one session on a page. The download has them all.
AFTERWARDS = "After the session"


@dataclass
class Passage:
    """What happened in one scene or, with no title, in none."""

    title: str
    lines: list[ChronicleLine] = field(default_factory=list)


class SessionChapter(NamedTuple):
    id: UUID  # the session's
    heading: str
    started_at: datetime
    summary: str
    gm_notes: str
    passages: list[Passage]
    left_out: int  # how many of its earliest lines


def chapters_of(
    viewer: Member,
    sessions: Sequence[GameSession],
    *,
    most_lines: int | None = None,
    with_warnings: bool = False,
) -> list[SessionChapter]:
    """For sessions that follow one another, oldest first. Any number take the same few queries."""
    if not sessions:
        return []
    period = _period_of(viewer, sessions)
    starts = [session.created_at for session in sessions]
    lines: dict[UUID, list[ChronicleLine]] = defaultdict(list)
    for line in sorted(lines_in(viewer, period), key=attrgetter("at")):
        lines[line.session_id or sessions[bisect_right(starts, line.at) - 1].id].append(line)
    if with_warnings and viewer.is_gm:
        _name_those_who_do_not_know(viewer, [line for own in lines.values() for line in own])
    scenes = _scenes(viewer, period) if viewer.is_gm else []
    chapters = []
    for session in sessions:
        own = lines[session.id]
        shown = own[-most_lines:] if most_lines else own
        chapters.append(
            SessionChapter(
                id=session.id,
                heading=session.heading,
                started_at=session.created_at,
                summary=session.summary,
                gm_notes=session.gm_notes if viewer.is_gm else "",
                passages=_passages(session, shown, scenes),
                left_out=len(own) - len(shown),
            )
        )
    return chapters


def _period_of(viewer: Member, sessions: Sequence[GameSession]) -> Period:
    later = viewer.campaign.sessions.filter(number__gt=sessions[-1].number)
    until = later.values_list("created_at", flat=True).last()
    return Period([session.id for session in sessions], sessions[0].created_at, until)


def _scenes(gm: Member, period: Period) -> list[tuple[datetime, str]]:
    """When each scene was pinned, and its title now. The first was pinned before the period."""
    pinnings = Act.objects.filter(campaign=gm.campaign_id, kind=Act.Kind.SCENE)
    earlier = pinnings.filter(created_at__lt=period.since).values("id")[:1]
    acts = pinnings.filter(Q(id__in=earlier) | period.covers() | period.in_sessions())
    rows = list(acts.reverse().values_list("created_at", "subject_id", "words"))
    scenes = Scene.objects.filter(id__in={scene_id for _, scene_id, _ in rows if scene_id})
    titles: dict[UUID | None, str] = dict(scenes.order_by().values_list("id", "title"))
    return [(at, titles.get(scene_id, title)) for at, scene_id, title in rows]


def _passages(
    session: GameSession, lines: list[ChronicleLine], scenes: list[tuple[datetime, str]]
) -> list[Passage]:
    passages: list[Passage] = []
    for line in lines:
        pinned = bisect_right(scenes, line.at, key=lambda scene: scene[0])
        title = scenes[pinned - 1][1] if pinned else ""
        if session.ended_at and line.at > session.ended_at:
            title = AFTERWARDS
        if not passages or passages[-1].title != title:
            passages.append(Passage(title))
        passages[-1].lines.append(line)
    return passages


def _name_those_who_do_not_know(gm: Member, lines: list[ChronicleLine]) -> None:
    party = Character.objects.known_to(gm).party()
    players = dict(party.values_list("player", "player__name"))
    for line in lines:
        if not line.audience.public:
            others = players.keys() - line.audience.players
            line.unknown_to = sorted_names(players[player] for player in others)
