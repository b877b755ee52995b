from django.db import models

from campaign import limits
from campaign.models import CampaignRow
from characters.models import Character, Skill, Subject
from rolls.models.rolls import Roll, Visibility


class Call(CampaignRow):
    """The GM asks some characters for a check."""

    task = models.CharField(max_length=limits.LINE, blank=True)
    action_cost = models.CharField(max_length=limits.NAME, blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility)
    closed = models.BooleanField(default=False)

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["campaign", "closed"], name="open_calls")]

    def __str__(self) -> str:
        return self.task or "A check"


class CallOption(CampaignRow):
    """One way to answer a call: a skill or an attribute, with its DC or difficulty."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="options")
    skill = models.ForeignKey(Skill, models.RESTRICT, null=True, related_name="+")
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, related_name="+")
    attribute = models.CharField(max_length=2, blank=True)
    dc = models.SmallIntegerField(null=True)
    difficulty = models.CharField(max_length=20, blank=True)
    modifier = models.SmallIntegerField(default=0)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.attribute or str(self.skill)


class Callee(CampaignRow):
    call = models.ForeignKey(Call, models.CASCADE, related_name="callees")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # Whether a specialization or subfield applies. Until the GM settles it, the player says.
    on_topic = models.BooleanField(null=True)
    roll = models.OneToOneField(Roll, models.RESTRICT, null=True, related_name="+")
    declined = models.BooleanField(default=False)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("call", "character", name="called_once")]

    def __str__(self) -> str:
        return f"{self.character}: {self.call}"

    @property
    def outstanding(self) -> bool:
        return self.roll_id is None and not self.declined
