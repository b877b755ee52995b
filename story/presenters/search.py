"""The one search. Each source looks only at what its viewer may know."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from campaign.markdown import for_players
from campaign.models import GameSession, Member
from campaign.text import search_words, searchable, sort_key
from campaign.web.pages import url_in
from characters.models import Character, Page
from rolls.models import Deception, Fact, JournalEntry
from rolls.models.search import search_rolls
from rolls.presenters import log
from rulebook.knowledge import Band
from story.models import Adventure, Handout, Mystery, Note, NoteToSelf, PreparedCheck, Scene
from story.presenters.excerpts import Word, excerpt_of, marked, opening_of


class Hit(NamedTuple):
    kind: str
    id: UUID
    title: str
    detail: str
    url: str
    marked_title: list[Word]
    excerpt: list[Word]


class HitGroup(NamedTuple):
    kind: str
    label: str
    hits: list[Hit]
    more: bool


class Match(NamedTuple):
    id: UUID
    title: str
    url: str
    detail: str = ""
    texts: Sequence[str] = ()  # where an excerpt may come from


# Takes a viewer and a query, and returns that slice of the matches, best first.
Finder = Callable[[Member, str, slice], list[Match]]


def search(
    viewer: Member, query: str, limit: int = 5, kinds: Iterable[str] | None = None, skip: int = 0
) -> list[HitGroup]:
    """Up to `limit` hits of each kind that has any, after the first `skip`."""
    if not search_words(query):
        return []
    groups = []
    for kind in SOURCES if kinds is None else kinds:
        label, find = SOURCES[kind]
        matches = find(viewer, query, slice(skip, skip + limit + 1))
        hits = [_hit(kind, match, query) for match in matches[:limit]]
        if hits:
            groups.append(HitGroup(kind, label, hits, more=len(matches) > limit))
    return groups


def _hit(kind: str, match: Match, query: str) -> Hit:
    title, excerpt = marked(match.title, query), excerpt_of(match.texts, query)
    return Hit(kind, match.id, match.title, match.detail, match.url, title, excerpt)


def _prepared(rows: Any, *text_fields: str, title_field: str = "") -> Finder:
    """Finds among what the GM has prepared, of which a player finds nothing."""

    def find(viewer: Member, query: str, wanted: slice) -> list[Match]:
        if not viewer.is_gm:
            return []
        matches = rows.filter(campaign=viewer.campaign_id).matching(query).order_by("-created_at")
        return [
            Match(
                row.id, str(row), row.get_absolute_url(), "", [getattr(row, f) for f in text_fields]
            )
            for row in (
                _by_title(matches, title_field, query, wanted) if title_field else matches[wanted]
            )
        ]

    return find


def _by_title(rows: QuerySet[Any], field: str, query: str, wanted: slice) -> list[Any]:
    """Those with the most words of the query in their title come first, and then it is by name."""
    words = search_words(query)

    def rank(row: tuple[UUID, str]) -> Any:
        folded = searchable(row[1])
        return sum(word not in folded for word in words), sort_key(row[1])

    ids = [row_id for row_id, _ in sorted(rows.values_list("id", field), key=rank)[wanted]]
    by_id = rows.model.objects.in_bulk(ids)
    return [by_id[row_id] for row_id in ids if row_id in by_id]


def _pages(viewer: Member, query: str, wanted: slice) -> list[Match]:
    return [
        Match(
            page.id,
            page.name,
            page.get_absolute_url(),
            for_players(page.role) or page.get_kind_display(),
            [page.description, page.gm_notes] if viewer.is_gm else [for_players(page.description)],
        )
        for page in _by_title(Page.objects.found_by(viewer, query), "name", query, wanted)
    ]


def _journals(viewer: Member, query: str, wanted: slice) -> list[Match]:
    entries = JournalEntry.objects.readable_by(viewer).matching(query).select_related("character")
    return [
        Match(
            entry.id,
            entry.question or opening_of(entry.text),
            url_in(viewer, "rolls:entry", entry.id),
            ", heard from ".join(filter(None, (entry.character.name, entry.heard_from))),
            [entry.text] if entry.question else [],
        )
        for entry in entries.order_by("-created_at", "character__name")[wanted]
    ]


def _notes(viewer: Member, query: str, wanted: slice) -> list[Match]:
    notes = Note.objects.readable_by(viewer).matching(query).select_related("character")
    return [
        Match(note.id, str(note), note.get_absolute_url(), texts=[note.text])
        for note in notes.order_by("created_at")[wanted]
    ]


def _sheets(viewer: Member, query: str, wanted: slice) -> list[Match]:
    sheets = Character.objects.readable_by(viewer).matching(query, "notes_search_text")
    return [
        Match(sheet.id, sheet.name, sheet.get_absolute_url(), texts=[sheet.notes])
        for sheet in sheets[wanted]
    ]


def _sessions(viewer: Member, query: str, wanted: slice) -> list[Match]:
    sessions = GameSession.objects.filter(campaign=viewer.campaign_id).matching(query)
    return [
        Match(
            session.id,
            session.heading,
            url_in(viewer, "rolls:recap", session.id),
            texts=[session.summary],
        )
        for session in sessions[wanted]
    ]


def _rolls(viewer: Member, query: str, wanted: slice) -> list[Match]:
    return [
        Match(entry.id, f"{entry.who}: {entry.what}", entry.url, entry.outcome, [entry.about])
        for entry in log.entries(viewer, search_rolls(viewer, query), wanted.stop)[wanted]
    ]


# A genuine handout's deception has no words of its own, so only the handout is worth finding.
NOT_PLAIN_HANDOUTS = Deception.objects.exclude(handout__isnull=False, honest=True)

SOURCES: dict[str, tuple[str, Finder]] = {
    "scene": ("Scenes", _prepared(Scene.objects, "notes", title_field="title")),
    "adventure": ("Adventures", _prepared(Adventure.objects, "notes", title_field="title")),
    "page": ("Pages", _pages),
    "fact": ("Facts", _prepared(Fact.objects, *Band, "notes")),
    "deception": ("Lies and truths", _prepared(NOT_PLAIN_HANDOUTS, "truth", "notes")),
    "handout": ("Handouts", _prepared(Handout.objects, "text", "notes", title_field="title")),
    "check": ("Checks", _prepared(PreparedCheck.objects)),
    "mystery": ("Mysteries", _prepared(Mystery.objects)),
    "note_to_self": ("Notes to self", _prepared(NoteToSelf.objects)),
    "journal": ("Journal", _journals),
    "note": ("Notes", _notes),
    "sheet": ("Notes on sheets", _sheets),
    "session": ("Sessions", _sessions),
    "roll": ("Rolls", _rolls),
}
