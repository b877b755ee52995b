"""What mentions a page, among all that one viewer may read."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from campaign.models import GameSession
from campaign.web.pages import url_in
from characters.models import Page
from rolls.models import Deception, Fact, JournalEntry
from rolls.models.journal import JournalEntryQuerySet
from rulebook.knowledge import Band
from story.models import Adventure, Handout, Mystery, Note, NoteToSelf, Scene
from story.services.names import MentionFinder, PageNames

MOST_OF_EACH_KIND = 12
# The database only narrows the rows down. A name such as "Al" is in nearly all of them.
MOST_ROWS_READ = 100
MOST_ENTRIES_READ = 2000


class Source(NamedTuple):
    label: str
    rows: QuerySet[Any]
    texts: Sequence[str]  # the fields in which a name counts
    search_field: str = "search_text"
    holding: QuerySet[Any] | None = None  # those that count whatever their words


class Mentions(NamedTuple):
    label: str
    links: list[tuple[str, str]]  # words and address
    more: bool


def mentions_of(page: Page, names: PageNames) -> list[Mentions]:
    groups, finder = [], MentionFinder(names, page)
    for source in _sources(page, names):
        rows = list(islice(_mentioning(finder, source), MOST_OF_EACH_KIND + 1))
        links = [(str(row), _url_of(row, names)) for row in rows[:MOST_OF_EACH_KIND]]
        if links:
            groups.append(Mentions(source.label, links, len(rows) > MOST_OF_EACH_KIND))
    return groups


def open_notes_about(page: Page, names: PageNames) -> list[NoteToSelf]:
    """For a GM."""
    notes = NoteToSelf.objects.filter(campaign=names.viewer.campaign_id, done=False)
    return list(
        islice(
            _mentioning(MentionFinder(names, page), Source("", notes, ("text",))), MOST_OF_EACH_KIND
        )
    )


def entries_about(
    page: Page, names: PageNames, entries: JournalEntryQuerySet
) -> Iterator[JournalEntry]:
    """Those whose own words or speaker name it. Only a GM knows who "Someone" was."""
    finder, is_gm = MentionFinder(names, page), names.viewer.is_gm
    is_its_doing = Q(deception__in=Deception.objects.filter(maker=page.id))
    candidates = entries.filter(
        finder.candidates() | is_its_doing if is_gm else finder.candidates()
    )
    for entry in candidates.exclude(page=page)[:MOST_ENTRIES_READ].iterator(chunk_size=25):
        if finder.is_in(
            entry.speaker, entry.heard_from, entry.question, entry.text, entry.remark
        ) or (is_gm and entry.deception and entry.deception.maker_id == page.id):
            yield entry


def _sources(page: Page, names: PageNames) -> list[Source]:
    viewer = names.viewer
    own = {"campaign": viewer.campaign_id}
    # In the order of an index, so that the database stops once it has found enough.
    pages = Page.objects.known_to(viewer).exclude(id=page.id).order_by("kind", "name_words")
    pages = pages.defer("search_text", "gm_search_text")
    notes = Note.objects.readable_by(viewer).exclude(page=page).select_related("character")
    shared = [
        Source("Sessions", GameSession.objects.filter(**own), ("title", "summary")),
        Source("Notes", notes.order_by("created_at"), ("text",)),
    ]
    if not viewer.is_gm:
        return [Source("Pages", pages, ("role", "description")), *shared]
    scenes = Scene.objects.filter(**own)
    deceptions = Deception.objects.filter(**own, handout=None)
    return [
        Source("Adventures", Adventure.objects.filter(**own), ("title", "notes")),
        Source("Scenes", scenes, ("title", "notes"), holding=scenes.filter(items__npc=page.id)),
        Source("Pages", pages, ("role", "description", "gm_notes"), "gm_search_text"),
        Source("Facts", Fact.objects.filter(**own), ("question", *Band, "notes")),
        Source("Lies and truths", deceptions, ("question", "truth", "notes")),
        Source("Handouts", Handout.objects.filter(**own), ("title", "text")),
        Source("Mysteries", Mystery.objects.filter(**own), ("conclusion",)),
        *shared,
    ]


def _mentioning(finder: MentionFinder, source: Source) -> Iterator[Any]:
    candidates = source.rows.filter(finder.candidates(source.search_field))
    if source.holding is not None:
        yield from source.holding[: MOST_OF_EACH_KIND + 1]
        candidates = candidates.exclude(id__in=source.holding.values("id"))
    for row in candidates[:MOST_ROWS_READ].iterator(chunk_size=MOST_OF_EACH_KIND + 1):
        if finder.is_in(*(getattr(row, field) for field in source.texts)):
            yield row


def _url_of(row: Any, names: PageNames) -> str:
    if isinstance(row, GameSession):
        return url_in(names.viewer, "rolls:recap", row.id)
    return row.get_absolute_url()
