from django.db import models

from campaign import limits
from campaign.models import CampaignRow, Member

# Stands in a roll's own words for the name of a hidden NPC.
UNSEEN = "someone unseen"


class Witness(CampaignRow):
    """What a roll is to one player who knew a hidden NPC in it, beyond what it is to the rest.

    They get what they would if everyone knew that NPC, so they cannot tell who else does.
    """

    roll = models.ForeignKey("rolls.Roll", models.CASCADE, related_name="witnesses")
    player = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")  # None: the GMs
    # The roll is the NPC's own. It is stored as GM-only, and is as good as public to this player.
    saw = models.BooleanField(default=False)
    revealed_at = models.DateTimeField(null=True)
    # The roll's words with the names that they knew, or blank if those add nothing.
    about = models.CharField(max_length=limits.LINE, blank=True)
    effect = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("roll", "player", name="witnessed_once")]

    def __str__(self) -> str:
        return f"{self.player or 'The GMs'}, of {self.roll}"

    @staticmethod
    def player_for(viewer: Member) -> Member | None:
        return None if viewer.is_gm else viewer
