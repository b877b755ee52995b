"""Who may know what about a roll.

The rule is the two constants `OWN_PLAYER_KNOWS` and `ALL_KNOW_OF_AN_NPC`. The check of one row,
the filter on a query and the audience of an event are each read from them. A hidden NPC's roll
is public only to its witnesses.
"""

from enum import Flag, auto
from typing import Self, TypeVar
from uuid import UUID

from django.db import models
from django.db.models import Q

from campaign.models import EVERYONE, GMS, Audience, Member, SignallingQuerySet
from rolls.models.witnesses import Witness

M = TypeVar("M", bound=models.Model)


class Visibility(models.TextChoices):
    OPEN = "open"
    PRIVATE = "private"  # the roller and the GM
    BLIND = "blind"  # the roller knows that they rolled; the GM alone sees the result
    DICE = "dice", "Dice only"  # as blind, but the roller sees the dice
    GM = "gm", "GM only"


class Known(Flag):
    """The parts of a roll that someone may know."""

    NOTHING = 0
    HAPPENED = auto()  # who rolled what, and when
    DICE = auto()
    OUTCOME = auto()
    NUMBERS = auto()  # the level, modifiers, total and odds
    EVERYTHING = HAPPENED | DICE | OUTCOME | NUMBERS


# A GM knows everything. So does everyone of a player's public roll: one that is open or revealed.
# Of a roll that is not public, other players know nothing.
OWN_PLAYER_KNOWS: dict[str, Known] = {
    Visibility.OPEN: Known.EVERYTHING,
    Visibility.PRIVATE: Known.EVERYTHING,
    Visibility.BLIND: Known.HAPPENED,
    Visibility.DICE: Known.HAPPENED | Known.DICE,
    Visibility.GM: Known.NOTHING,
}
# An NPC's dice and outcome together would give away its level.
ALL_KNOW_OF_AN_NPC = Known.HAPPENED | Known.OUTCOME
PUBLIC = Q(visibility=Visibility.OPEN) | Q(reveal__isnull=False)


def is_public(visibility: str, *, revealed: bool) -> bool:
    return revealed or visibility == Visibility.OPEN


def known_of(viewer: Member, visibility: str, player_id: UUID | None, *, revealed: bool) -> Known:
    """What the viewer may know of one roll."""
    if viewer.is_gm:
        return Known.EVERYTHING
    if is_public(visibility, revealed=revealed):
        return Known.EVERYTHING if player_id else ALL_KNOW_OF_AN_NPC
    return OWN_PLAYER_KNOWS[visibility] if player_id == viewer.id else Known.NOTHING


def knows(viewer: Member, part: Known) -> Q:
    """The rolls of which the viewer may know this part."""
    if viewer.is_gm or part not in ALL_KNOW_OF_AN_NPC:
        return knows_of_players(viewer, part)
    return PUBLIC | _own(viewer, part) | seen_by(viewer)


def knows_of_players(viewer: Member, part: Known) -> Q:
    """`knows`, but a player gets no NPC's rolls. It selects tallies too."""
    return Q() if viewer.is_gm else PUBLIC & Q(player__isnull=False) | _own(viewer, part)


def seen_by(player: Member, **conditions: bool) -> Q:
    """The rolls by hidden NPCs that are as good as public to this player."""
    return Q(id__in=Witness.objects.filter(player=player, saw=True, **conditions).values("roll"))


def _own(player: Member, part: Known) -> Q:
    own = [visibility for visibility, known in OWN_PLAYER_KNOWS.items() if part in known]
    return Q(player=player.id, visibility__in=own)


def audience_of(visibility: str, player_id: UUID | None, *, revealed: bool = False) -> Audience:
    """Those who may know that a roll happened."""
    if is_public(visibility, revealed=revealed):
        return EVERYONE
    return Audience.gms_and(player_id) if OWN_PLAYER_KNOWS[visibility] else GMS


class VisibilityQuerySet(SignallingQuerySet[M]):
    """Filter or count only on the parts that these methods vouch for."""

    def known_to(self, viewer: Member) -> Self:
        return self._knowing(viewer, Known.HAPPENED)

    def outcome_known_to(self, viewer: Member) -> Self:
        return self._knowing(viewer, Known.OUTCOME)

    def numbers_known_to(self, viewer: Member) -> Self:
        return self._knowing(viewer, Known.NUMBERS)

    def _knowing(self, viewer: Member, part: Known) -> Self:
        return self.filter(knows(viewer, part), campaign=viewer.campaign_id)
