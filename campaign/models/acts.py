from contextvars import ContextVar
from typing import Any, Self
from uuid import UUID

from django.db import models
from django.db.models import Exists, OuterRef

from campaign import limits
from campaign.models.campaigns import CampaignRow, GameSession
from campaign.models.members import Member


class ActQuerySet(models.QuerySet["Act"]):
    def with_lateness(self) -> Self:
        """Adds `is_too_late`: whether a session has started since, so that it cannot be undone."""
        later = GameSession.objects.filter(
            campaign=OuterRef("campaign"), created_at__gt=OuterRef("created_at")
        )
        return self.annotate(is_too_late=Exists(later))


class Act(CampaignRow):
    """One thing that was done at the table, which the rows that it made point to. For GMs only.

    Undoing it removes those rows. The act stays, with its own words, as the GM's record.
    """

    class Kind(models.TextChoices):
        """The comment beside a kind names the row that its subject is. Apps may add kinds."""

        ROLL = "roll"  # the fact or deception, if it was at one
        ASK = "ask"  # the fact or deception
        CALL = "call"
        TELLING = "telling"  # the fact or deception, if it was about one
        RESEARCH = "research"  # the journal entry that was looked into
        RETELLING = "retelling"
        SHOWING = "showing"  # the handout
        INVENTION = "invention"  # the NPC
        OFF_SCRIPT = "off_script"  # the scene that was left
        SCARE_ENDED = "scare_ended"  # the character who had been scared
        CORRECTION = "correction"  # the journal entry, whose earlier words are the act's text
        SCENE = "scene"  # the scene that went on the Table, where every later act took place

    # These are kept for the record. They are not in the feed, and cannot be undone.
    RECORD_ONLY = (Kind.CORRECTION, Kind.SCENE)

    kind = models.CharField(max_length=20)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    session = models.ForeignKey(GameSession, models.RESTRICT, null=True, related_name="+")
    subject_id = models.UUIDField(null=True)
    words = models.CharField(max_length=limits.LINE)  # "You told Dov and Isk"
    text = models.TextField(blank=True)  # what was asked or told
    # What its kind needs in order to undo it. An archive does not renumber ids that are put here.
    data = models.JSONField(default=dict)

    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    remark = models.TextField(blank=True)  # "Isk had read it."

    objects = ActQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "-id"]
        indexes = [
            models.Index(fields=["campaign", "created_at"], name="latest_acts"),
            models.Index(fields=["campaign", "kind", "created_at"], name="acts_by_kind"),
        ]

    def __str__(self) -> str:
        return self.words


act_in_progress: ContextVar[Act | None] = ContextVar("act_in_progress", default=None)


def id_of_act_in_progress() -> UUID | None:
    act = act_in_progress.get()
    return act.id if act else None


def act_field(**options: Any) -> Any:
    """A row that is made while an act is being recorded points to that act."""
    return models.ForeignKey(
        Act,
        models.RESTRICT,
        null=True,
        default=id_of_act_in_progress,
        editable=False,
        related_name="+",
        **options,
    )


class Notice(CampaignRow):
    """Tells a player that something they had read was taken back, until they dismiss it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="notices")
    words = models.TextField()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.words
