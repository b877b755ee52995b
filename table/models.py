from django.db import models

from campaign.models import CampaignRow, act_field
from characters.models import Character


class Turn(CampaignRow):
    """A character's place in the campaign's turn order.

    No row says whose turn it is. For each viewer it is the turn that began last, of those that
    they know of, so a hidden NPC's turn changes nothing that a player sees.
    """

    character = models.OneToOneField(Character, models.CASCADE, related_name="+")
    position = models.IntegerField()
    # When its latest turn began: the round, and a number that rises with every turn.
    round = models.PositiveIntegerField(default=0)
    began = models.IntegerField(null=True)
    # Taken out of the order. The row stays, or the turn would seem to go back to someone earlier.
    has_left = models.BooleanField(default=False)
    # The roll that last sorted it, and where Undo would put it back.
    act = act_field()
    earlier_position = models.IntegerField(null=True)

    class Meta:
        ordering = ["position", "created_at"]

    def __str__(self) -> str:
        return f"{self.character}'s turn"
