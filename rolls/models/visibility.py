"""Who may know what about a roll."""

from typing import Self, TypeVar

from django.db import models
from django.db.models import Q

from campaign.models import Member

Row = TypeVar("Row", bound=models.Model)


class Visibility(models.TextChoices):
    OPEN = "open"
    PRIVATE = "private"  # the roller and the GM
    BLIND = "blind"  # the roller knows that they rolled; the GM alone sees the result
    DICE = "dice", "Dice only"  # as blind, but the roller sees the dice
    GM = "gm", "GM only"


PUBLIC = Q(visibility=Visibility.OPEN) | Q(reveal__isnull=False)


def outcome_known(viewer: Member) -> Q:
    return Q() if viewer.is_gm else PUBLIC | Q(player=viewer, visibility=Visibility.PRIVATE)


class KnowledgeQuerySet(models.QuerySet[Row]):
    """Three depths of knowledge. Filter or count only on what the depth allows."""

    def known_to(self, viewer: Member) -> Self:
        """The viewer may know who rolled what, and when."""
        return self._limited(viewer, PUBLIC | (Q(player=viewer) & ~Q(visibility=Visibility.GM)))

    def outcome_known_to(self, viewer: Member) -> Self:
        return self._limited(viewer, outcome_known(viewer))

    def numbers_known_to(self, viewer: Member) -> Self:
        """The viewer may know everything. That is never so of an NPC's roll."""
        return self._limited(viewer, outcome_known(viewer) & Q(player__isnull=False))

    def _limited(self, viewer: Member, for_players: Q) -> Self:
        rows = self.filter(campaign=viewer.campaign_id)
        return rows if viewer.is_gm else rows.filter(for_players)
