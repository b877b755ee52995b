"""The GM's feed: what needs them, and under that what has happened, each thing once."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Campaign, Member
from campaign.models.statements import prepared
from rolls.models import Scare
from rolls.presenters.actions import Sleight, unsettled_sleights
from rolls.presenters.acts import FeedItem, latest_items
from rolls.presenters.knowledge.waiting import Waiting, waiting_for_gm
from rulebook.game import Feature
from story.models import NoteToSelf

FEED_LENGTH = 12
SCARE_COLUMNS = ("target", "target__name", "affected", "roll__who", "roll__total")


class JottedNote(NamedTuple):
    id: UUID
    at: datetime
    text: str
    done: bool


class Pending(NamedTuple):
    waiting: Waiting
    sleights: list[Sleight]
    scares: list[Mapping[str, Any]]

    @property
    def cards(self) -> int:
        waiting = self.waiting
        about_secrets = [*waiting.held, *waiting.hooks, *waiting.research, *waiting.deceptions]
        return len(about_secrets) + len(self.sleights)


def pending_for(gm: Member) -> Pending:
    campaign = gm.campaign
    scares = _highest_scares(campaign) if campaign.game.has(Feature.SCARES) else []
    return Pending(waiting_for_gm(campaign), unsettled_sleights(gm), scares)


def feed_for(gm: Member) -> list[FeedItem | JottedNote]:
    """The newest first."""
    items = latest_items(gm, FEED_LENGTH)
    notes = [JottedNote(*row) for row in _latest_notes_to_self(gm)]
    if len(items) >= FEED_LENGTH:  # further back, there are rolls that the feed does not hold
        notes = [note for note in notes if note.at > items[-1].at]
    feed: list[FeedItem | JottedNote] = [*items, *notes]
    return sorted(feed, key=lambda item: item.at, reverse=True)


@prepared
def _latest_notes_to_self(gm: Member) -> QuerySet[NoteToSelf, tuple]:
    notes = NoteToSelf.objects.filter(campaign=gm.campaign_id)
    return notes.values_list("id", "created_at", "text", "done")[:FEED_LENGTH]


def _highest_scares(campaign: Campaign) -> list[Mapping[str, Any]]:
    scares = (dict(zip(SCARE_COLUMNS, row, strict=True)) for row in _rising_scares(campaign))
    highest = {scare["target"]: scare for scare in scares}
    return sorted(highest.values(), key=lambda scare: scare["target__name"])


@prepared
def _rising_scares(campaign: Campaign) -> QuerySet[Scare, tuple]:
    scares = Scare.objects.filter(campaign=campaign).order_by("roll__total", "-created_at")
    return scares.values_list(*SCARE_COLUMNS)
