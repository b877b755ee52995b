"""Numbers that go up and down in play: a character's hit points, or a campaign's clocks."""

from typing import Self

from django.db import models
from django.db.models import F, Q

from campaign import limits
from campaign.models import (
    EVERYONE,
    GMS,
    Audience,
    CampaignRow,
    Member,
    SignallingQuerySet,
    act_field,
)
from characters.models.sheets import Character
from rulebook.numbers import figure

LARGEST_COUNT = 999_999


def in_figures(value: int, maximum: int | None = None) -> str:
    return figure(value) if maximum is None else f"{figure(value)} / {maximum}"


class CounterQuerySet(SignallingQuerySet["Counter"]):
    def known_to(self, viewer: Member) -> Self:
        counters = self.filter(campaign=viewer.campaign_id)
        if viewer.is_gm:
            return counters
        is_named = Q(character=None) | Q(character__in=Character.objects.known_to(viewer))
        return counters.filter(
            Q(is_named, visibility=Counter.Visibility.EVERYONE)
            | Q(character__player=viewer, visibility=Counter.Visibility.OWNER)
        )

    def controlled_by(self, viewer: Member) -> Self:
        """Those that the viewer may change."""
        known = self.known_to(viewer)
        return known if viewer.is_gm else known.filter(character__player=viewer)

    def running_clocks(self) -> Self:
        return self.filter(character=None, value__lt=F("maximum"))


class Counter(CampaignRow):
    """One with no character is a clock, which fills from zero to its maximum."""

    class Visibility(models.TextChoices):
        GM = "gm", "The GM alone"
        OWNER = "owner", "Its player and the GM"
        EVERYONE = "everyone", "Everyone"

    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="counters")
    name = models.CharField(max_length=limits.NAME)
    value = models.IntegerField(default=0)
    maximum = models.PositiveIntegerField(null=True, blank=True)
    visibility = models.CharField(
        "who sees it", max_length=10, choices=Visibility, default=Visibility.OWNER
    )

    objects = CounterQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "name"]
        constraints = [
            models.CheckConstraint(
                name="a_clock_has_an_end",
                condition=Q(character__isnull=False) | Q(maximum__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return f"{self.character} · {self.name}" if self.character else self.name

    @property
    def is_clock(self) -> bool:
        return self.character_id is None

    @property
    def reading(self) -> str:
        return in_figures(self.value, self.maximum)

    @property
    def audience(self) -> Audience:
        if self.visibility == self.Visibility.EVERYONE:
            return self.character.acquaintances if self.character else EVERYONE
        is_shared = self.visibility == self.Visibility.OWNER
        return self.character.controllers if is_shared and self.character else GMS

    def within_range(self, value: int) -> int:
        """Only a clock stops at zero, because some games count hit points below it."""
        highest = LARGEST_COUNT if self.maximum is None else self.maximum
        return max(0 if self.is_clock else -LARGEST_COUNT, min(value, highest))


class CounterChange(CampaignRow):
    """What an act added to a counter. Undo takes that away, so changes made since still count."""

    counter = models.ForeignKey(Counter, models.CASCADE, related_name="+")
    amount = models.IntegerField()
    act = act_field()

    def __str__(self) -> str:
        return f"{self.counter} {self.amount:+}"
