"""What a member finds in place of the Table while no session is running."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Left

from campaign.models import Campaign, Event, GameSession, Member
from campaign.services.unread import unread_ids
from campaign.text import sorted_names
from characters.models import Character, Request
from characters.presenters.requests import queue_for, request_rows
from characters.presenters.spending import spendable, with_ticks
from characters.services.advancement.approvals import waiting_count
from rolls.presenters.actions import unsettled_sleights
from rolls.presenters.history.recaps import without_blanks
from rolls.presenters.knowledge import journal
from rolls.presenters.knowledge.waiting import waiting_for_gm
from story.models import Note
from story.presenters.loose_ends.groups import loose_ends
from story.presenters.loose_ends.unused import brought_along
from story.services.scenes import next_unplayed_scene, pinned_scene
from table.presenters.scene import nearby_scenes

MOST_LEARNED = 8
MOST_REQUESTS = 6
MOST_LOOSE_ENDS = 3  # of each kind


class LastTime(NamedTuple):
    id: UUID
    name: str
    title: str
    summary: str


def is_between_sessions(campaign: Campaign) -> bool:
    """Asked only while no session is running. A campaign with no past and no date opens at play."""
    return bool(campaign.upcoming_game or campaign.sessions.exists())


def between_sessions(viewer: Member) -> dict[str, Any]:
    last = viewer.campaign.sessions.first()
    shared = {
        "last": last and LastTime(last.id, str(last), last.title, last.summary),
        "party_notes": _opening_of_party_notes(viewer),
    }
    if viewer.campaign.archived:
        return shared
    return shared | (_for_gm(viewer, last) if viewer.is_gm else _for_player(viewer, last))


def _for_gm(gm: Member, last: GameSession | None) -> dict[str, Any]:
    waiting, sleights = waiting_for_gm(gm.campaign), unsettled_sleights(gm)
    requests = queue_for(gm).cards if waiting_count(gm.campaign) else []
    return {
        "waiting": waiting,
        "sleights": sleights,
        "requests": requests[:MOST_REQUESTS],
        "anything_waits": bool(requests or sleights) or any(waiting),
        "next_number": last.number + 1 if last else 1,
        "loose_ends": loose_ends(gm, MOST_LOOSE_ENDS),
        **_next_scene(gm),
    }


def _next_scene(gm: Member) -> dict[str, Any]:
    scene, pinned = next_unplayed_scene(gm.campaign), pinned_scene(gm.campaign)
    return {
        "next_scene": scene,
        "brought_along": brought_along(scene) if scene else [],
        "left_off_at": pinned if pinned and pinned.played else None,
        "other_scenes": [other for other in nearby_scenes(gm, scene) if not other.played],
    }


def _for_player(player: Member, last: GameSession | None) -> dict[str, Any]:
    since = last.created_at if last else player.campaign.created_at
    news = Q(created_at__gte=since) | Q(id__in=unread_ids(player, Event.Kind.TOLD))
    # A roll between sessions has no other place to show its result, even if that is "no idea".
    entries = journal.entries(player)
    shown = without_blanks(player, entries) | entries.filter(session=None)
    learned = list(shown.filter(news)[: MOST_LEARNED + 1])
    own = Request.objects.visible_to(player).select_related("character")
    answers = own.answered().filter(decided_at__gte=since)
    return {
        "pools": spendable(player),
        "ticked": [(character.id, character.name) for character in with_ticks(player)],
        "has_character": Character.objects.controlled_by(player).active().exists(),
        "learners": sorted_names({entry.character.name for entry in learned}),
        "learned": journal.told_all(player, learned[:MOST_LEARNED]),
        "learned_more": len(learned) > MOST_LEARNED,
        "requests": request_rows([*answers[:MOST_REQUESTS], *own.waiting()[:MOST_REQUESTS]]),
    }


def _opening_of_party_notes(viewer: Member) -> str:
    page = Note.objects.filter(campaign=viewer.campaign_id, character=None)
    return page.values_list(Left("text", 200), flat=True).first() or ""
