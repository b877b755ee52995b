"""What waits for the GM. Most lists are often empty, when a prefetch costs less than a join."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef

from campaign.models import Campaign
from characters.approvals import waiting_count
from rolls.models import Attempt, Deception, Fact, Offer, Research, Scare, Secret
from rolls.telling import highest_rollers, missed_plot_hooks
from rolls.trials import text_of
from rulebook.knowledge import PLOT_HOOK, Band, kinds_in


class Wording(NamedTuple):
    band: Band
    who: str
    text: str


def waiting_for_gm(campaign: Campaign) -> dict[str, Any]:
    research = Research.objects.filter(campaign=campaign).select_related("entry__character")
    return {
        "held": held_results(campaign),
        "hooks": _hooks(campaign) if PLOT_HOOK in kinds_in(campaign.game) else [],
        "offers": _open_offers(campaign),
        "research": list(research.prefetch_related("entry__fact", "entry__deception")),
        "deceptions": _unoffered(campaign) if campaign.game.has_deceptions else [],
        "approvals": waiting_count(campaign),
    }


def held_results(campaign: Campaign, **only: Any) -> list[tuple[Fact, list[Wording]]]:
    names: dict[Fact, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    held = Attempt.objects.filter(campaign=campaign, awaits_wording=True, **only)
    for attempt in held.prefetch_related("fact", "character"):
        assert attempt.fact
        names[attempt.fact][attempt.band].append(attempt.character.name)
    return [
        (fact, [Wording(b, ", ".join(who[b]), text_of(fact, b)) for b in Band if b in who])
        for fact, who in names.items()
    ]


def highest_scares(campaign: Campaign) -> list[Scare]:
    scares = Scare.objects.filter(campaign=campaign).prefetch_related("roll", "target")
    rising = scares.order_by("roll__total", "-created_at")
    return sorted({s.target_id: s for s in rising}.values(), key=lambda scare: scare.target.name)


def _hooks(campaign: Campaign) -> list[tuple[Fact, list[Any]]]:
    hooks = missed_plot_hooks(campaign).prefetch_related(
        "attempt_set__character", "attempt_set__roll"
    )
    return [(fact, highest_rollers(fact.attempt_set.all())) for fact in hooks]


def _unoffered(campaign: Campaign) -> list[Deception]:
    """Players' own deceptions, which nobody has been asked to examine yet."""
    offers = Offer.objects.filter(deception=OuterRef("id"))
    made = Deception.objects.filter(campaign=campaign, maker__player__isnull=False)
    return list(made.filter(~Exists(offers)).prefetch_related("maker"))


def _open_offers(campaign: Campaign) -> list[tuple[Secret, str]]:
    names: dict[Secret, list[str]] = defaultdict(list)
    offers = Offer.objects.filter(campaign=campaign, state=Offer.State.OPEN)
    for offer in offers.select_related("fact", "deception", "character"):
        names[offer.secret].append(offer.character.name)
    return [(secret, ", ".join(who)) for secret, who in names.items()]
