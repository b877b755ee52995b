"""A plot hook that nobody makes would strand the story, so the GM is reminded of it."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.models import Campaign
from campaign.models.statements import prepared
from rolls.models import Attempt, Fact, Offer
from rulebook.knowledge import Band


def missed_plot_hooks(campaign: Campaign) -> list[Fact]:
    """The plot hooks that everyone who was asked has failed, in any wording. Oldest first."""
    kinds = [key for key, kind in campaign.game.fact_kinds.items() if kind.must_be_found]
    # The GM's Table asks this after every act, so one plain query settles the usual case.
    results = set(_results_at_hooks(campaign, kinds=tuple(kinds)))
    failed = {detail for detail, band in results if band and (detail, Band.ANSWER) not in results}
    if not failed:
        return []
    # A roll made away from the app, whose result was not recorded, may have made it.
    attempts = _not_lifted(campaign).filter(
        Q(band=Band.ANSWER) | Q(band="", roll=None), detail__in=failed
    )
    failed -= set(attempts.values_list("detail", flat=True))
    offers = Offer.objects.filter(campaign=campaign.id, state=Offer.State.OPEN)
    failed -= set(offers.values_list("fact__detail", flat=True))
    wordings = list(Fact.objects.filter(detail__in=failed).order_by("created_at"))
    failed -= {fact.detail for fact in wordings if fact.delivered}
    hooks = [fact for fact in wordings if fact.detail in failed and fact.kind in kinds]
    return list({fact.detail: fact for fact in hooks}.values())


def _not_lifted(campaign: Campaign) -> QuerySet[Attempt]:
    return Attempt.objects.filter(campaign=campaign.id, lifted_at=None).order_by()


@prepared
def _results_at_hooks(
    campaign: Campaign, *, kinds: tuple[str, ...]
) -> QuerySet[Attempt, tuple[UUID, str]]:
    at_hooks = _not_lifted(campaign).filter(fact__kind__in=kinds, fact__delivered=False)
    return at_hooks.values_list("detail", "band")


def highest_rollers(hooks: list[Fact]) -> dict[UUID, list[tuple[UUID, str]]]:
    """By detail, the id and name of everyone who ties for the highest total."""
    if not hooks:
        return {}
    rolled = Attempt.objects.filter(
        detail__in=[fact.detail for fact in hooks], lifted_at=None, roll__isnull=False
    ).exclude(band="")
    rows = rolled.order_by("-roll__total", "character__name").values_list(
        "detail", "roll__total", "character", "character__name"
    )
    best: dict[UUID, int | None] = {}
    highest = defaultdict(list)
    for detail, total, character, name in rows:
        if best.setdefault(detail, total) == total:
            highest[detail].append((character, name))
    return highest
