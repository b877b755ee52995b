"""Running totals of the rolls that stand, so that statistics never read the rolls themselves."""

from typing import Any, Self

from django.db import models

from campaign.models import Campaign, GameSession, Member
from characters.models import Character, Skill
from rolls.models.visibility import Known, Visibility, VisibilityQuerySet, knows_of_players

# Chances are kept in millionths, so that a void takes back exactly what its roll added.
MILLION = 1_000_000
SUMS = ("rolls", "checks", "successes", "partials", "criticals", "expected", "variance")


def _copy_of(model: type[models.Model]) -> Any:
    """A roll's own key, which the roll already protects."""
    return models.ForeignKey(
        model, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )


class TallyQuerySet(VisibilityQuerySet["Tally"]):
    def _knowing(self, viewer: Member, part: Known) -> Self:
        """A player's counts leave NPCs out, since a tally does not say who saw a hidden one."""
        return self.filter(knows_of_players(viewer, part), campaign=viewer.campaign_id)


class Tally(models.Model):
    """Each roll counts three times: under its skill, under its throw, and under its session.

    A session's tallies serve only to count its rolls. Were they as fine as the campaign's, there
    would be more tallies than rolls.

    They can be counted again from the rolls, so archives leave them out.
    """

    id = models.CharField(primary_key=True, max_length=32)  # a digest of its TallyKey
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    session = _copy_of(GameSession)  # None for the whole campaign
    character = _copy_of(Character)
    player = _copy_of(Member)
    visibility = models.CharField(max_length=10, choices=Visibility)
    reveal = models.BooleanField(null=True)  # True or None, so it filters as a roll's does
    skill = _copy_of(Skill)
    thrown = models.SmallIntegerField(null=True)  # None in a tally by skill
    dice_stamp = models.IntegerField(null=True)
    physical = models.BooleanField()

    rolls = models.IntegerField()
    checks = models.IntegerField()  # the rolls that had odds of success
    successes = models.IntegerField()
    partials = models.IntegerField(default=0)  # among the successes
    criticals = models.IntegerField()
    expected = models.BigIntegerField()
    variance = models.BigIntegerField()

    objects = TallyQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "session"], name="tally_by_scope")]

    def __str__(self) -> str:
        return f"{self.rolls} rolls"
