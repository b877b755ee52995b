"""The WebSocket that tells one member's page that something changed.

The page then fetches what it may see. It sends `hidden` and `visible` as it leaves the screen and
returns, and `ping` to learn that the line is alive.

This is a plain ASGI application over the channel layer. A Channels consumer would visit a thread
to tidy database connections before every signal on every socket, and none of them needs one.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from channels.auth import get_user
from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.contrib.sessions.backends.base import SessionBase
from django.http import QueryDict

from campaign.models import Member
from campaign.services import live, presence

logger = logging.getLogger(__name__)

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


# Sockets are routed apart from pages, so Django cannot reverse this.
ROUTE = "c/<uuid:campaign_id>/live/"
CATCH_UP_SECONDS = 60
LAYER_SECONDS = 2  # how long Redis may take to answer


def socket_path(campaign_id: UUID) -> str:
    return "/" + ROUTE.replace("<uuid:campaign_id>", str(campaign_id))


async def live_socket(scope: Message, receive: Receive, send: Send) -> None:
    campaign_id = scope["url_route"]["kwargs"]["campaign_id"]
    group = live.group_name(campaign_id)
    await receive()  # the request to connect
    # Listening starts before the seat is read, so that a removal cannot fall between the two.
    if not (channel := await _listen_to(group)):
        await send({"type": "websocket.close"})  # the page polls instead, and tries again
        return
    try:
        user = scope["user"]
        seats = live.with_versions(Member.objects.filter(campaign=campaign_id, user=user.pk))
        if user.is_authenticated and (seat := await database_sync_to_async(seats.first)()):
            await send({"type": "websocket.accept"})
            if await _has_missed_something(seat, QueryDict(scope["query_string"])):
                await send({"type": "websocket.send", "text": live.Refresh.PAGE.value})
            await OpenPage(seat, scope["session"], channel, receive, send).serve()
        else:
            await send({"type": "websocket.close"})
    except OSError:
        pass  # the page closed just as something was sent to it
    finally:
        await _stop_listening(group, channel)


async def _has_missed_something(seat: Member, drawn: QueryDict) -> bool:
    """Whether a page went out of date between being drawn and opening its socket."""
    if (version := drawn.get("version")) and version != live.version_of(seat):
        return True
    # Reading news in another tab is no event, so the version does not show it.
    unread = drawn.get("unread", "0")
    return unread != "0" and unread != str(await database_sync_to_async(seat.unread.count)())


async def _listen_to(group: str) -> str | None:
    """Returns a new channel in the group, or None if Redis is out of reach."""
    layer, channel = get_channel_layer(), None
    try:
        async with asyncio.timeout(LAYER_SECONDS):
            channel = await layer.new_channel()
            await layer.group_add(group, channel)
    except Exception as error:
        logger.warning("A live page cannot listen for signals: %r", error)
        if channel:
            await _stop_listening(group, channel)
        return None
    return channel


async def _stop_listening(group: str, channel: str) -> None:
    with suppress(Exception):  # a Redis that is down has forgotten the channel anyway
        async with asyncio.timeout(LAYER_SECONDS):
            await get_channel_layer().group_discard(group, channel)


class OpenPage:
    def __init__(
        self, seat: Member, session: SessionBase, channel: str, receive: Receive, send: Send
    ) -> None:
        self.seat, self.session, self.channel = seat, session, channel
        self.receive, self.send = receive, send
        self.visible = True
        self.signalled: set[int] = set()  # events' ids

    async def serve(self) -> None:
        """Returns when the page closes, or its member is cut off."""
        next_signal = partial(get_channel_layer().receive, self.channel)
        jobs = (
            self._handle_all(self.receive),
            self._handle_all(next_signal),
            self._stay_present(),
            self._catch_up(),
        )
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*ended)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.to_thread(presence.look_away, self.seat, self.channel)
            self._announce_if_gone_for_good()

    async def _handle_all(self, next_message: Receive) -> None:
        while True:
            match await next_message():
                case {"type": "websocket.receive", "text": "hidden" | "visible" as state}:
                    self.visible = state == "visible"
                    await self._renew_presence()
                case {"type": "websocket.receive"}:
                    await self.send({"type": "websocket.send", "text": "pong"})
                case {"type": "websocket.disconnect"}:
                    return
                case {"type": "changed", "changes": changes}:
                    self.signalled.update(event_id for event_id, *_ in changes)
                    if words := live.words_for(self.seat, changes):
                        await self.send({"type": "websocket.send", "text": words})
                case {"type": "cut.off", "member": member} if member == str(self.seat.id):
                    await self.send({"type": "websocket.close"})
                    return

    async def _catch_up(self) -> None:
        """A signal between workers can be lost, and a command in another process sends none."""
        covered = live.latest_event(self.seat)
        while True:
            await asyncio.sleep(CATCH_UP_SECONDS)
            if not await self._is_signed_in():
                await self.send({"type": "websocket.close"})
                return
            signalled, self.signalled = self.signalled, set()
            stored = await database_sync_to_async(live.events_after)(covered, self.seat)
            if stored - signalled - self.signalled:
                await self.send({"type": "websocket.send", "text": live.Refresh.PAGE.value})
            covered = max(stored, default=covered)

    async def _is_signed_in(self) -> bool:
        stored = self.session.__class__(self.session.session_key)
        return (await get_user({"session": stored})).is_authenticated

    async def _stay_present(self) -> None:
        while True:
            await self._renew_presence()
            await asyncio.sleep(presence.RENEW_SECONDS)

    async def _renew_presence(self) -> None:
        renew, seat = presence.renew, self.seat
        arrived = await asyncio.to_thread(renew, seat, self.channel, visible=self.visible)
        if arrived and not seat.is_gm:
            await live.signal_gms(seat.campaign_id)

    def _announce_if_gone_for_good(self) -> None:
        """Most sockets close because their member opened another page, so this waits and sees."""

        async def check() -> None:
            if not await asyncio.to_thread(presence.online, [self.seat.id]):
                await live.signal_gms(self.seat.campaign_id)

        if not self.seat.is_gm:
            loop = asyncio.get_running_loop()
            loop.call_later(presence.MARK_SECONDS + 1, lambda: loop.create_task(check()))
