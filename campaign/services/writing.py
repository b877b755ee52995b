"""Every change to stored data happens inside `writing`, and publishes who may know of it."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.transaction import atomic
from django.utils import timezone

from campaign.models import Audience, Campaign, CampaignRow, Event, Member, Unread, User
from campaign.services import live

EVENTS_KEPT_FOR = timedelta(days=60)


@dataclass
class Transaction:
    """An outermost `writing` block, with all that it published."""

    subject: Campaign | User
    events: list[Event] = field(default_factory=list)
    locked: set[Campaign | User] = field(default_factory=set)
    # The members whose seats have been read inside the lock.
    admitted: set[Member] = field(default_factory=set)
    # Long jobs that follow from the change. They run once it is stored, and others can write again.
    afterwards: list[Callable[[], object]] = field(default_factory=list)

    def store_events(self) -> None:
        events = Event.objects.bulk_create(self.merged_events())
        Unread.objects.bulk_create(Unread.marks_for(events), ignore_conflicts=True)
        live.signal(events)

    def merged_events(self) -> list[Event]:
        """One event for each kind and subject, whose audience is all of theirs together."""
        merged: dict[tuple[Any, ...], Event] = {}
        for event in self.events:
            first = merged.setdefault((event.campaign_id, event.kind, event.subject_id), event)
            first.audience |= event.audience
        return list(merged.values())


_current: ContextVar[Transaction | None] = ContextVar("current_transaction", default=None)


@contextmanager
def writing(subject: Campaign | User) -> Iterator[Transaction]:
    """One transaction, with no other writer to this campaign or account until it ends.

    Whatever a rule depends on must be read inside it. SQLite has one write lock already;
    PostgreSQL locks the subject's row to the same effect. Blocks can be nested, and an inner
    one that raises undoes only its own work.
    """
    if current := _current.get():
        with _savepoint(current):
            _lock(current, subject)
            yield current
        return
    # An open SQLite transaction holds the lock, so it must not wait behind those who want it.
    queues = not connection.features.has_select_for_update and not connection.in_atomic_block
    current = Transaction(subject)
    token = _current.set(current)
    try:
        with _writers.turn() if queues else nullcontext(), atomic():
            _lock(current, subject)
            yield current
            current.store_events()
    finally:
        _current.reset(token)
    for job in current.afterwards:
        job()


def publish(
    source: Member | Campaign,
    audience: Audience,
    kind: Event.Kind = Event.Kind.CHANGED,
    subject: CampaignRow | None = None,
) -> None:
    """`source` is the member who acted or, where that does not matter, the campaign.

    The event is stored as the outermost `writing` block ends, and is lost with a rolled-back one.
    """
    actor, campaign = (source, source.campaign) if isinstance(source, Member) else (None, source)
    event = Event(
        campaign_id=campaign.id,
        kind=kind,
        subject_id=subject.id if subject else None,
        actor_id=actor.id if actor else None,
    )
    event.audience = audience
    current_transaction().events.append(event)


def discard_old_events() -> None:
    Event.objects.filter(created_at__lt=timezone.now() - EVENTS_KEPT_FOR).delete()


def acting_gm() -> Member | None:
    """The GM whose change is being written, if it is a GM's."""
    transaction = _current.get()
    return next((m for m in transaction.admitted if m.is_gm), None) if transaction else None


def current_transaction() -> Transaction:
    current = _current.get()
    assert current, "an event must be published inside the `writing` block that makes its change"
    return current


def after_commit(job: Callable[[], object]) -> None:
    """Runs the job once the current transaction is stored, or at once if there is none."""
    if current := _current.get():
        current.afterwards.append(job)
    else:
        job()


@contextmanager
def _savepoint(current: Transaction) -> Iterator[None]:
    published, planned, locked = len(current.events), len(current.afterwards), set(current.locked)
    try:
        with atomic():
            yield
    except BaseException:
        del current.events[published:], current.afterwards[planned:]
        current.locked = locked
        raise


def _lock(current: Transaction, subject: Campaign | User) -> None:
    if connection.features.has_select_for_update and subject not in current.locked:
        rows: QuerySet[Any] = QuerySet(subject._meta.model)
        rows.filter(pk=subject.pk).select_for_update(no_key=True).exists()
        current.locked.add(subject)


class FifoLock:
    """First come, first served. SQLite's own waiters poll, so a long job would starve them."""

    def __init__(self) -> None:
        self._waiting: deque[object] = deque()
        self._moved = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        place = object()
        try:
            with self._moved:
                self._waiting.append(place)
                self._moved.wait_for(lambda: self._waiting[0] is place)
            yield
        finally:
            with self._moved:
                self._waiting.remove(place)
                self._moved.notify_all()


_writers = FifoLock()
