"""The WebSocket that tells one member's page that something changed.

The page then fetches what it may see. It sends `hidden` and `visible` as it leaves the screen and
returns, and `ping` to learn that the line is alive.

This is a plain ASGI application over the channel layer. A Channels consumer would visit a thread
to tidy database connections before every signal on every socket, and none of them needs one.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from campaign.models import Member
from campaign.services import live, presence

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


# Sockets are routed apart from pages, so Django cannot reverse this.
ROUTE = "c/<uuid:campaign_id>/live/"
CATCH_UP_SECONDS = 60


def socket_path(campaign_id: UUID) -> str:
    return "/" + ROUTE.replace("<uuid:campaign_id>", str(campaign_id))


async def live_socket(scope: Message, receive: Receive, send: Send) -> None:
    campaign_id = scope["url_route"]["kwargs"]["campaign_id"]
    layer, group = get_channel_layer(), live.group_name(campaign_id)
    await receive()  # the request to connect
    channel = await layer.new_channel()
    # Listening starts before the seat is read, so that a removal cannot fall between the two.
    await layer.group_add(group, channel)
    try:
        user = scope["user"]
        seats = Member.objects.filter(campaign=campaign_id, user=user.pk)
        if user.is_authenticated and (seat := await database_sync_to_async(seats.first)()):
            # A page fetches itself as its socket opens, which covers everything so far.
            covered = await database_sync_to_async(live.latest_event)(campaign_id)
            await send({"type": "websocket.accept"})
            await OpenPage(seat, channel, receive, send).serve(covered)
        else:
            await send({"type": "websocket.close"})
    except OSError:
        pass  # the page closed just as something was sent to it
    finally:
        await layer.group_discard(group, channel)


class OpenPage:
    def __init__(self, seat: Member, channel: str, receive: Receive, send: Send) -> None:
        self.seat, self.channel, self.receive, self.send = seat, channel, receive, send
        self.visible = True
        self.signalled: set[int] = set()  # events' ids

    async def serve(self, covered: int) -> None:
        """Returns when the page closes, or its member is cut off."""
        next_signal = partial(get_channel_layer().receive, self.channel)
        jobs = (
            self._handle_all(self.receive),
            self._handle_all(next_signal),
            self._stay_present(),
            self._catch_up(covered),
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
                case {"type": "changed", "refreshes": refreshes} as signal:
                    self.signalled.update(signal.get("events", ()))
                    if refresh := live.refresh_for(self.seat, refreshes):
                        await self.send({"type": "websocket.send", "text": refresh})
                case {"type": "cut.off", "member": member} if member == str(self.seat.id):
                    await self.send({"type": "websocket.close"})
                    return

    async def _catch_up(self, covered: int) -> None:
        """A signal between workers can be lost, and a command in another process sends none."""
        while True:
            await asyncio.sleep(CATCH_UP_SECONDS)
            signalled, self.signalled = self.signalled, set()
            stored = await database_sync_to_async(live.events_after)(covered, self.seat)
            if stored - signalled - self.signalled:
                await self.send({"type": "websocket.send", "text": live.Refresh.PAGE.value})
            covered = max(stored, default=covered)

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
