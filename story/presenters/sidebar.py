"""The list of everything under a GM's Story tab, or in a player's casebook."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from campaign.models import GameSession, Member
from campaign.models.statements import prepared
from campaign.text import sort_key
from campaign.web.pages import url_in
from rolls.models import JournalEntry
from story.models import Adventure, Scene
from story.presenters.pages import PLURALS
from story.services.names import KnownPage, PageNames

# Past this many, a section lists its newest, and its heading leads to the rest.
MOST_IN_A_SECTION = 10
MOST_SCENES = 20


class SidebarLink(NamedTuple):
    label: str
    url: str
    is_current: bool = False
    is_inner: bool = False  # a scene, under its adventure


class SidebarSection(NamedTuple):
    key: str
    label: str
    url: str
    items: list[SidebarLink] = []
    more: int = 0
    is_fixed: bool = False  # at the foot, however many come before it


def sections_for(
    names: PageNames, current_id: UUID | None, adventure_id: UUID | None
) -> list[SidebarSection]:
    """`current_id` is that of the page, scene, adventure or session that is open."""
    viewer = names.viewer
    pages = _page_sections(names, current_id)
    notes = SidebarSection("notes", "Notes", url_in(viewer, "story:notes"))
    journal = url_in(viewer, "rolls:journal")
    if not viewer.is_gm:
        sessions = _sessions(viewer, current_id)
        return [SidebarSection("journal", "Journal", journal), *pages, *sessions, notes]
    facts = "Facts and lies" if viewer.campaign.game.contests else "Facts"
    fixed = [
        SidebarSection("facts", facts, url_in(viewer, "rolls:facts")),
        SidebarSection("handouts", "Handouts", url_in(viewer, "story:handouts")),
        SidebarSection("mysteries", "Mysteries", url_in(viewer, "story:mysteries")),
        SidebarSection("loose_ends", "Loose ends", url_in(viewer, "story:loose_ends")),
        SidebarSection("journal", "Journals", journal),
        notes,
    ]
    adventures = _adventures(viewer, current_id, adventure_id)
    return [adventures, *pages, *(section._replace(is_fixed=True) for section in fixed)]


def _page_sections(names: PageNames, current_id: UUID | None) -> list[SidebarSection]:
    viewer = names.viewer
    by_kind: dict[str, list[KnownPage]] = defaultdict(list)
    for page in names.pages.values():
        if not page.is_played:
            by_kind[page.kind].append(page)
    sections, current = [], names.pages.get(current_id) if current_id else None
    for kind, label in PLURALS.items():
        pages = by_kind[kind]
        listed = pages[-MOST_IN_A_SECTION:]
        if current and current.kind == kind and not current.is_played and current not in listed:
            listed.append(current)
        items = [
            SidebarLink(page.name, url_in(viewer, "story:page", page.id), page.id == current_id)
            for page in sorted(listed, key=lambda page: sort_key(page.name))
        ]
        if items or label == "People":
            url = url_in(viewer, "story:pages", kind=kind)
            sections.append(SidebarSection(kind, label, url, items, len(pages) - len(items)))
    return sections


def _adventures(
    viewer: Member, current_id: UUID | None, adventure_id: UUID | None
) -> SidebarSection:
    """Only the adventure that is open, or else the one being played, lists its scenes."""
    titles = dict(_adventure_titles(viewer))
    if adventure_id is None:
        adventure_id = _adventure_in_play.first(viewer) or next(reversed(titles), None)
    rows = _scene_titles(viewer, adventure_id)
    place = next((place for place, row in enumerate(rows) if row[0] == current_id), 0)
    first = max(0, min(place - MOST_SCENES // 2, len(rows) - MOST_SCENES))
    inner = [
        SidebarLink(
            title, url_in(viewer, "story:scene", key), key == current_id, bool(adventure_id)
        )
        for key, title in rows[first : first + MOST_SCENES]
    ]
    newest = list(titles)[-MOST_IN_A_SECTION:]
    listed = [key for key in titles if key in newest or key == adventure_id]
    items = [] if adventure_id else inner
    for key in listed:
        items.append(
            SidebarLink(titles[key], url_in(viewer, "story:adventure", key), key == current_id)
        )
        items += inner if key == adventure_id else []
    url = url_in(viewer, "story:story")
    return SidebarSection("scenes", "Adventures", url, items, len(titles) - len(listed))


@prepared
def _adventure_titles(gm: Member) -> QuerySet[Adventure, tuple[UUID, str]]:
    return Adventure.objects.filter(campaign=gm.campaign_id).values_list("id", "title")


@prepared
def _adventure_in_play(gm: Member) -> QuerySet[Scene, UUID | None]:
    pinned = Scene.objects.filter(campaign=gm.campaign_id, pinned=True)
    return pinned.values_list("adventure", flat=True)


@prepared
def _scene_titles(gm: Member, adventure_id: UUID | None) -> QuerySet[Scene, tuple[UUID, str]]:
    scenes = Scene.objects.filter(campaign=gm.campaign_id, adventure=adventure_id)
    return scenes.values_list("id", "title")


def _sessions(viewer: Member, current_id: UUID | None) -> list[SidebarSection]:
    items = [
        SidebarLink(
            session.heading,
            url_in(viewer, "rolls:journal", session=str(session.id)),
            session.id == current_id,
        )
        for session in _sessions_learned_in(viewer)
    ]
    return [SidebarSection("sessions", "Sessions", "", items)] if items else []


@prepared
def _sessions_learned_in(player: Member) -> QuerySet[GameSession]:
    """The latest in which the player's characters learned something."""
    told = JournalEntry.objects.filter(session=OuterRef("id"), character__player=player)
    sessions = GameSession.objects.filter(Exists(told), campaign=player.campaign_id)
    return sessions.only("number", "title")[: MOST_IN_A_SECTION // 2]
