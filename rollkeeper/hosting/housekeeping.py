"""Chores that the server does for itself, so that a host needs no scheduler."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from django.core.management import call_command
from django.db import close_old_connections, connection
from django.db.models import Max
from django.utils import timezone

from campaign.models import Deletion, Event
from campaign.services.deleting import finish_deletions
from campaign.services.invites import discard_expired_invites
from campaign.services.pictures import discard_unused_pictures
from campaign.services.sign_in import discard_old_tries
from campaign.services.writing import discard_old_events
from campaign.web.idempotency import discard_old_receipts
from notifications.services.delivery import discard_stale_messages
from rollkeeper.hosting.backups import back_up_after_play, back_up_daily
from rollkeeper.hosting.database import empty_the_log, shrink_if_due
from story.services.attachments import discard_unused_attachments
from transfer.services.folders.zips import discard_old_uploads

logger = logging.getLogger(__name__)

Chore = Callable[[], object]

HOURLY = 60 * 60
OFTEN = 5
# On a server with many tables, sessions that end close together share one backup.
SECONDS_BETWEEN_BACKUPS = 15 * 60
TIDYING: list[Chore] = [
    finish_deletions,
    discard_old_receipts,
    discard_old_events,
    discard_old_tries,
    discard_stale_messages,
    discard_expired_invites,
    discard_unused_attachments,
    discard_unused_pictures,
    discard_old_uploads,
    partial(call_command, "clearsessions"),
]


@contextmanager
def keeping_house(*, backups: bool) -> Iterator[None]:
    """Does the chores while the block serves, and leaves the data whole when it stops."""
    if connection.vendor == "sqlite":
        # No other server shares this database, so any unfinished import died with the last one.
        attempt(partial(Deletion.objects.update, due_at=timezone.now()))
    play = RecentPlay()
    repeat([back_up_daily, *TIDYING] if backups else TIDYING, HOURLY)
    repeat([shrink_if_due, play.back_up_if_a_session_ended] if backups else [shrink_if_due], OFTEN)
    yield
    attempt(empty_the_log)
    if backups:
        attempt(play.back_up_if_any)


class RecentPlay:
    """What has happened since the server started, or last backed up after play."""

    def __init__(self) -> None:
        self.backed_up_to = _latest_event()
        self.next_backup_at = time.monotonic()
        self.backing_up = threading.Lock()

    def back_up_if_a_session_ended(self) -> None:
        endings = Event.objects.filter(id__gt=self.backed_up_to, kind=Event.Kind.SESSION_ENDED)
        if time.monotonic() >= self.next_backup_at and endings.exists():
            self.next_backup_at = time.monotonic() + SECONDS_BETWEEN_BACKUPS
            self.back_up_if_any()

    def back_up_if_any(self) -> None:
        with self.backing_up:
            if (latest := _latest_event()) > self.backed_up_to:
                back_up_after_play()
                self.backed_up_to = latest


def repeat(chores: list[Chore], seconds: float) -> None:
    def work() -> None:
        while True:
            for chore in chores:
                attempt(chore)
            time.sleep(seconds)

    threading.Thread(target=work, name="housekeeping", daemon=True).start()


def attempt(chore: Chore) -> None:
    try:
        close_old_connections()
        chore()
    except Exception:  # one chore's failure must stop neither the others nor the next round
        logger.exception("A chore failed, and will be tried again")


def _latest_event() -> int:
    return Event.objects.aggregate(latest=Max("id", default=0))["latest"]
