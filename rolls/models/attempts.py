"""One mechanism for every secret: it is offered, attempted once, and something is told."""

from typing import ClassVar

from django.db import models
from django.db.models import Q

from campaign import limits
from campaign.models import CampaignRow, GameSession, Member, act_field
from characters.models import Character
from rolls.models.rolls import Roll
from rolls.models.secrets import Deception, Fact
from rulebook.knowledge import Band

BANDS = [(band.value, band.label) for band in Band]


class AtSecret(CampaignRow):
    """A row that joins one character to one fact or deception."""

    act = act_field()
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    fact = models.ForeignKey(Fact, models.RESTRICT, null=True, related_name="%(class)s_set")
    deception = models.ForeignKey(
        Deception, models.RESTRICT, null=True, related_name="%(class)s_set"
    )

    class Meta:
        abstract = True
        ordering = ["created_at"]
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(
                name="%(class)s_has_one_secret",
                condition=Q(fact=None) ^ Q(deception=None),
            )
        ]

    def __str__(self) -> str:
        return f"{self.character}: {self.secret}"

    @property
    def secret(self) -> Fact | Deception:
        secret = self.fact or self.deception
        assert secret is not None
        return secret


class Offer(AtSecret):
    class State(models.TextChoices):
        OPEN = "open"
        DECLINED = "declined"
        ROLLED = "rolled"

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)

    class Meta(AtSecret.Meta):
        indexes = [models.Index(fields=["campaign", "state"], name="open_offers")]
        constraints = [
            *AtSecret.Meta.constraints,
            models.UniqueConstraint("character", "fact", name="fact_offered_once"),
            models.UniqueConstraint("character", "deception", name="deception_offered_once"),
        ]


class Attempt(AtSecret):
    """One character's roll at a secret. Those made together have the same `created_at`."""

    detail = models.UUIDField()
    # False once lifted, after a failed decoding, and for the later of two on linked facts.
    locks = models.BooleanField(default=True)
    session = models.ForeignKey(GameSession, models.RESTRICT, null=True, related_name="+")
    # None for a roll made away from the app. A copy's lock points to its original's roll.
    roll = models.ForeignKey(Roll, models.RESTRICT, null=True, related_name="+")
    band = models.CharField(max_length=10, blank=True, choices=BANDS)
    awaits_wording = models.BooleanField(default=False)
    refused_retries = models.PositiveIntegerField(default=0)
    last_refused_at = models.DateTimeField(null=True)
    lifted_at = models.DateTimeField(null=True)
    lifted_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    lift_reason = models.CharField(max_length=limits.LINE, blank=True)

    class Meta(AtSecret.Meta):
        indexes = [
            models.Index(fields=["campaign", "awaits_wording"], name="held_attempts"),
            models.Index(fields=["detail"], name="attempts_at_detail"),
        ]
        constraints = [
            *AtSecret.Meta.constraints,
            models.UniqueConstraint(
                "character", "detail", condition=Q(locks=True), name="no_rolling_again"
            ),
        ]

    @property
    def asked(self) -> str:
        """The question as it was worded at the roll."""
        return self.roll.about if self.roll else self.secret.question
