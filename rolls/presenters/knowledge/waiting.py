"""What waits for the GM. Each list is cut short, oldest first: answering brings up the next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet, prefetch_related_objects
from django.urls import reverse
from django.utils.text import Truncator

from campaign.models import Campaign
from campaign.models.statements import prepared
from campaign.text import sorted_names
from rolls.models import Attempt, Deception, Fact, Offer, Research
from rolls.presenters.knowledge.holdings import terms_of
from rolls.services.knowledge.plot_hooks import highest_rollers, missed_plot_hooks
from rolls.services.knowledge.secret_resolution import text_of
from rulebook.knowledge import Band

MOST_CARDS = 5
MOST_BOXES = 12
EXCERPT = 200
# A roll made away from the app may have no band.
LABELS = {**{band.value: band.label for band in Band}, "": "Result"}


class WordingBox(NamedTuple):
    """The results that one act gave in one band, which one text words.

    A later roller gets a box of their own, so they are never sent words typed for someone else.
    """

    key: UUID
    attempt_ids: str
    label: str
    who: str
    text: str
    prepared: str  # the fact's own words for this band
    heard: list[tuple[str, str]]  # each character whose player wrote down what they heard


class Held(NamedTuple):
    fact_id: UUID
    question: str
    summary: list[tuple[Band, str, str]]  # who has each band, and what is written for it
    boxes: list[WordingBox]
    attempt_ids: str


class MissedHook(NamedTuple):
    fact_id: UUID
    question: str
    answer: str
    highest: list[tuple[UUID, str]]


class ResearchRequest(NamedTuple):
    id: UUID
    who: str
    question: str
    how: str
    told: str
    url: str  # of the secret behind it, if there is one
    answer: str
    bands: list[tuple[str, str]]


class Unsettled(NamedTuple):
    id: UUID
    who: str
    question: str
    terms: str
    listeners: str


class OpenOffer(NamedTuple):
    id: UUID  # the secret's
    question: str
    url: str
    who: str
    character_ids: list[UUID]
    roll_url: str


class Waiting(NamedTuple):
    held: list[Held]
    hooks: list[MissedHook]
    research: list[ResearchRequest]
    deceptions: list[Unsettled]
    offers: list[OpenOffer]


def waiting_for_gm(campaign: Campaign) -> Waiting:
    return Waiting(
        held_results(campaign),
        missed_hooks(campaign),
        research_requests(campaign),
        unsettled_deceptions(campaign),
        open_offers(campaign),
    )


def held_results(campaign: Campaign, fact: Fact | None = None) -> list[Held]:
    rows = _held(campaign)
    return _cards([row for row in rows if row[1] == fact.id] if fact else rows)


@prepared
def _held(campaign: Campaign) -> QuerySet[Attempt, tuple]:
    return _results(Attempt.objects.filter(campaign=campaign.id, awaits_wording=True))


def said_aloud(facts: Sequence[Fact | UUID]) -> list[Held]:
    attempts = Attempt.objects.filter(fact__in=facts, entry__said_aloud=True)
    return _cards(_results(attempts), most=len(facts), prefilled=False)


def missed_hooks(campaign: Campaign) -> list[MissedHook]:
    hooks = missed_plot_hooks(campaign)[:MOST_CARDS]
    highest = highest_rollers(hooks)
    return [
        MissedHook(fact.id, fact.question, fact.answer, highest.get(fact.detail, []))
        for fact in hooks
    ]


def research_requests(campaign: Campaign) -> list[ResearchRequest]:
    return list(map(_request, _research(campaign)))


@prepared
def _research(campaign: Campaign) -> QuerySet[Research]:
    joined = ("entry__character", "entry__fact__campaign", "entry__deception__campaign")
    return Research.objects.filter(campaign=campaign).select_related(*joined)[:MOST_CARDS]


def unsettled(campaign_id: UUID) -> QuerySet[Deception]:
    """Players' own lies and forgeries, which nobody has been asked to examine yet."""
    return Deception.objects.filter(
        offer_set=None,
        attempt_set=None,
        campaign=campaign_id,
        maker__player__isnull=False,
        set_aside=False,
    )


