"""Exact chances at secrets, with everything hidden counted in. They are for GMs only."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Campaign
from campaign.models.statements import prepared
from characters.models import Character
from characters.services.play import obstacles_to_play
from characters.services.sheets import Sheet
from rolls.models import Attempt, Deception, Fact
from rolls.services.knowledge.offers import made_by
from rolls.services.knowledge.secret_resolution import SecretResolution, resolutions_of, sheets_for
from rulebook.knowledge import Band


def answer_chances(
    campaign: Campaign,
    secrets: Iterable[Fact | Deception],
    characters: Iterable[Character],
    at_hand: Collection[Sheet] = (),
) -> dict[UUID, dict[UUID, Fraction]]:
    """By secret and then by character: the chance that a roll still to be made gives the answer.

    Facts with the same `detail` share one attempt, so a character can use only one of them.
    A draft that may not roll until the GM accepts it has no chance. Pass any whole sheets that
    are loaded already.
    """
    secrets, characters = list(secrets), list(characters)
    locked = set(_locks([secret.detail for secret in secrets]))
    chances = {secret.id: {who.id: Fraction() for who in characters} for secret in secrets}
    left = [s for s in secrets if any((s.detail, who.id) not in locked for who in characters)]
    if not left:
        return chances
    for secret in left:
        secret.campaign = campaign  # which saves reading it again
    resolutions = resolutions_of(left)
    barred = obstacles_to_play(campaign, characters)
    able = {who for who in characters if who.id not in barred}
    sheets = [sheet for sheet in at_hand if sheet.character in able]
    if others := able - {sheet.character for sheet in sheets}:
        sheets += sheets_for(campaign, others, *(resolution.allowed for resolution in resolutions))
    for sheet in sheets:
        for resolution in resolutions:
            if (resolution.secret.detail, sheet.character.id) not in locked:
                chances[resolution.secret.id][sheet.character.id] = _chance(resolution, sheet)
    return chances


@prepared
def _locks(details: list[UUID]) -> QuerySet[Attempt, tuple[UUID, UUID]]:
    locks = Attempt.objects.filter(locks=True, detail__in=details)
    return locks.order_by().values_list("detail", "character")


def _chance(resolution: SecretResolution, sheet: Sheet) -> Fraction:
    odds = resolution.best_odds(sheet)
    if odds is None or made_by(resolution.secret, sheet.character):
        return Fraction()
    chance = odds.of_answer
    # What can be tried any number of times is found in the end, if it can be found at all.
    return Fraction(1) if chance and not resolution.locks(Band.NO_IDEA) else chance
