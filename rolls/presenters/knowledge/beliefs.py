"""The falsehoods and lies that somebody still goes by. For GMs."""

from datetime import datetime
from itertools import count
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from characters.models import Character
from rolls.models import Deception, Fact, JournalEntry
from rolls.presenters.knowledge.holdings import holding, what_was_learned
from rulebook.knowledge import Band

ENTRIES_TO_A_BELIEF = 3  # a guess, by which they are read in batches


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


def false_beliefs(entries: QuerySet[JournalEntry], most: int) -> list[FalseBelief]:
    """The latest that these entries gave rise to.

    The query only finds the candidates. `holding` decides, as it does on a fact's own page.
    """
    misleading, seen = _misleading(entries), set[UUID]()
    beliefs: list[FalseBelief] = []
    batch_size = most * ENTRIES_TO_A_BELIEF
    for start in count(step=batch_size):
        rows = misleading.values_list("fact", "deception")[start : start + batch_size]
        secret_ids = dict.fromkeys(fact_id or deception_id for fact_id, deception_id in rows)
        if fresh := [secret_id for secret_id in secret_ids if secret_id not in seen]:
            beliefs += _still_held(_misled_about(misleading, fresh))
            seen.update(fresh)
        if len(beliefs) >= most or len(rows) < batch_size:
            break
    return beliefs[:most]


def _misled_about(
    misleading: QuerySet[JournalEntry], secret_ids: list[UUID]
) -> dict[UUID, list[Misled]]:
    about = Q(fact__in=secret_ids) | Q(deception__in=secret_ids)
    # As a subquery, these are found by their secret and not by a walk through the campaign's.
    entries = misleading.filter(id__in=JournalEntry.objects.filter(about).values("id")).order_by()
    columns = ("character", "text", "said_aloud", "stance", "session__number", "created_at")
    misled: dict[UUID, list[Misled]] = {secret_id: [] for secret_id in secret_ids}
    for fact_id, deception_id, *row in entries.values_list("fact", "deception", *columns):
        misled[fact_id or deception_id].append(Misled(*row))
    return misled


def _misleading(entries: QuerySet[JournalEntry]) -> QuerySet[JournalEntry]:
    def amounts_to(band: Band) -> Q:
        return Q(band=band) | Q(attempt__band=band)

    truths = JournalEntry.objects.filter(
        amounts_to(Band.ANSWER), heard_from="", created_at__gt=OuterRef("created_at")
    ).filter(character=OuterRef("character"))
    misinformed = Q(fact__isnull=False) & amounts_to(Band.FALSEHOOD)
    fooled = Q(deception__honest=False) & amounts_to(Band.NO_IDEA)
    return entries.filter(
        misinformed & ~Exists(truths.filter(fact=OuterRef("fact")))
        | fooled & ~Exists(truths.filter(deception=OuterRef("deception")))
    ).exclude(character__status=Character.Status.RETIRED)


def _still_held(candidates: dict[UUID, list[Misled]]) -> list[FalseBelief]:
    secrets: dict[UUID, Fact | Deception] = {
        **Fact.objects.in_bulk(candidates),
        **Deception.objects.select_related("maker").in_bulk(candidates),
    }
    ids = {entry.character_id for entries in candidates.values() for entry in entries}
    characters = Character.objects.only("name", "player").in_bulk(ids)
    learned, _ = what_was_learned(list(secrets.values()), list(characters.values()))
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
