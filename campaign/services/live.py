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

from campaign.models import Event, Member

logger = logging.getLogger(__name__)
_server_loop: asyncio.AbstractEventLoop | None = None


class Refresh(StrEnum):
    PAGE = "page"
    LOG = "log"  # only the roll log changed, which is cheaper to fetch


def signal(events: Sequence[Event]) -> None:
    """Once the act is committed, each member in any of its audiences is signalled once."""
    heard: dict[UUID, dict[str, str]] = defaultdict(dict)
    # A page holds its log, so `page` comes last and replaces `log` for whoever would hear both.
    for event in sorted(events, key=lambda event: event.kind != Event.Kind.ROLLED):
        refresh = Refresh.LOG if event.kind == Event.Kind.ROLLED else Refresh.PAGE
        listeners = ["gm", "player"] if event.public else ["gm", *event.players.split()]
        heard[event.campaign_id].update(dict.fromkeys(listeners, refresh.value))
    for campaign_id, refreshes in heard.items():
        ids = [event.id for event in events if event.campaign_id == campaign_id]
        _send(campaign_id, {"type": "changed", "refreshes": refreshes, "events": ids})


def refresh_for(member: Member, refreshes: dict[str, str]) -> str | None:
    """What one member hears of a signal, if anything."""
    heard = {refreshes.get(member.role), refreshes.get(member.id.hex)}
    return next((refresh.value for refresh in Refresh if refresh in heard), None)


def latest_event(campaign_id: UUID) -> int:
    ids = Event.objects.filter(campaign=campaign_id).order_by("-id").values_list("id", flat=True)
    return ids.first() or 0


def events_after(event_id: int, member: Member) -> set[int]:
    """Those for which the member's pages should have been signalled."""
    later = Event.objects.known_to(member).filter(id__gt=event_id)
    return set(later.values_list("id", flat=True))


def disconnect(member: Member) -> None:
    """Closes a member's sockets. Their pages reconnect, with whatever rights are left."""
    _send(member.campaign_id, {"type": "cut.off", "member": str(member.id)})


def signal_member(member: Member) -> None:
    """For a change that is no event, since only their own pages show it: what they have read."""
    _send(member.campaign_id, {"type": "changed", "refreshes": {member.id.hex: Refresh.PAGE.value}})


async def signal_gms(campaign_id: UUID) -> None:
    """For a change that is stored nowhere, and so has no event: who is online."""
    await _publish(campaign_id, {"type": "changed", "refreshes": {"gm": Refresh.PAGE.value}})


def group_name(campaign_id: UUID) -> str:
    return f"campaign.{campaign_id}"


def deliver_on(loop: asyncio.AbstractEventLoop | None) -> None:
    """Views run in threads, but the channel layer belongs to the server's event loop."""
    global _server_loop
    _server_loop = loop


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
