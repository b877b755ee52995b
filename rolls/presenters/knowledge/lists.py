"""The GM's grid of facts and deceptions against the party."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaign.models import Campaign
from characters.models import Character
from rolls.models import Attempt, Deception, Fact, JournalEntry, Offer
from rolls.presenters.knowledge.holdings import (
    Holding,
    holding,
    holdings,
    terms_of,
    what_was_learned,
)
from rolls.services.knowledge import scenes
from rulebook.knowledge import Band


class GridRow(NamedTuple):
    id: UUID
    question: str
    url: str
    kind: str
    terms: str
    holdings: list[Holding]


def listed(campaign: Campaign, query: str, scene_id: UUID | None, show: str) -> QuerySet[Any, Any]:
    """The ids of both kinds together, newest first, with their times."""
    facts, deceptions = (
        _filtered(campaign, model, query, scene_id, show).order_by().values_list("id", "created_at")
        for model in (Fact, Deception)
    )
    chosen = {"facts": facts, "lies": deceptions}.get(show, facts.union(deceptions, all=True))
    return chosen.order_by("-created_at", "id")


def _filtered(
    campaign: Campaign,
    model: type[Fact] | type[Deception],
    query: str,
    scene_id: UUID | None,
    show: str,
) -> QuerySet[Any]:
    secrets = model.objects.filter(campaign=campaign).matching(query)
    if scene_id:
        secrets = secrets.filter(id__in=scenes.secret_ids(campaign, scene_id))
    about_it = {model._meta.model_name or "": OuterRef("id")}
    rolled = Exists(Attempt.objects.filter(detail=OuterRef("detail")))
    entries = JournalEntry.objects.filter(**about_it)
    match show:
        case "unused":
            offered = Exists(Offer.objects.filter(**about_it))
            secrets = secrets.filter(~rolled, ~offered, ~Exists(entries))
        case "rolled":
            secrets = secrets.filter(rolled)
        case "aloud":
            secrets = secrets.filter(Exists(entries.filter(said_aloud=True)))
        case "false":
            secrets = secrets.filter(id__in=_falsely_believed(campaign, secrets, entries))
    return secrets


def grid_rows(ids: list[UUID], characters: list[Character]) -> list[GridRow]:
    by_id: dict[UUID, Fact | Deception] = {
        **Fact.objects.with_rules().defer("search_text").in_bulk(ids),
        **Deception.objects.with_rules().defer("search_text").in_bulk(ids),
    }
    secrets = [by_id[secret_id] for secret_id in ids if secret_id in by_id]
    held = holdings(secrets, characters)
    return [
        GridRow(
            secret.id,
            secret.question,
            secret.get_absolute_url(),
            secret.rules.name,
            terms_of(secret),
            held[secret.id],
        )
        for secret in secrets
    ]


def _falsely_believed(
    campaign: Campaign, secrets: QuerySet[Any], entries: QuerySet[JournalEntry]
) -> list[UUID]:
    """The database finds those that ever misled. `holding` says whether they still do."""
    if secrets.model is Fact:
        band, columns = Band.FALSEHOOD, ["detail"]
    else:
        band, columns = Band.NO_IDEA, ["detail", "kind", "honest"]
    misled = Q(Exists(Attempt.objects.filter(detail=OuterRef("detail"), band=band)))
    suspects = list(secrets.filter(misled | Exists(entries.filter(band=band))).only(*columns))
    party = list(Character.objects.filter(campaign=campaign).party().only("id"))
    learned, _ = what_was_learned(suspects, party)
    details = {detail for (detail, _), lessons in learned.items() if holding("", lessons).is_false}
    return [secret.id for secret in suspects if secret.detail in details]
