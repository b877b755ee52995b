from collections.abc import Iterable
from typing import Self
from uuid import UUID

from django.db import models
from django.db.models import OuterRef, Q, Value
from django.db.models.functions import Cast, Replace
from django.db.models.lookups import Exact
from django.utils import timezone

from campaign.models.acts import id_of_act_in_progress
from campaign.models.campaigns import Campaign
from campaign.models.members import Audience, Member


class EventQuerySet(models.QuerySet["Event"]):
    def known_to(self, viewer: Member) -> Self:
        events = self.filter(campaign=viewer.campaign_id)
        if viewer.is_gm:
            return events
        return events.filter(Q(public=True) | Q(players__contains=viewer.id.hex))

    def known_to_outer_seat(self) -> Self:
        """`known_to`, as a subquery of a query for members."""
        text = models.TextField()
        seat_hex = Replace(Cast(OuterRef("id"), text), Value("-"), output_field=text)
        is_gm = Exact(OuterRef("role"), Value(Member.Role.GM))
        events = self.filter(campaign=OuterRef("campaign"))
        return events.filter(Q(is_gm) | Q(public=True) | Q(players__contains=seat_hex))


class Event(models.Model):
    """Something happened that an audience may know of. It is stored with the change itself.

    Live signals, unread marks and notifications all start here. Ids rise in the order in which
    a campaign's events happened, so they must never reach a player: gaps would count secrets.
    """

    class Kind(models.TextChoices):
        """The comment beside each kind names the row that its subject is."""

        CHANGED = "changed"  # none: some page looks different, and nobody needs to be told why
        ROLLED = "rolled"  # the roll
        VOIDED = "voided"  # the roll
        CALLED = "called"  # the call
        OFFERED = "offered"  # the offer
        TOLD = "told"  # the journal entry
        NEEDS_WORDING = "needs_wording"  # the fact
        SHOWN = "shown"  # the handout
        REQUESTED = "requested"  # a request, research, or a player's deception or sleight
        ANSWERED = "answered"  # the request for approval
        AWARDED = "awarded"  # the ledger line
        SESSION_STARTED = "session_started"  # the session before, which its players may read up
        SESSION_ENDED = "session_ended"  # the session
        GAME_SCHEDULED = "game_scheduled"  # none: the date is the campaign's

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=20)
    subject_id = models.UUIDField(null=True)
    # The member who acted, and who therefore needs no notice of it.
    actor_id = models.UUIDField(null=True)
    # The act that it was part of, whose messages are not sent once it is undone.
    act_id = models.UUIDField(null=True, default=id_of_act_in_progress)
    # The audience. Players' ids are kept as text so that an event is one cheap insert.
    public = models.BooleanField()
    players = models.TextField(blank=True)

    objects = EventQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "id"], name="events_in_order")]

    def __str__(self) -> str:
        return self.kind

    @property
    def audience(self) -> Audience:
        return Audience(self.public, frozenset(map(UUID, self.players.split())))

    @audience.setter
    def audience(self, audience: Audience) -> None:
        self.public = audience.public
        self.players = " ".join(player.hex for player in audience.players)


class Unread(models.Model):
    """Marks an event that named a player, until they read it. Unlike the event, it is kept."""

    # The kinds of event that leave a mark, by the tab that shows it.
    KINDS = {
        "journal": [Event.Kind.TOLD],
        "sheet": [Event.Kind.ANSWERED, Event.Kind.AWARDED],
        "previously": [Event.Kind.SESSION_STARTED],  # a card on the Table, and no tab
    }

    member = models.ForeignKey(Member, models.CASCADE, related_name="unread", db_index=False)
    kind = models.CharField(max_length=20)
    subject_id = models.UUIDField()
    # A card stays until it is put away, though it may have been on the screen for long.
    seen = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("member", "kind", "subject_id", name="unread_once")]

    def __str__(self) -> str:
        return f"{self.kind}, unread by {self.member}"

    @classmethod
    def marks_for(cls, events: Iterable[Event]) -> list[Self]:
        return [
            cls(member_id=player, kind=event.kind, subject_id=event.subject_id)
            for event in events
            if event.subject_id and any(event.kind in kinds for kinds in cls.KINDS.values())
            for player in event.audience.players
        ]
