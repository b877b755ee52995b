from typing import Self

from django.db import models
from django.db.models import Q

from campaign import limits
from campaign.models import Campaign, CampaignRow, GameSession, Member
from characters.models import Character, Skill, Subject


class Visibility(models.TextChoices):
    OPEN = "open"
    PRIVATE = "private"  # the roller and the GM
    BLIND = "blind"  # the roller knows that they rolled; the GM alone sees the result
    DICE = "dice", "Dice only"  # as blind, but the roller sees the dice
    GM = "gm", "GM only"


def _public() -> Q:
    return Q(visibility=Visibility.OPEN) | Q(reveal__isnull=False)


def _known(viewer: Member) -> Q:
    return _public() | (Q(player=viewer) & ~Q(visibility=Visibility.GM))


def _outcome_known(viewer: Member) -> Q:
    return _public() | Q(player=viewer, visibility=Visibility.PRIVATE)


class RollQuerySet(models.QuerySet["Roll"]):
    """Three depths of knowledge. Filter or count only on what the depth allows."""

    def known_to(self, viewer: Member) -> Self:
        """The viewer may know who rolled what, and when."""
        return self._limited(viewer, _known(viewer))

    def outcome_known_to(self, viewer: Member) -> Self:
        return self._limited(viewer, _outcome_known(viewer))

    def numbers_known_to(self, viewer: Member) -> Self:
        """The viewer may know everything. That is never so of an NPC's roll."""
        return self._limited(viewer, _outcome_known(viewer) & Q(player__isnull=False))

    def standing(self) -> Self:
        return self.filter(void__isnull=True)

    def _limited(self, viewer: Member, for_players: Q) -> Self:
        rolls = self.filter(campaign=viewer.campaign_id)
        return rolls if viewer.is_gm else rolls.filter(for_players)


class Roll(CampaignRow):
    """A snapshot. Nothing rewrites it: a void or a reveal is a record of its own."""

    class Kind(models.TextChoices):
        CHECK = "check"
        DICE = "dice", "Plain dice"
        OPPOSED = "opposed"
        REGIMENT = "regiment"
        ACTION = "action"
        FACT = "fact"
        DECEPTION = "deception"

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="+", editable=False, db_index=False
    )
    kind = models.CharField(max_length=10, choices=Kind)
    visibility = models.CharField(max_length=10, choices=Visibility)
    session = models.ForeignKey(GameSession, models.RESTRICT, null=True, db_index=False)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    # Whose roll it was, whoever pressed the button. An NPC's roll is nobody's.
    player = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+", db_index=False)
    character = models.ForeignKey(Character, models.RESTRICT, null=True, db_index=False)
    skill = models.ForeignKey(Skill, models.RESTRICT, null=True, related_name="+", db_index=False)
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, related_name="+")

    who = models.CharField(max_length=limits.NAME)
    what = models.CharField(max_length=limits.LINE)
    about = models.CharField(max_length=limits.LINE, blank=True)

    sides = models.PositiveSmallIntegerField()
    faces = models.JSONField()
    physical = models.BooleanField(default=False)
    # Their sum, where the faces are one throw of the game's own dice.
    thrown = models.PositiveSmallIntegerField(null=True)
    parts = models.JSONField()  # [[label, value], ...]: the level, then each modifier
    known_level = models.SmallIntegerField(null=True)  # the level without hidden modifiers
    total = models.IntegerField()
    target = models.SmallIntegerField(null=True)
    margin = models.SmallIntegerField(null=True)
    chance = models.FloatField(null=True)
    outcome = models.CharField(max_length=40, blank=True)
    critical = models.BooleanField(default=False)
    effect = models.TextField(blank=True)  # never holds an NPC's number or a hidden name
    practised = models.BooleanField(default=False)

    objects = RollQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "-id"]
        indexes = [
            models.Index(fields=[column, "created_at", "id"], name=f"roll_by_{column}")
            for column in ("campaign", "session", "player", "character", "skill")
        ]

    def __str__(self) -> str:
        return f"{self.who}: {self.what}"

    @property
    def success(self) -> bool | None:
        return None if self.margin is None else self.margin >= 0


class Void(CampaignRow):
    roll = models.OneToOneField(Roll, models.CASCADE)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    reason = models.CharField(max_length=limits.LINE)

    def __str__(self) -> str:
        return f"Void: {self.reason}"


class Reveal(CampaignRow):
    roll = models.OneToOneField(Roll, models.CASCADE)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")

    def __str__(self) -> str:
        return f"Revealed: {self.roll}"
