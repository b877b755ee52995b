"""A journal as it is read back: the accounts of one question stand together."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.text import Truncator

from campaign.markdown import for_players
from campaign.models import Member
from campaign.models.statements import prepared
from campaign.web.pages import url_in
from characters.models import Character
from rolls.models import JournalEntry
from rolls.models.journal import JournalEntryQuerySet
from rolls.presenters.knowledge.journal import Told, entries, told_all

MOST_OTHER_ACCOUNTS = 30  # for a whole page of entries
MOST_STARRED = 5
STARRED_LENGTH = 110
# By the value of `show` in the journal's address.
FILTERS = {
    "": ("All", Q()),
    "starred": ("Starred", Q(starred=True)),
    "believed": ("Believed", Q(stance=JournalEntry.Stance.BELIEVED)),
    "doubted": ("Doubted", Q(stance=JournalEntry.Stance.DOUBTED)),
    "handouts": ("Handouts", Q(is_handout=True)),
}


class Case(NamedTuple):
    """One entry, with any others in the same journal that answer the same question."""

    id: UUID  # of the oldest, which stays as accounts are added
    session: str
    accounts: list[Told]  # oldest first


def filtered(viewer: Member, chosen: dict[str, Any]) -> JournalEntryQuerySet:
    """Takes the values of a `FilterForm`."""
    _, condition = FILTERS.get(chosen["show"], FILTERS[""])
    narrowed = {name: chosen[name] for name in ("character", "session") if chosen[name]}
    return entries(viewer, chosen["q"]).filter(condition, **narrowed)


def cases(viewer: Member, rows: Sequence[JournalEntry]) -> list[Case]:
    """In the order of `rows`, which come from `entries`. Other accounts are fetched to join them.

    Accounts are matched by the question as the character heard it, and never by the fact behind
    it. Otherwise a retelling without its question would give that question away.
    """
    asked = [row for row in rows if row.question and not row.is_handout]
    others = entries(viewer).filter(
        character__in={row.character_id for row in asked},
        question__in={row.question for row in asked},
        is_handout=False,
    )
    together: dict[Hashable, list[JournalEntry]] = {}
    for row in rows:
        together.setdefault(_question_of(row), []).append(row)
    for row in others.exclude(id__in=[row.id for row in rows])[:MOST_OTHER_ACCOUNTS]:
        together.get(_question_of(row), []).append(row)
    drawn = told_all(viewer, [row for group in together.values() for row in group])
    by_id = {told.id: told for told in drawn}
    listed = []
    for group in together.values():
        accounts = sorted((by_id[row.id] for row in group), key=lambda told: told.at)
        listed.append(Case(accounts[0].id, by_id[group[0].id].session, accounts))
    return listed


def only_character(viewer: Member) -> str:
    """The name of a player's one character, which their cards need not repeat."""
    own = Character.objects.filter(player=viewer).values_list("name", flat=True)
    names = [] if viewer.is_gm else list(own[:2])
    return names[0] if len(names) == 1 else ""


def starred(viewer: Member) -> list[tuple[str, str]]:
    """The words and address of the latest that a player has starred."""
    return [
        (
            Truncator(for_players(entry.question if entry.is_handout else entry.text)).chars(
                STARRED_LENGTH
            )
            or "A handout",
            url_in(viewer, "rolls:entry", entry.id),
        )
        for entry in _latest_starred(viewer)
    ]


@prepared
def _latest_starred(viewer: Member) -> QuerySet[JournalEntry]:
    return entries(viewer).filter(starred=True)[:MOST_STARRED]


def _question_of(entry: JournalEntry) -> Hashable:
    if entry.is_handout or not entry.question:
        return entry.id
    return entry.character_id, entry.speaker, entry.question
