"""A page and the lists of pages, as a GM sees them and as each player does."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.safestring import SafeString

from campaign.markdown import for_players, render
from campaign.models import Member
from campaign.models.statements import prepared
from campaign.text import in_quotes, sort_key, sorted_names
from campaign.web.pages import url_in
from characters.models import Character, Page
from characters.presenters.avatars import Avatar, Colours, avatar_of
from characters.services.sheets import load_sheet
from rolls.models import MakerCheck, Roll
from rolls.models.visibility import Known, knows
from rolls.presenters.knowledge import casebook, journal
from story.models import Note
from story.presenters.beliefs import beliefs_about, beliefs_of
from story.presenters.links import PageLinks
from story.presenters.mentions import entries_about, open_notes_about
from story.presenters.prose import playable
from story.presenters.rows import listing_of
from story.services.contents import KINDS

PLURALS: dict[str, str] = {
    Page.Kind.PERSON: "People",
    Page.Kind.PLACE: "Places",
    Page.Kind.GROUP: "Groups",
    Page.Kind.THING: "Things",
    Page.Kind.NOTE: "Notes",
}
MOST_LISTED = 20
ENTRIES_PER_PAGE = 12


class PageCard(NamedTuple):
    id: UUID
    kind: str
    name: str
    role: str
    tags: list[str]
    avatar: Avatar
    url: str


class OwnNote(NamedTuple):
    key: str  # names it in the address, while it is being edited
    label: str
    character: Character
    text: str
    html: SafeString


def pages_in_order(viewer: Member, kind: str, query: str) -> list[UUID]:
    """By name, but with the retired last and, for the GM, the pinned scene's people first."""
    pages = Page.objects.found_by(viewer, query).filter(character__player=None).order_by()
    pages = pages.filter(kind=kind) if kind else pages
    pinned = pages.filter(character__scene_items__scene__pinned=True)
    in_use = set(pinned.values_list("id", flat=True)) if viewer.is_gm else set()

    def place(row: tuple[UUID, str, str]) -> Any:
        page_id, name, status = row
        return page_id not in in_use, status == Character.Status.RETIRED, sort_key(name)

    rows = pages.order_by("created_at").values_list("id", "name", "character__status")
    return [row[0] for row in sorted(rows, key=place)]


def cards_of(viewer: Member, page_ids: Sequence[UUID]) -> list[PageCard]:
    columns = ("campaign", "kind", "name", "role", "picture", "hidden", "character__status")
    known = Page.objects.known_to(viewer).select_related("character").only(*columns)
    pages = (known.prefetch_related("showings") if viewer.is_gm else known).in_bulk(page_ids)
    return [card_of(viewer, pages[page_id]) for page_id in page_ids if page_id in pages]


def card_of(viewer: Member, page: Page, colours: Colours | None = None) -> PageCard:
    """That a page is hidden from others is itself the GM's secret."""
    tags = []
    if viewer.is_gm and page.hidden:
        tags.append("Known to some" if page.showings.all() else "Hidden")
    if page.character and page.character.status == Character.Status.RETIRED:
        tags.append("Retired")
    avatar = avatar_of(page, colours)
    url = url_in(viewer, "story:page", page.id)
    return PageCard(page.id, page.kind, page.name, for_players(page.role), tags, avatar, url)


def for_gm(request: HttpRequest, page: Page, links: PageLinks, colours: Colours) -> dict[str, Any]:
    shown = dict(page.showings.values_list("character", "character__name"))
    notes = Note.objects.filter(page=page).exclude(text="").select_related("character")
    return {
        "gm_notes": playable(request, page.gm_notes, page.id, links=links.on(page)),
        "hidden": page.hidden,
        "known_to": (sorted_names(shown.values()) if page.hidden else "everyone"),
        "namesakes": links.names.namesakes(page),
        "also_called": links.names.also_called(page),
        "other_names": [alias.name for alias in page.aliases.all()],
        "beliefs": beliefs_about(page, links.names, set(shown), colours),
        "open_notes": open_notes_about(page, links.names),
        "players_notes": [
            (str(note.character), render(note.text, links))
            for note in notes.order_by("created_at")[:MOST_LISTED]
        ],
        **(_of_a_person(page.character, links) if page.character else {}),
    }


def _of_a_person(person: Character, links: PageLinks) -> dict[str, Any]:
    person.campaign = links.viewer.campaign
    game = person.campaign.game
    deceptions = KINDS["deception"].rows().filter(maker=person)[:MOST_LISTED]
    written = KINDS["handout"].rows().filter(deception__maker=person)[:MOST_LISTED]
    return {
        "skills": [
            f"{ability.name} {game.show(ability.level.value)}"
            for ability in load_sheet(person).trained
            if ability.level
        ],
        "own_beliefs": beliefs_of(person, links.names) if person.is_npc else [],
        "deeds": [*map(listing_of, deceptions), *map(listing_of, written)],
    }


def for_player(page: Page, links: PageLinks, page_number: int) -> dict[str, Any]:
    """Gathered only from words that the player has read, and from who they were told spoke."""
    viewer, skip = links.viewer, (page_number - 1) * ENTRIES_PER_PAGE
    about = entries_about(page, links.names, journal.entries(viewer))
    entries = list(islice(about, skip, skip + ENTRIES_PER_PAGE + 1))
    return {
        "reader": casebook.only_character(viewer),
        "cases": casebook.cases(viewer, entries[:ENTRIES_PER_PAGE]),
        "newer_page": page_number - 1,
        "older_page": page_number + 1 if len(entries) > ENTRIES_PER_PAGE else None,
        "told_them": _told_them(viewer, page) if page.character_id else [],
    }


def _told_them(viewer: Member, page: Page) -> list[tuple[str, str, str]]:
    """What a player had their character say to this person, and never whether it was believed."""
    return [
        (roll.who, in_quotes(roll.about), str(roll.session or ""))
        for roll in _rolls_addressed_to(page.id, viewer)
    ]


@prepared
def _rolls_addressed_to(person_id: UUID, viewer: Member) -> QuerySet[Roll]:
    checks = MakerCheck.objects.filter(
        deception__addressed_to=person_id,
        deception__maker__player=viewer,
        roll__author__role=Member.Role.PLAYER,
    )
    # Given the campaign too, SQLite would walk through all of its rolls.
    rolls = Roll.objects.filter(knows(viewer, Known.HAPPENED), id__in=checks.values("roll"))
    return rolls.select_related("session")[:MOST_LISTED]


def own_notes(page: Page, links: PageLinks) -> list[OwnNote]:
    """A player's, for each of their characters who is in play or has written some."""
    viewer = links.viewer
    notes = Note.objects.readable_by(viewer).filter(page=page)
    texts = dict(notes.values_list("character", "text"))
    characters = Character.objects.controlled_by(viewer).only(
        "campaign", "name", "player", "status"
    )
    writers = [
        character
        for character in sorted(characters, key=sort_key)
        if character.id in texts or character.status != Character.Status.RETIRED
    ]
    own = []
    for writer in writers:
        label = f"{writer}’s notes" if len(writers) > 1 else "Your notes"
        text = texts.get(writer.id, "")
        own.append(OwnNote(f"note-{writer.id}", label, writer, text, render(text, links)))
    return own
