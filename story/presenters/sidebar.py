"""The list of everything under a GM's Story tab, or in a player's casebook."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from campaign.models import GameSession, Member
from campaign.text import sort_key
from campaign.web.pages import url_in
from rolls.models import JournalEntry
from story.models import Adventure, Scene
from story.presenters.pages import PLURALS
from story.services.names import KnownPage, PageNames

# Past this many, a section lists its newest, and its heading leads to the rest.
MOST_IN_A_SECTION = 10
MOST_SCENES = 20


class Item(NamedTuple):
    label: str
    url: str
    is_current: bool = False
    is_inner: bool = False  # a scene, under its adventure


class Section(NamedTuple):
    key: str
    label: str
    url: str
    items: list[Item] = []
    more: int = 0


def sections_for(
    names: PageNames, current_id: UUID | None, adventure_id: UUID | None
) -> list[Section]:
    """`current_id` is that of the page, scene, adventure or session that is open."""
    viewer = names.viewer
    pages = _page_sections(names, current_id)
    party_page = Section("notes", "The party’s page", url_in(viewer, "story:notes"))
    journal = url_in(viewer, "rolls:journal")
    if not viewer.is_gm:
        sessions = _sessions(viewer, current_id)
        return [Section("journal", "Journal", journal), *pages, *sessions, party_page]
    facts = "Facts and lies" if viewer.campaign.game.contests else "Facts"
    return [
        _adventures(viewer, current_id, adventure_id),
        *pages,
        Section("facts", facts, url_in(viewer, "rolls:facts")),
        Section("handouts", "Handouts", url_in(viewer, "story:handouts")),
        Section("mysteries", "Mysteries", url_in(viewer, "story:mysteries")),
        Section("loose_ends", "Loose ends", url_in(viewer, "story:loose_ends")),
        Section("journal", "Journals", journal),
        party_page,
    ]


def _page_sections(names: PageNames, current_id: UUID | None) -> list[Section]:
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
            Item(page.name, url_in(viewer, "story:page", page.id), page.id == current_id)
            for page in sorted(listed, key=lambda page: sort_key(page.name))
        ]
        if items or label == "People":
            url = url_in(viewer, "story:pages", kind=kind)
            sections.append(Section(kind, label, url, items, len(pages) - len(items)))
    return sections


def _adventures(viewer: Member, current_id: UUID | None, adventure_id: UUID | None) -> Section:
    """Only the adventure that is open, or else the one being played, lists its scenes."""
    scenes = Scene.objects.filter(campaign=viewer.campaign_id)
    titles = dict(Adventure.objects.filter(campaign=viewer.campaign_id).values_list("id", "title"))
    if adventure_id is None:
        playing = scenes.filter(pinned=True).values_list("adventure", flat=True).first()
        adventure_id = playing or next(reversed(titles), None)
    rows = list(scenes.filter(adventure=adventure_id).values_list("id", "title"))
    place = next((place for place, row in enumerate(rows) if row[0] == current_id), 0)
    first = max(0, min(place - MOST_SCENES // 2, len(rows) - MOST_SCENES))
    inner = [
        Item(title, url_in(viewer, "story:scene", key), key == current_id, bool(adventure_id))
        for key, title in rows[first : first + MOST_SCENES]
    ]
    newest = list(titles)[-MOST_IN_A_SECTION:]
    listed = [key for key in titles if key in newest or key == adventure_id]
    items = [] if adventure_id else inner
    for key in listed:
        items.append(Item(titles[key], url_in(viewer, "story:adventure", key), key == current_id))
        items += inner if key == adventure_id else []
    url = url_in(viewer, "story:story")
    return Section("scenes", "Adventures", url, items, len(titles) - len(listed))


def _sessions(viewer: Member, current_id: UUID | None) -> list[Section]:
    """The latest in which the player's characters learned something."""
    told_in = JournalEntry.objects.readable_by(viewer).values("session")
    sessions = GameSession.objects.filter(campaign=viewer.campaign_id, id__in=told_in)
    items = [
        Item(
            session.heading,
            url_in(viewer, "rolls:journal", session=str(session.id)),
            session.id == current_id,
        )
        for session in sessions.only("number", "title")[: MOST_IN_A_SECTION // 2]
    ]
    return [Section("sessions", "Sessions", "", items)] if items else []
