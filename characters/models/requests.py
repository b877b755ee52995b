from typing import Any, Self

from django.db import models

from campaign import limits
from campaign.models import CampaignRow, Member, SignallingQuerySet
from characters.models.catalogue import CharacterClass, Skill, Spelt, Subject
from characters.models.sheets import Character, TopicRow


class RequestQuerySet(SignallingQuerySet["Request"]):
    def waiting(self) -> Self:
        return self.filter(status=Request.Status.WAITING)

    def visible_to(self, viewer: Member) -> Self:
        return self.filter(character__in=Character.objects.controlled_by(viewer))

    def answered(self) -> Self:
        """Newest first. One that lapsed has a reason, and one that its player withdrew has none."""
        closed = self.exclude(status=Request.Status.WAITING)
        return closed.exclude(status=Request.Status.WITHDRAWN, reason="").order_by("-decided_at")


class Request(Spelt, CampaignRow):
    """A change to a sheet, or a new skill, that needs the GM's agreement."""

    class Kind(models.TextChoices):
        STUDY = "study"
        REFUND = "refund"
        LEVEL = "level", "Change to a skill"
        TOPIC = "topic", "Specialization or subfield"
        TRAITS = "traits", "Attributes, class or size"
        SKILL = "skill", "Proposed skill"
        USELESS = "useless", "Useless skill"
        PLAY = "play", "New character"

    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        REFUSED = "refused"
        WITHDRAWN = "withdrawn"

    kind = models.CharField(max_length=10, choices=Kind)
    character = models.ForeignKey(Character, models.CASCADE, related_name="requests")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    summary = models.TextField()
    why = models.TextField(max_length=limits.TEXT, blank=True)
    # Held back from the budget while the request waits.
    reserved = models.PositiveIntegerField(default=0)

    # A change to one skill: the points that it would hold, its topics, or both.
    skill = models.ForeignKey(Skill, models.SET_NULL, null=True, related_name="+")
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, related_name="+")
    points = models.PositiveIntegerField(null=True)
    typed_level = models.SmallIntegerField(null=True)  # in place of points, where none are paid
    sets_topics = models.BooleanField(default=False)

    # Other kinds: the fields of the new skill, or the character's new numbers.
    details = models.JSONField(default=dict, blank=True)
    sets_class = models.BooleanField(default=False)
    character_class = models.ForeignKey(
        CharacterClass, models.SET_NULL, null=True, related_name="+"
    )

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    # Empty on a request that was approved automatically.
    decided_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    reason = models.CharField(max_length=limits.LINE, blank=True)

    objects = RequestQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.summary

    @property
    def traits(self) -> dict[str, Any]:
        """The attributes, class or size that it asks for, if it is of that kind."""
        if self.kind != Request.Kind.TRAITS:
            return {}
        return self.details | ({"character_class": self.character_class} if self.sets_class else {})


class RequestedTopic(TopicRow):
    request = models.ForeignKey(Request, models.CASCADE, related_name="topics")
