"""Live signals. They carry no content, and go only to those whose view changed."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer
from django.db import transaction
from django.db.models import QuerySet, Subquery
from django.utils.crypto import salted_hmac

from campaign.models import Event, Member, User

# An event's id or 0, what a page should fetch, and the roles and seats that may hear of it.
Change = tuple[int, str, list[str]]

logger = logging.getLogger(__name__)
_server_loop: asyncio.AbstractEventLoop | None = None


class Refresh(StrEnum):
    PAGE = "page"
    LOG = "log"  # only the roll log changed, which is cheaper to fetch


def signal(events: Sequence[Event]) -> None:
    """Once the act is committed, each member in any of its audiences is signalled once."""
    changes: dict[UUID, list[Change]] = defaultdict(list)
    for event in events:
        refresh = Refresh.LOG if event.kind == Event.Kind.ROLLED else Refresh.PAGE
        listeners = ["gm", "player"] if event.public else ["gm", *event.players.split()]
        changes[event.campaign_id].append((event.id, refresh.value, listeners))
    for campaign_id, own in changes.items():
        _send(campaign_id, {"type": "changed", "changes": own})


def words_for(member: Member, changes: Sequence[Change]) -> str | None:
    """What one member hears of a signal, if anything: what to fetch, and the version it brings."""
    heard = {
        event_id: refresh
        for event_id, refresh, listeners in changes
        if member.role in listeners or member.id.hex in listeners
    }
    if not heard:
        return None
    # A page holds its log.
    refresh = Refresh.PAGE if Refresh.PAGE in heard.values() else Refresh.LOG
    return f"{refresh} {_version(member, latest)}" if (latest := max(heard)) else refresh.value


def with_versions(seats: QuerySet[Member]) -> QuerySet[Member]:
    """In the seat's own query, so that nothing which a page shows is read before its version."""
    known = Event.objects.known_to_outer_seat().order_by("-id")
    return seats.annotate(latest_event=Subquery(known.values("id")[:1]))


def latest_event(seat: Member) -> int:
    """Of those that it may know of. The seat must come from `with_versions`."""
    return vars(seat)["latest_event"] or 0


def version_of(seat: Member) -> str:
    return _version(seat, latest_event(seat))


def events_after(event_id: int, member: Member) -> set[int]:
    """The ids of the later events that the member's pages should have been told of."""
    later = Event.objects.known_to(member).filter(id__gt=event_id)
    return set(later.values_list("id", flat=True))


def disconnect(member: Member) -> None:
    """Closes a member's sockets. Their pages reconnect, with whatever rights are left."""
    _send(member.campaign_id, {"type": "cut.off", "member": str(member.id)})


def sign_out(user: User) -> None:
    """A page whose sign-in has ended leaves at once. The account's other devices reconnect."""
    for seat in user.seats.all():
        signal_member(seat)
        disconnect(seat)


def signal_member(member: Member) -> None:
    """For a change that is no event, since only their own pages show it: what they have read."""
    _send(member.campaign_id, {"type": "changed", "changes": _without_event(member.id.hex)})


async def signal_gms(campaign_id: UUID) -> None:
    """For a change that is stored nowhere, and so has no event: who is online."""
    await _publish(campaign_id, {"type": "changed", "changes": _without_event("gm")})


def group_name(campaign_id: UUID) -> str:
    return f"campaign.{campaign_id}"


def deliver_on(loop: asyncio.AbstractEventLoop | None) -> None:
    """Views run in threads, but the channel layer belongs to the server's event loop."""
    global _server_loop
    _server_loop = loop


def _without_event(listener: str) -> list[Change]:
    return [(0, Refresh.PAGE.value, [listener])]


def _version(member: Member, event_id: int) -> str:
    """Names an event without counting it, since gaps between ids would count secrets."""
    digest = salted_hmac("live version", f"{member.id} {event_id}", algorithm="sha256")
    return digest.hexdigest()[:32]


def _send(campaign_id: UUID, message: dict[str, Any]) -> None:
    def hand_over() -> None:
        if _server_loop and _server_loop.is_running():
            asyncio.run_coroutine_threadsafe(_publish(campaign_id, message), _server_loop)

    transaction.on_commit(hand_over)


async def _publish(campaign_id: UUID, message: dict[str, Any]) -> None:
    try:
        await get_channel_layer().group_send(group_name(campaign_id), message)
    except Exception as error:  # the write is already safe, and sockets catch up
        logger.warning("A live signal was not sent: %s", error)
