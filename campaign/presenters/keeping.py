"""Keeps what a presenter worked out for one viewer, until something happens that could change it.

Every change publishes an event, so the latest one stands for all that is stored. It is read from
the database each time, which keeps several workers in step.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from django.db.models import Count, QuerySet, Subquery
from django.forms.models import model_to_dict
from django.urls import get_script_prefix

from campaign.models import Event, Member
from campaign.models.events import NOT_A_ROLL
from campaign.models.statements import prepared
from campaign.services.writing import is_writing

Presenter = TypeVar("Presenter", bound=Callable[..., Any])

MOST_KEPT = 256  # for each presenter


def kept(*, despite: tuple[Event.Kind, ...] = ()) -> Callable[[Presenter], Presenter]:
    """For `presenter(viewer, *hashable)`, whose result neither rolls nor these events change.

    It must not read the clock, the time zone or who is online, and nobody may alter its result.
    """

    def decorate(presenter: Presenter) -> Presenter:
        @lru_cache(maxsize=MOST_KEPT)
        def place_for(*key: Hashable) -> list[tuple[Hashable, Any]]:
            """Holds the latest state and its result, so that older ones take no memory."""
            return [(None, None)]

        @wraps(presenter)
        def present(viewer: Member, *args: Hashable) -> Any:
            if not (state := _state(viewer, despite)):
                return presenter(viewer, *args)
            place = place_for(viewer.id, get_script_prefix(), *args)
            as_of, result = place[0]
            if as_of != state:
                result = presenter(viewer, *args)
                place[0] = state, result
            return result

        return cast(Presenter, present)

    return decorate


def _state(viewer: Member, despite: tuple[Event.Kind, ...]) -> Hashable:
    """None if no event tells: they are stored as an act ends, and old ones are discarded."""
    if is_writing():
        return None
    stored = _latest_event.raw(viewer, despite=despite)
    if not stored or stored[0][0] is None:
        return None
    # The seat and its campaign were read before the event was, so they may be older than it.
    settings = model_to_dict(viewer.campaign).values()
    return *stored, *settings, viewer.role


@prepared
def _latest_event(viewer: Member, *, despite: tuple[Event.Kind, ...]) -> QuerySet[Member, tuple]:
    """A rolled-back event's id can come again, hence its time. Reading news is no event."""
    events = Event.objects.filter(NOT_A_ROLL, campaign=viewer.campaign_id)
    events = events.exclude(kind__in=despite).order_by("-id")
    latest = [Subquery(events.values(column)[:1]) for column in ("id", "created_at")]
    seat = Member.objects.filter(id=viewer.id).order_by()
    return seat.values_list(*latest, Count("unread"))
