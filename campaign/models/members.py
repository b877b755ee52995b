import secrets
from dataclasses import dataclass
from typing import Self
from uuid import UUID, uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaign import limits
from campaign.models.campaigns import Campaign, CampaignRow


class Member(CampaignRow):
    """A seat at the table. It outlives its account, so characters and rolls keep their owner."""

    class Role(models.TextChoices):
        GM = "gm", "GM"
        PLAYER = "player"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members", editable=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="seats"
    )
    name = models.CharField(max_length=limits.NAME)
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)
    removed = models.BooleanField(default=False)
    # Gempunks: this player's own limit, where it differs from the campaign's.
    point_limit = models.PositiveIntegerField(null=True, blank=True)

    # Set while a GM looks at the campaign through this player's eyes.
    is_preview = False

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("campaign", "user", name="one_seat_per_user")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_gm(self) -> bool:
        return self.role == self.Role.GM


@dataclass(frozen=True)
class Audience:
    """Who may know something: everyone, or the GMs and the players named here."""

    public: bool = False
    players: frozenset[UUID] = frozenset()

    @classmethod
    def gms_and(cls, *players: UUID | None) -> "Audience":
        """Takes members' ids. None adds nobody, so an NPC's missing player needs no check."""
        return cls(players=frozenset(filter(None, players)))

    def includes(self, member: Member) -> bool:
        return self.public or member.is_gm or member.id in self.players

    def __or__(self, other: "Audience") -> "Audience":
        if self.public or other.public:
            return EVERYONE
        return Audience(players=self.players | other.players)


EVERYONE = Audience(public=True)
GMS = Audience()


class Departure(models.Model):
    """An account that once had a seat. Not a CampaignRow, because accounts stay out of archives."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="departures")
    created_at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The seat that waits for the account's return, until someone else takes it.
    seat = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    # A GM removed them, so the only link that lets them in is the one for that seat.
    barred = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "user", name="one_departure_per_user")]

    def __str__(self) -> str:
        return f"Departure of {self.user}"


def new_invite_token() -> str:
    return secrets.token_urlsafe(16)


class InviteQuerySet(models.QuerySet["Invite"]):
    def unexpired(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def open(self) -> Self:
        return self.unexpired().filter(seat__user=None)


class Invite(models.Model):
    """Not a CampaignRow, because it is a credential and so stays out of archives."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    # Set where the link hands one existing seat, with its characters, to the first who uses it.
    seat = models.ForeignKey(Member, models.CASCADE, null=True, related_name="invites")
    token = models.CharField(max_length=40, unique=True, default=new_invite_token)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    objects = InviteQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Invite for {self.seat or 'new players'}"

    def get_absolute_url(self) -> str:
        return reverse("campaign:invite", args=[self.campaign_id, self.id])


class Receipt(models.Model):
    """The reply to a POST, kept for a day so that sending it again changes nothing."""

    key = models.CharField(primary_key=True, max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    status = models.PositiveSmallIntegerField()
    headers = models.JSONField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.key
