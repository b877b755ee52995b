from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.db import models
from django.db.models import FilteredRelation, Q

from campaign import limits
from campaign.models import (
    Campaign,
    CampaignRow,
    GameSession,
    Member,
    SignallingQuerySet,
    act_field,
)
from characters.models import Character, Skill, Subject
from rolls.models.visibility import Visibility, VisibilityQuerySet
from rolls.models.witnesses import Witness
from rulebook.resolution import Tone

TONES = [(tone.value, tone.capitalize()) for tone in Tone]

# Most rolls are open checks, and skip two indexes. A query must repeat a condition to use one.
NOT_A_CHECK = ~Q(kind="check")
NOT_OPEN = ~Q(visibility=Visibility.OPEN.value)


class RollQuerySet(VisibilityQuerySet["Roll"]):
    def not_voided(self) -> Self:
        return self.filter(void__isnull=True)

    def with_witness(self, viewer: Member) -> Self:
        """Joins the viewer's own `Witness`, where there is one, as `witness`."""
        own = Q(witnesses__player=Witness.player_for(viewer))
        return self.annotate(witness=FilteredRelation("witnesses", condition=own))

    def older_than(self, at: datetime, roll_id: UUID) -> Self:
        # The first condition alone is what lets the database seek in its index.
        return self.filter(Q(created_at__lte=at), Q(created_at__lt=at) | Q(id__lt=roll_id))

    def newer_than(self, at: datetime, roll_id: UUID) -> Self:
        return self.filter(Q(created_at__gte=at), Q(created_at__gt=at) | Q(id__gt=roll_id))

    def in_batches(self, size: int, *columns: str) -> Iterator[list[dict[str, Any]]]:
        """Plain rows, oldest first. Each batch is a short query, so no cursor is held open."""
        remaining = rolls = self.order_by("created_at", "id")
        while batch := list(remaining.values(*{"id", "created_at", *columns})[:size]):
            yield batch
            remaining = rolls.newer_than(batch[-1]["created_at"], batch[-1]["id"])


def _in_time_order(scope: str, *filtered: str, only: Q | None = None) -> models.Index:
    """Ends in columns that History filters on, so that a rare match is found in the index.

    Naming the campaign after a narrower scope makes SQLite prefer the narrower index.
    """
    columns = dict.fromkeys([scope, "campaign", "created_at", *filtered])
    return models.Index(fields=list(columns), name=f"roll_by_{scope}", condition=only)


class Roll(CampaignRow):
    """A snapshot. Its dice and numbers never change: a void or a reveal is a row of its own."""

    class Kind(models.TextChoices):
        CHECK = "check"
        DICE = "dice", "Plain dice"
        OPPOSED = "opposed"
        REGIMENT = "regiment"
        ACTION = "action"
        FACT = "fact"
        DECEPTION = "deception"

    AT_A_SECRET = (Kind.FACT, Kind.DECEPTION)

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="+", editable=False, db_index=False
    )
    kind = models.CharField(max_length=10, choices=Kind)
    visibility = models.CharField(max_length=10, choices=Visibility)
    session = models.ForeignKey(GameSession, models.RESTRICT, null=True, db_index=False)
    act = act_field(db_index=False)  # most rolls are a player's own, and have none
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    # Whose roll it was, whoever pressed the button. An NPC's roll is nobody's.
    player = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+", db_index=False)
    character = models.ForeignKey(Character, models.RESTRICT, null=True, db_index=False)
    skill = models.ForeignKey(Skill, models.RESTRICT, null=True, related_name="+", db_index=False)
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, related_name="+")

    who = models.CharField(max_length=limits.NAME)
    what = models.CharField(max_length=limits.LINE)
    about = models.CharField(max_length=limits.LINE, blank=True)

    # A random value that the two sides of an opposed check share.
    contest = models.UUIDField(null=True)

    sides = models.PositiveSmallIntegerField()  # of the largest die
    faces = models.JSONField()
    mixed_sides = models.JSONField(null=True)  # each die's, where they differ
    dropped = models.JSONField(null=True)  # the positions of any faces that did not count
    physical = models.BooleanField(default=False)
    # For judging the dice's fairness: what the game's own dice showed, and which dice it had then.
    thrown = models.SmallIntegerField(null=True)
    dice_stamp = models.IntegerField(null=True)
    parts = models.JSONField()  # [[label, value], ...]: the level, then each modifier
    known_level = models.SmallIntegerField(null=True)  # the level without hidden modifiers
    dc = models.SmallIntegerField(null=True)  # kept, as the edge is, so that a push can use it
    edge = models.SmallIntegerField(default=0)
    pushed_from = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    # The arithmetic in words, in a game that could be edited and would then word it otherwise.
    wording = models.JSONField(null=True)
    total = models.IntegerField()
    target = models.SmallIntegerField(null=True)
    margin = models.SmallIntegerField(null=True)
    chance = models.FloatField(null=True)
    outcome = models.CharField(max_length=40, blank=True)
    tone = models.CharField(max_length=10, blank=True, choices=TONES)
    critical = models.BooleanField(default=False)
    effect = models.TextField(blank=True)  # never holds an NPC's number or a hidden name
    practised = models.BooleanField(default=False)

    unsaved_witnesses: Sequence[Witness] = ()  # `record_all` stores them with the roll

    objects = RollQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "-id"]
        indexes = [
            _in_time_order("campaign", "outcome", "tone", "critical"),
            _in_time_order("kind", only=NOT_A_CHECK),
            _in_time_order("visibility", only=NOT_OPEN),
            _in_time_order("player"),
            _in_time_order("character", "outcome", "tone", "critical"),
            _in_time_order("skill"),
            _in_time_order("session"),
            models.Index(fields=["act"], name="roll_by_act", condition=Q(act__isnull=False)),
        ]
        constraints = [
            models.UniqueConstraint(
                "pushed_from", condition=Q(pushed_from__isnull=False), name="pushed_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.who}: {self.what}"

    @property
    def success(self) -> bool | None:
        return self.tone != Tone.FAILURE if self.tone else None


class Amendment(CampaignRow):
    """What a GM later added to a roll, which changes whose statistics it is in."""

    roll = models.OneToOneField(Roll, models.CASCADE)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")

    class Meta:
        abstract = True


class Void(Amendment):
    reason = models.CharField(max_length=limits.LINE)

    objects = SignallingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Void: {self.reason}"


class Reveal(Amendment):
    def __str__(self) -> str:
        return f"Revealed: {self.roll}"
