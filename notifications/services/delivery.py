"""Turns stored events into stored messages, and sends them. No request ever waits for this.

Both steps go through the database, so a restart loses nothing, and any number of workers can run
them at once.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import close_old_connections, connection
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from campaign.models import Campaign, Event, Member
from campaign.services.acts import Undo
from campaign.services.writing import writing
from notifications.models import Bookmark, Destination, Device, DiscordChannel, DiscordPost, Push
from notifications.services import discord, push, turns
from notifications.services.discord_text import ANNOUNCEMENTS

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_ROUNDS = 1.0
THREADS_PER_SERVICE = 4
EVENTS_PER_BATCH = 25  # which are read while the campaign's other writers wait
STALE_AFTER = timedelta(days=1)
PUSH_KINDS = push.FOR_PLAYERS | push.FOR_GMS
SENDERS: dict[Any, Callable[[Any], None]] = {
    DiscordChannel: discord.send_next,
    Device: push.send_next,
}


def queue_news() -> None:
    """Puts in the outboxes whatever has happened since the last round."""
    with_channel = DiscordChannel.objects.exclude(status=DiscordChannel.Status.GONE)
    with_devices = Member.objects.filter(user__devices__isnull=False)
    news = _with_news(with_channel, set(ANNOUNCEMENTS)) | _with_news(with_devices, PUSH_KINDS)
    for campaign in news:
        with _logging_faults():
            while _queue_batch(campaign):
                pass


def send_all(destination: Destination, stop: threading.Event) -> None:
    """Until its outbox is empty, it has to wait, or another worker has it."""
    model = type(destination)
    while not stop.is_set() and (due := _due(model).filter(pk=destination.pk).first()):
        if not turns.claim(due):
            return
        SENDERS[model](due)


def discard_unsent(undo: Undo, **kwargs: Any) -> None:
    """Receives `act_undone`."""
    for outbox in (DiscordPost.objects, Push.objects):
        outbox.filter(act_id=undo.act.id).delete()


def discard_stale_messages() -> None:
    for outbox in (DiscordPost.objects, Push.objects):
        outbox.filter(created_at__lt=timezone.now() - STALE_AFTER).delete()


@contextmanager
def delivering() -> Iterator[None]:
    """Delivers in the background. At the block's end, it waits for requests that are under way."""
    stop = threading.Event()
    # Each service has its own threads, so that one that hangs does not hold up the other.
    pools = {model: ThreadPoolExecutor(THREADS_PER_SERVICE, "delivery") for model in SENDERS}
    rounds = threading.Thread(target=_run_rounds, args=(pools, stop), name="delivery")
    rounds.start()
    try:
        yield
    finally:
        stop.set()
        rounds.join()
        for pool in pools.values():
            pool.shutdown(cancel_futures=True)


def _run_rounds(pools: dict[Any, ThreadPoolExecutor], stop: threading.Event) -> None:
    def send(destination: Destination) -> None:
        with _logging_faults():
            send_all(destination, stop)
        connection.close()

    sending: dict[Destination, Future[None]] = {}
    while not stop.wait(SECONDS_BETWEEN_ROUNDS):
        sending = {destination: job for destination, job in sending.items() if not job.done()}
        with _logging_faults():
            close_old_connections()
            queue_news()
            for model, pool in pools.items():
                for destination in set(_due(model)) - set(sending):
                    sending[destination] = pool.submit(send, destination)
    connection.close()


def _with_news(listeners: QuerySet[Any], kinds: set[Any]) -> set[Campaign]:
    bookmark = Bookmark.objects.filter(campaign=OuterRef("id")).values("event_id")
    campaigns = Campaign.objects.filter(id__in=listeners.values("campaign"))
    news = _recent(kinds).filter(campaign=OuterRef("id"), id__gt=OuterRef("read_to"))
    return set(campaigns.annotate(read_to=Coalesce(Subquery(bookmark), 0)).filter(Exists(news)))


def _recent(kinds: set[Any]) -> QuerySet[Event]:
    return Event.objects.filter(kind__in=kinds, created_at__gt=timezone.now() - STALE_AFTER)


def _queue_batch(campaign: Campaign) -> bool:
    """Returns whether there may be more."""
    with writing(campaign):
        campaign.refresh_from_db()
        bookmark, _ = Bookmark.objects.get_or_create(campaign=campaign)
        kinds = {*ANNOUNCEMENTS, *PUSH_KINDS} if discord.channel_of(campaign) else PUSH_KINDS
        news = _recent(kinds).filter(campaign=campaign, id__gt=bookmark.event_id)
        if events := list(news.order_by("id")[:EVENTS_PER_BATCH]):
            discord.queue_posts(campaign, events)
            push.queue_pushes(campaign, events)
            bookmark.event_id = events[-1].id
            bookmark.save()
    return len(events) == EVENTS_PER_BATCH


def _due(model: Any) -> QuerySet[Any]:
    return model.objects.filter(due_at__lte=timezone.now(), outbox__isnull=False).distinct()


@contextmanager
def _logging_faults() -> Iterator[None]:
    try:
        yield
    except Exception:  # one campaign's fault must stop neither the others nor the next round
        logger.exception("A notification failed, and will be tried again")
