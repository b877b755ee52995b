"""Where messages go, and those that wait to be sent.

None of these is a `CampaignRow`. They hold credentials, which must stay out of archives.
"""

from typing import Self

from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from campaign.models import Campaign, Picture, User


class Destination(models.Model):
    """Takes one message at a time, so that its messages arrive in order."""

    created_at = models.DateTimeField(default=timezone.now)
    # Nothing is sent before this time. A sender moves it on to keep other senders away.
    due_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)  # in a row

    class Meta:
        abstract = True


class DiscordChannel(Destination):
    class Status(models.TextChoices):
        WAITING = "waiting"  # for the reply to a test
        WORKING = "working"
        UNREACHABLE = "unreachable"
        REFUSED = "refused"  # one message, which was given up
        FILTERED = "filtered"  # the same, by the server's rules about words and links
        FORUM = "forum"  # everything, since a forum takes messages only in one of its posts
        NO_THREAD = "no_thread"  # everything, since the thread is deleted or locked
        GONE = "gone"  # the webhook itself, so nothing more is sent

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    webhook = models.TextField()  # whoever has this URL can post to the channel
    status = models.CharField(max_length=20, choices=Status, default=Status.WAITING)

    rolls = models.BooleanField(default=True)
    calls = models.BooleanField(default=True)
    handouts = models.BooleanField(default=True)
    recaps = models.BooleanField(default=True)
    next_game = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"The Discord channel of {self.campaign}"


class DeviceQuerySet(models.QuerySet["Device"]):
    def signed_in(self) -> list["Device"]:
        devices = self.filter(session__expire_date__gt=timezone.now()).select_related("user")
        return [
            device for device in devices if device.auth_hash == device.user.get_session_auth_hash()
        ]

    def of_campaign(self, campaign: Campaign) -> Self:
        return self.filter(user__seats__campaign=campaign)


class Device(Destination):
    """A browser's Web Push subscription. It lasts only as long as that browser's sign-in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    # Changing a password signs other browsers out by this hash, and leaves their sessions stored.
    auth_hash = models.CharField(max_length=128)
    endpoint = models.TextField()
    public_key = models.CharField(max_length=100)
    auth_secret = models.CharField(max_length=30)

    objects = DeviceQuerySet.as_manager()

    def __str__(self) -> str:
        return f"A device of {self.user}"


class Outgoing(models.Model):
    created_at = models.DateTimeField(default=timezone.now)
    text = models.TextField()
    act_id = models.UUIDField(null=True)  # of the one act that it is about, if there is one

    class Meta:
        abstract = True
        ordering = ["id"]


class DiscordPost(Outgoing):
    channel = models.ForeignKey(DiscordChannel, models.CASCADE, related_name="outbox")
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    # It was part of a message that Discord refused, so it is tried again by itself.
    alone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text


class Push(Outgoing):
    device = models.ForeignKey(Device, models.CASCADE, related_name="outbox")
    path = models.CharField(max_length=100)  # of the page that a tap on it opens

    def __str__(self) -> str:
        return self.text


class Bookmark(models.Model):
    """The last of a campaign's events that has been turned into messages."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    event_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.campaign}, up to event {self.event_id}"