def unsettled_deceptions(campaign: Campaign) -> list[Unsettled]:
    if not campaign.game.contests:
        return []
    deceptions = _oldest_unsettled(campaign)
    prefetch_related_objects(deceptions, "addressed_to")
    return [
        Unsettled(
            deception.id,
            str(deception.maker),
            deception.question,
            terms_of(deception),
            sorted_names(deception.addressed_to.all()),
        )
        for deception in deceptions
    ]


@prepared
def _oldest_unsettled(campaign: Campaign) -> QuerySet[Deception]:
    return unsettled(campaign.id).select_related("maker").order_by("created_at")[:MOST_CARDS]


def open_offers(campaign: Campaign) -> list[OpenOffer]:
    deciding: dict[tuple[str, UUID, str], dict[UUID, str]] = defaultdict(dict)
    for fact, asked, deception, said, character, name in _offers(campaign):
        secret = ("fact", fact, asked) if fact else ("deception", deception, said)
        deciding[secret][character] = name
    return [
        OpenOffer(
            id=secret_id,
            question=question,
            url=reverse(f"rolls:{noun}", args=[campaign.id, secret_id]),
            who=sorted_names(who.values()),
            character_ids=list(who),
            roll_url=reverse(f"rolls:offer_{noun}", args=[campaign.id, secret_id]),
        )
        for (noun, secret_id, question), who in list(deciding.items())[:MOST_CARDS]
    ]


@prepared
def _offers(campaign: Campaign) -> QuerySet[Offer, tuple]:
    offers = Offer.objects.filter(campaign=campaign.id, state=Offer.State.OPEN).reverse()
    return offers.values_list(
        "fact", "fact__question", "deception", "deception__question", "character", "character__name"
    )


def _results(attempts: QuerySet[Attempt]) -> QuerySet[Attempt, tuple]:
    columns = ("id", "fact", "created_at", "band", "character__name", "entry__remark")
    return attempts.order_by("created_at", "id").values_list(*columns)


def _cards(
    results: Iterable[tuple], *, most: int = MOST_CARDS, prefilled: bool = True
) -> list[Held]:
    groups: dict[UUID, dict[tuple[datetime, str], list[tuple]]] = defaultdict(dict)
    for attempt_id, fact_id, at, band, name, heard in results:
        groups[fact_id].setdefault((at, band), []).append((attempt_id, name, heard))
    # The newest, unlike the other lists: the table is waiting for the question just rolled.
    latest = list(groups)[-most:]
    facts = {fact.id: fact for fact in _facts(latest)}
    return [_card(facts[fact_id], groups[fact_id], prefilled) for fact_id in reversed(latest)]


@prepared
def _facts(fact_ids: list[UUID]) -> QuerySet[Fact]:
    return Fact.objects.filter(id__in=fact_ids)


def _card(fact: Fact, results: dict[tuple[datetime, str], list[tuple]], prefilled: bool) -> Held:
    boxes = []
    by_band: dict[str, list[str]] = defaultdict(list)
    for at, band in sorted(results, key=lambda key: (key[0], list(LABELS).index(key[1]))):
        ids, names, remarks = zip(*results[at, band], strict=True)
        prepared = text_of(fact, band) if band else ""
        boxes.append(
            WordingBox(
                key=ids[0],
                attempt_ids=" ".join(map(str, ids)),
                label=LABELS[band],
                who=sorted_names(names),
                text=prepared if prefilled else "",
                prepared=prepared,
                heard=[(name, line) for name, line in zip(names, remarks, strict=True) if line],
            )
        )
        by_band[band] += names
    summary = [
        (band, sorted_names(by_band[band]), getattr(fact, band)) for band in Band if band in by_band
    ]
    everyone = " ".join(box.attempt_ids for box in boxes)
    return Held(fact.id, fact.question, summary, boxes[:MOST_BOXES], everyone)


def _request(research: Research) -> ResearchRequest:
    entry, secret = research.entry, research.entry.secret
    return ResearchRequest(
        id=research.id,
        who=entry.character.name,
        question=entry.question or (secret.question if secret else ""),
        how=research.how,
        told=Truncator(entry.text).chars(EXCERPT),
        url=secret.get_absolute_url() if secret else "",
        answer=entry.fact.answer if entry.fact else "",
        bands=secret.band_choices if secret else [],
    )
