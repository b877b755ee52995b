"""Every change to stored data happens inside `writing`."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from campaign.models import Campaign, Event, Unread, User
from campaign.services import live


@dataclass
class Act:
    """One thing that somebody did: an outermost `writing` block, with all that it published."""

    events: list[Event] = field(default_factory=list)
    locked: set[Campaign | User] = field(default_factory=set)
    # Long jobs that follow from the act. They run once it is stored, and others can write again.
    afterwards: list[Callable[[], object]] = field(default_factory=list)

    def merged_events(self) -> list[Event]:
        """One event for each kind and subject, whose audience is all of theirs together."""
        merged: dict[tuple[Any, ...], Event] = {}
        for event in self.events:
            first = merged.setdefault((event.campaign_id, event.kind, event.subject_id), event)
            first.audience |= event.audience
        return list(merged.values())


_current_act: ContextVar[Act | None] = ContextVar("current_act", default=None)


@contextmanager
def writing(subject: Campaign | User) -> Iterator[Act]:
    """One transaction, with no other writer to this campaign or account until it ends.

    Whatever a rule depends on must be read inside it. SQLite has one write lock already;
    PostgreSQL locks the subject's row to the same effect. Blocks can be nested, and an inner
    one that raises undoes only its own work.
    """
    if act := _current_act.get():
        with _savepoint(act):
            _lock(act, subject)
            yield act
        return
    # An open SQLite transaction holds the lock, so it must not wait behind those who want it.
    queues = not connection.features.has_select_for_update and not connection.in_atomic_block
    act = Act()
    token = _current_act.set(act)
    try:
        with _writers.turn() if queues else nullcontext(), transaction.atomic():
            _lock(act, subject)
            yield act
            events = Event.objects.bulk_create(act.merged_events())
            Unread.objects.bulk_create(Unread.marks_for(events), ignore_conflicts=True)
            live.signal(events)
    finally:
        _current_act.reset(token)
    for job in act.afterwards:
        job()


def current_act() -> Act:
    act = _current_act.get()
    assert act, "an event must be published inside the `writing` block that makes its change"
    return act


def after_act(job: Callable[[], object]) -> None:
    """Runs the job once the current act is stored, or at once if there is no act."""
    if act := _current_act.get():
        act.afterwards.append(job)
    else:
        job()


@contextmanager
def _savepoint(act: Act) -> Iterator[None]:
    published, planned, locked = len(act.events), len(act.afterwards), set(act.locked)
    try:
        with transaction.atomic():
            yield
    except BaseException:
        del act.events[published:], act.afterwards[planned:]
        act.locked = locked
        raise


def _lock(act: Act, subject: Campaign | User) -> None:
    if connection.features.has_select_for_update and subject not in act.locked:
        rows: QuerySet[Any] = QuerySet(subject._meta.model)
        rows.filter(pk=subject.pk).select_for_update(no_key=True).exists()
        act.locked.add(subject)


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
