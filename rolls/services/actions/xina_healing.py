"""First Aid and Physician, each of which heals a patient once a battle."""

from django.template.defaultfilters import pluralize

from campaign.models import GMS, Campaign, Member
from campaign.services.permissions import acting, acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Character
from characters.services import counters
from rolls.models import Recovery, Roll, Treatment
from rolls.services import checks
from rolls.services.actions.context import ActionContext, require_open, rule_of
from rolls.services.witnesses import naming
from rulebook.xina import healing as rules


def heal(context: ActionContext, patient: Character, damage: int, bleeding: str = "") -> Roll:
    require_open(context, "Healing")
    campaign, skill = context.author.campaign, rule_of(context.ability)
    with acting(context.author):
        require_own_campaign(context.author, patient)
        earlier = Treatment.objects.filter(patient=patient).values_list("skill_key", "hit_points")
        detailed = campaign.healing == Campaign.Healing.DETAILED
        care, check = rules.Care(skill.key, detailed, damage, dict(earlier)), context.throw()
        healing = care.heal(check.result, checks.random_source)
        stopped = care.stops(bleeding, check.result) if bleeding else None
        roll = context.record(check, naming("Treating", patient), _in_words(healing, stopped))
        if healing.uses_up_skill:
            Treatment.objects.create(
                campaign=campaign,
                roll=roll,
                patient=patient,
                skill_key=skill.key,
                hit_points=healing.hit_points,
            )
            publish(context.author, GMS)
        if healing.hit_points and (counter := counters.health_of(patient)):
            # The roll does not say so, because the counter may be one that its healer cannot see.
            amount = counters.move(context.author, counter, healing.hit_points)
            Recovery.objects.create(campaign=campaign, roll=roll, counter=counter, amount=amount)
    return roll


def start_battle(gm: Member) -> None:
    """Forgets past treatments, so that each skill may heal each patient once more."""
    with acting_as_gm(gm):
        Treatment.objects.filter(campaign=gm.campaign).delete()
        publish(gm, GMS)


def _in_words(healing: rules.Healing, bleeding_stopped: bool | None) -> str:
    reasons = f" ({'; '.join(healing.reasons)})" if healing.reasons else ""
    sentences = [
        f"Heals {healing.hit_points} HP{reasons}.",
        f"Takes {healing.minutes} minute{pluralize(healing.minutes)}.",
    ]
    if healing.recovery_bonus:
        sentences.append(f"Daily HT recovery roll +{healing.recovery_bonus}.")
    if bleeding_stopped is not None:
        sentences.append("The bleeding stops." if bleeding_stopped else "The bleeding goes on.")
    return " ".join(sentences)
