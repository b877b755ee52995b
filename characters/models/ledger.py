from typing import Self

from django.db import models
from django.db.models import Q

from campaign.models import CampaignRow, GameSession, Member, SignallingQuerySet
from characters.models.catalogue import Skill, Subject
from characters.models.sheets import Character


class LedgerLineQuerySet(SignallingQuerySet["LedgerLine"]):
    def visible_to(self, viewer: Member) -> Self:
        lines = self.filter(campaign=viewer.campaign_id)
        if viewer.is_gm:
            return lines
        pools = Q(player__isnull=False) if viewer.campaign.open_sheets else Q(player=viewer)
        return lines.filter(pools | Q(character__in=Character.objects.readable_by(viewer)))

    def behind(self, character: Character) -> Self:
        """The character's own lines, and those of the pool that it draws on."""
        pool = Q(player=character.player_id) if character.player_id else Q()
        return self.filter(Q(character=character) | pool)

    def awards(self) -> Self:
        return self.filter(kind=LedgerLine.Kind.AWARD)

    def earnings(self) -> Self:
        return self.filter(kind__in=[LedgerLine.Kind.START, LedgerLine.Kind.AWARD])


class LedgerLine(CampaignRow):
    """Added and never edited. The lines of a skill add up to the points in it."""

    class Kind(models.TextChoices):
        START = "start", "Starting points"
        AWARD = "award"
        PURCHASE = "purchase"
        REFUND = "refund"
        OVERRIDE = "override"  # the GM did what the rules would not let a player do
        CHANGE = "change"  # moves no points

    kind = models.CharField(max_length=10, choices=Kind)
    # A line belongs to a character or, where the pool is the player's, to a player.
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="ledger")
    player = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    skill = models.ForeignKey(Skill, models.SET_NULL, null=True, related_name="+")
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, related_name="+")
    # The effect on the points left, so a purchase is negative.
    points = models.IntegerField(default=0)
    words = models.TextField(blank=True)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    session = models.ForeignKey(GameSession, models.RESTRICT, null=True, related_name="+")

    objects = LedgerLineQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.CheckConstraint(
                name="a_line_has_one_owner",
                condition=Q(character=None, player__isnull=False)
                | Q(character__isnull=False, player=None),
            )
        ]

    def __str__(self) -> str:
        return self.words or self.get_kind_display()

    @property
    def owner(self) -> Character | Member | None:
        return self.character or self.player
