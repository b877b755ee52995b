"""What a roll leaves behind for later rolls. A void deletes these rows."""

from django.db import models

from campaign.models import Act, CampaignRow
from characters.models import Character, Counter
from rolls.models.rolls import Roll


class Treatment(CampaignRow):
    """Xina: a skill has healed a patient in the current battle."""

    roll = models.ForeignKey(Roll, models.CASCADE)
    patient = models.ForeignKey(Character, models.CASCADE, related_name="+")
    skill_key = models.CharField(max_length=20)
    hit_points = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("patient", "skill_key", name="heals_once")]

    def __str__(self) -> str:
        return f"{self.patient} +{self.hit_points} HP"


class Recovery(CampaignRow):
    """What a healing roll added to its patient's counter. It outlasts the battle."""

    roll = models.ForeignKey(Roll, models.CASCADE)
    counter = models.ForeignKey(Counter, models.CASCADE, related_name="+")
    amount = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.counter} +{self.amount}"


class Scare(CampaignRow):
    """Gempunks: a Frighten check has been made against a target since their last turn."""

    roll = models.ForeignKey(Roll, models.CASCADE)
    target = models.ForeignKey(Character, models.CASCADE, related_name="+")
    affected = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.roll} against {self.target}"


class Observer(CampaignRow):
    """Gempunks: someone was watching a Legerdemain check, which the GM has to settle."""

    roll = models.ForeignKey(Roll, models.CASCADE)
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    settled_in = models.ForeignKey(Act, models.RESTRICT, null=True, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.character} watching {self.roll}"
