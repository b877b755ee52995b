from datetime import datetime, timedelta
from uuid import uuid4
from zlib import crc32

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaign import limits
from campaign.models.searchable import Searchable, SearchableQuerySet, SearchTextField
from campaign.models.statements import prepared
from rulebook.defined.files import game_from
from rulebook.game import Game
from rulebook.games import game_named, game_names

SKIES = 6  # sky-0 to sky-5 in theme.css
# A game whose hour has come is still the next one: people are late.
USUAL_GAME_LENGTH = timedelta(hours=4)


class Campaign(models.Model):
    class Healing(models.TextChoices):
        DETAILED = "detailed"
        FLAT = "flat"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    name = models.CharField(max_length=limits.NAME)
    game_key = models.CharField("game", max_length=20, choices=game_names)
    # The campaign's own copy of its game as TOML, unless that game is written in Python. Its skills
    # are rows of the catalogue, and so are left out.
    definition = models.TextField(blank=True, default="")
    archived = models.BooleanField(default=False)
    next_game_at = models.DateTimeField(null=True, blank=True, default=None)
    # A calendar knows a game by this number, and takes the entry with the highest revision.
    next_game_number = models.PositiveIntegerField(default=1, editable=False)
    next_game_revision = models.PositiveIntegerField(default=0, editable=False)
    # Replaced by each edit of the catalogue. Random, so that one rolled back never comes again.
    catalogue_stamp = models.UUIDField(default=uuid4, editable=False)

    # Xina's starting points for a character, or Gempunks' point limit for a player.
    points = models.PositiveIntegerField()
    healing = models.CharField(max_length=10, choices=Healing, default=Healing.DETAILED)
    cybergems = models.BooleanField(default=False)
    open_dice = models.BooleanField(default=False)
    physical_dice = models.BooleanField(default=False)
    open_sheets = models.BooleanField(default=False)
    auto_approve = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table:table", args=[self.id])

    @property
    def game(self) -> Game:
        return game_from(self.definition) if self.definition else game_named(self.game_key)

    @property
    def sky(self) -> int:
        """The colours of its cover, until it is given a picture."""
        return crc32(self.name.encode()) % SKIES

    @property
    def upcoming_game(self) -> datetime | None:
        """The next game's date, unless it has gone by."""
        when = self.next_game_at
        return when if when and timezone.now() < when + USUAL_GAME_LENGTH else None

    def open_session(self) -> "GameSession | None":
        session = _open_sessions.first(self)
        if session:
            session.campaign = self
        return session


class CampaignRow(models.Model):
    """Anything that belongs to one campaign. Ids are random, so gaps in them count nothing."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True


class GameSession(Searchable, CampaignRow):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sessions", editable=False)
    number = models.PositiveIntegerField()
    ended_at = models.DateTimeField(null=True, blank=True)
    # Both are the GM's words for every member to read.
    title = models.CharField(max_length=limits.NAME, blank=True, default="")
    summary = models.TextField(blank=True, default="")
    gm_notes = models.TextField(blank=True, default="")
    search_text = SearchTextField("title", "summary")

    objects = SearchableQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint("campaign", "number", name="session_numbers_differ"),
            models.UniqueConstraint(
                "campaign", condition=Q(ended_at=None), name="one_open_session"
            ),
        ]

    def __str__(self) -> str:
        return f"Session {self.number}"

    @property
    def heading(self) -> str:
        return f"{self}: {self.title}" if self.title else str(self)


@prepared
def _open_sessions(campaign: Campaign) -> models.QuerySet[GameSession]:
    return GameSession.objects.filter(campaign=campaign, ended_at=None).order_by()


class ImportedSize(models.Model):
    """How many bytes of text a campaign has taken in from files, which its GMs' quotas count."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    size = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.size} bytes"


class Deletion(models.Model):
    """Marks a campaign that is half deleted or half imported, so that no half is left behind."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Deletion of {self.campaign}"
