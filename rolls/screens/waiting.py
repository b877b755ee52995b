"""What waits for the GM."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef

from campaign.models import Campaign
from characters.approvals import waiting_count
from rolls.models import Attempt, Deception, Fact, Offer, Research, Scare, Secret
from rolls.telling import highest_rollers, missed_plot_hooks
from rolls.trials import text_of
from rulebook.knowledge import Band


class Wording(NamedTuple):
    band: Band
    who: str
    text: str


def waiting_for_gm(campaign: Campaign) -> dict[str, Any]:
    unoffered = Deception.objects.filter(
        ~Exists(Offer.objects.filter(deception=OuterRef("id"))),
        campaign=campaign,
        maker__player__isnull=False,
    )
    research = Research.objects.filter(campaign=campaign).select_related(
        "entry__character", "entry__fact", "entry__deception"
    )
    return {
        "held": held_results(campaign),
        "hooks": _hooks(campaign),
        "offers": _open_offers(campaign),
        "research": list(research),
        "deceptions": list(unoffered.select_related("maker")),
        "approvals": waiting_count(campaign),
    }


def held_results(campaign: Campaign, **only: Any) -> list[tuple[Fact, list[Wording]]]:
    names: dict[Fact, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    held = Attempt.objects.filter(campaign=campaign, awaits_wording=True, **only)
    for attempt in held.select_related("fact", "character"):
        assert attempt.fact
        names[attempt.fact][attempt.band].append(attempt.character.name)
    return [
        (fact, [Wording(b, ", ".join(who[b]), text_of(fact, b)) for b in Band if b in who])
        for fact, who in names.items()
    ]


def highest_scares(campaign: Campaign) -> list[Scare]:
    scares = Scare.objects.filter(campaign=campaign).select_related("roll", "target")
    rising = scares.order_by("roll__total", "-created_at")
    return sorted({s.target_id: s for s in rising}.values(), key=lambda scare: scare.target.name)


def _hooks(campaign: Campaign) -> list[tuple[Fact, list[Any]]]:
    hooks = missed_plot_hooks(campaign).prefetch_related(
        "attempt_set__character", "attempt_set__roll"
    )
    return [(fact, highest_rollers(fact.attempt_set.all())) for fact in hooks]


def _open_offers(campaign: Campaign) -> list[tuple[Secret, str]]:
    names: dict[Secret, list[str]] = defaultdict(list)
    offers = Offer.objects.filter(campaign=campaign, state=Offer.State.OPEN)
    for offer in offers.select_related("fact", "deception", "character"):
        names[offer.secret].append(offer.character.name)
    return [(secret, ", ".join(who)) for secret, who in names.items()]
