from collections.abc import Iterable
from typing import Self
from uuid import UUID

from django.db import models
from django.db.models import Exists, OuterRef, Q

from campaign import limits
from campaign.models import GMS, Audience, CampaignRow, Member, SignallingQuerySet, act_field
from characters.models import Character, Skill, Spelt, Subject
from rolls.models.rolls import Roll
from rolls.models.visibility import Visibility
from rulebook.game import Game
from rulebook.numbers import signed


class CallQuerySet(SignallingQuerySet["Call"]):
    def known_to(self, viewer: Member) -> Self:
        calls = self.filter(campaign=viewer.campaign_id)
        return calls if viewer.is_gm else calls.filter(Exists(_callees(viewer)))

    def waiting_for(self, viewer: Member) -> Self:
        """The open calls that one of the viewer's characters, or for a GM anyone, has to answer."""
        waits = Exists(_callees(viewer).filter(roll=None, declined=False))
        return self.filter(waits, campaign=viewer.campaign_id, closed=False)


def _callees(viewer: Member) -> "CalleeQuerySet":
    return Callee.objects.known_to(viewer).filter(call=OuterRef("id"))


class Call(CampaignRow):
    """The GM asks some characters for a check."""

    act = act_field()
    task = models.CharField(max_length=limits.LINE, blank=True)
    action_cost = models.CharField(max_length=limits.NAME, blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility)
    closed = models.BooleanField(default=False)

    objects = CallQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["campaign"], condition=Q(closed=False), name="open_calls")]

    def __str__(self) -> str:
        return self.task or "A check"

    def audience(self, called: Iterable[Character]) -> Audience:
        """Those who may know that these characters were called."""
        if self.visibility == Visibility.GM:
            return GMS
        return Audience.gms_and(*(character.player_id for character in called))


class CheckTerms(Spelt, CampaignRow):
    """A skill or an attribute, with its DC or difficulty."""

    skill = models.ForeignKey(Skill, models.RESTRICT, null=True, related_name="+")
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, related_name="+")
    attribute = models.CharField(max_length=20, blank=True)
    dc = models.SmallIntegerField(null=True)
    # A past call also keeps here, in words, a DC and an edge that the game no longer has.
    difficulty = models.CharField(max_length=limits.LINE, blank=True)
    modifier = models.SmallIntegerField(default=0)
    edge = models.SmallIntegerField(default=0)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        name = self.attribute or str(self.skill)
        return f"{name} [{self.subject_name}]" if self.subject_name else name

    @property
    def subject_name(self) -> str:
        return self.spelling or (self.subject.standard_spelling if self.subject else "")

    def in_words(self, game: Game) -> str:
        terms = [
            self.difficulty,
            "" if self.dc is None else game.dc_words(self.dc),
            game.edge_words(self.edge),
            signed(self.modifier) if self.modifier else "",
        ]
        return f"{self} ({', '.join(filter(None, terms))})" if any(terms) else str(self)


def terms_in_words(game: Game, options: Iterable[CheckTerms]) -> str:
    """`Items (DC 4) or Nature (DC 8)`"""
    return " or ".join(dict.fromkeys(option.in_words(game) for option in options))


class CallOption(CheckTerms):
    """One way to answer a call."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="options")
    # Set where the option is for one of those called, and not for all.
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    # The GM said, in calling, that this character's specialization or subfield in it applies.
    on_topic = models.BooleanField(default=False)
    # Set where the GM lets `skill` stand in for one that the character lacks.
    in_place_of = models.ForeignKey(Skill, models.RESTRICT, null=True, related_name="+")
    penalty = models.SmallIntegerField(default=0)

    class Meta:
        ordering = ["created_at"]

    def is_for(self, callee: "Callee") -> bool:
        return self.call_id == callee.call_id and self.character_id in (None, callee.character_id)


class CalleeQuerySet(models.QuerySet["Callee"]):
    def known_to(self, viewer: Member) -> Self:
        """A player knows only that their own characters were called."""
        callees = self.filter(campaign=viewer.campaign_id)
        if viewer.is_gm:
            return callees
        return callees.filter(character__player=viewer).exclude(call__visibility=Visibility.GM)

    def waiting(self, campaign_id: UUID) -> Self:
        """Those who have yet to answer a call that is still open."""
        calls = Call.objects.filter(campaign=campaign_id, closed=False)
        return self.filter(call__in=calls, roll=None, declined=False)


class Callee(CampaignRow):
    """One of the characters called, and their answer."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="callees")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # The GM's later word on whether a specialization or subfield applies, for every option.
    on_topic = models.BooleanField(null=True)
    roll = models.OneToOneField(Roll, models.RESTRICT, null=True, related_name="callee")
    declined = models.BooleanField(default=False)
    # Why nothing was rolled when the GM last rolled for everyone. It is for the GM to read.
    obstacle = models.TextField(max_length=limits.TEXT, blank=True, default="")

    objects = CalleeQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("call", "character", name="called_once")]
        indexes = [models.Index(fields=["campaign", "roll", "call"], name="unrolled_callees")]

    def __str__(self) -> str:
        return f"{self.character}: {self.call}"

    @property
    def outstanding(self) -> bool:
        return self.roll_id is None and not self.declined
