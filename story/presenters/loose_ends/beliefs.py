"""The falsehoods and lies that somebody still goes by. For GMs."""

from datetime import datetime
from itertools import count
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from campaign.models.statements import prepared
from characters.models import Character
from rolls.models import Deception, Fact, JournalEntry
from rolls.presenters.knowledge.holdings import holding, what_was_learned
from rulebook.knowledge import Band
from story.presenters.loose_ends.search import Search, prepared_search

ENTRIES_TO_A_BELIEF = 3  # an estimate, which only sets the size of a batch


class FalseBelief(NamedTuple):
    secret: Fact | Deception
    believers: list[Character]
    doubters: list[Character]  # those believers whose players have marked it as doubted
    words: str  # what the first of them was told, if it was written down
    session: int | None  # in which the first of them was


class Misled(NamedTuple):
    """One journal entry that gave a false impression."""

    character_id: UUID
    text: str
    said_aloud: bool
    stance: str
    session: int | None
    at: datetime


def false_beliefs(search: Search) -> list[FalseBelief]:
    """The latest first.

    The query only finds the candidates. `holding` decides, as it does on a fact's own page.
    """
    most, seen = search.most, set[UUID]()
    beliefs: list[FalseBelief] = []
    batch_size = most * ENTRIES_TO_A_BELIEF
    for start in count(step=batch_size):
        rows = _secrets_behind(search, start=start, stop=start + batch_size)
        secret_ids = dict.fromkeys(fact_id or deception_id for fact_id, deception_id in rows)
        if fresh := [secret_id for secret_id in secret_ids if secret_id not in seen]:
            beliefs += _still_held(_misled_about(search, fresh))
            seen.update(fresh)
        if len(beliefs) >= most or len(rows) < batch_size:
            break
    return beliefs[:most]


@prepared_search
def _secrets_behind(search: Search, *, start: int, stop: int) -> QuerySet[JournalEntry, tuple]:
    return _misleading(search).values_list("fact", "deception")[start:stop]


def _misled_about(search: Search, secret_ids: list[UUID]) -> dict[UUID, list[Misled]]:
    misled: dict[UUID, list[Misled]] = {secret_id: [] for secret_id in secret_ids}
    for fact_id, deception_id, *row in _misleading_about(search, secret_ids):
        misled[fact_id or deception_id].append(Misled(*row))
    return misled


@prepared_search
def _misleading_about(search: Search, secret_ids: list[UUID]) -> QuerySet[JournalEntry, tuple]:
    # With the campaign in a subquery, they are found by their secret and not by a walk through all.
    entries = JournalEntry.objects.filter(
        Q(fact__in=secret_ids) | Q(deception__in=secret_ids),
        Exists(_misleading(search).filter(id=OuterRef("id"))),
    )
    columns = ("character", "text", "said_aloud", "stance", "session__number", "created_at")
    return entries.order_by("created_at").values_list("fact", "deception", *columns)


def _misleading(search: Search) -> QuerySet[JournalEntry]:
    def amounts_to(band: Band) -> Q:
        return Q(band=band) | Q(attempt__band=band)

    truths = JournalEntry.objects.filter(
        amounts_to(Band.ANSWER), heard_from="", created_at__gt=OuterRef("created_at")
    ).filter(character=OuterRef("character"))
    misinformed = Q(fact__isnull=False) & amounts_to(Band.FALSEHOOD)
    fooled = Q(deception__honest=False) & amounts_to(Band.NO_IDEA)
    entries = JournalEntry.objects.annotate(about=Coalesce("fact", "deception")).filter(
        misinformed & ~Exists(truths.filter(fact=OuterRef("fact")))
        | fooled & ~Exists(truths.filter(deception=OuterRef("deception")))
    )
    in_play = entries.exclude(character__status=Character.Status.RETIRED)
    return search.among(in_play, "about", anew=True)


@prepared
def _facts(ids: list[UUID]) -> QuerySet[Fact]:
    return Fact.objects.filter(id__in=ids)


@prepared
def _deceptions(ids: list[UUID]) -> QuerySet[Deception]:
    return Deception.objects.filter(id__in=ids).select_related("maker")


def _still_held(candidates: dict[UUID, list[Misled]]) -> list[FalseBelief]:
    loaded: list[Fact | Deception] = [*_facts([*candidates]), *_deceptions([*candidates])]
    secrets = {secret.id: secret for secret in loaded}
    ids = {entry.character_id for entries in candidates.values() for entry in entries}
    characters = Character.objects.only("name", "player").in_bulk(ids)
    learned, _ = what_was_learned(loaded, list(characters.values()))
    beliefs = []
    for secret_id, entries in candidates.items():
        secret = secrets[secret_id]
        held = [e for e in entries if holding("", learned[secret.detail, e.character_id]).is_false]
        if held:
            first = min(held, key=lambda entry: entry.at)
            believers = dict.fromkeys(characters[entry.character_id] for entry in held)
            doubted = (e for e in held if e.stance == JournalEntry.Stance.DOUBTED)
            beliefs.append(
                FalseBelief(
                    secret,
                    list(believers),
                    [characters[entry.character_id] for entry in doubted],
                    "" if first.said_aloud else first.text,
                    first.session,
                )
            )
    return beliefs
