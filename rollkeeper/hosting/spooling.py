"""Slow clients wait on the event loop, so that no thread ever waits for the network.

A request's body is collected before a thread sees it, and a long reply is put in a file as fast
as its thread makes it. A transfer that stops moving is given up.
"""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from io import SEEK_END, BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings

from campaign.services.disk import has_room

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

IN_MEMORY = 1024 * 1024
CHUNK = 256 * 1024
REPLY_FILE = "rollkeeper.reply_file"


class TooLarge(Exception):
    pass


class NoRoom(Exception):
    """The disk cannot take the request's body."""


class Unfinished(Exception):
    """The request's body stopped coming."""


@asynccontextmanager
async def whole_body(scope: Any, receive: Receive, limit: int) -> AsyncIterator[Receive]:
    """Yields a `receive` that never waits. So half a form is never acted on, either."""
    announced = int(header(scope, b"content-length") or 0)
    _check_size(announced, limit)
    with SpooledTemporaryFile(IN_MEMORY) as body:
        more = True
        while more:
            try:
                async with asyncio.timeout(settings.STALLED_AFTER_SECONDS):
                    message = await receive()
            except TimeoutError as stalled:
                raise Unfinished from stalled
            if message["type"] == "http.disconnect":
                raise Unfinished
            body.write(message.get("body", b""))
            if body.tell() > announced:
                _check_size(body.tell(), limit)
            more = message.get("more_body", False)
        length = body.tell()
        body.seek(0)
        if length != announced:  # it came in chunks, and WSGI reads only a stated length
            others = [pair for pair in scope["headers"] if pair[0] != b"content-length"]
            scope["headers"] = [*others, (b"content-length", b"%d" % length)]

        async def replay() -> Any:
            chunk = body.read(CHUNK)
            return {"type": "http.request", "body": chunk, "more_body": body.tell() < length}

        yield replay


def header(scope: Any, name: bytes) -> bytes:
    return next((value for key, value in scope["headers"] if key == name), b"")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge
    if size > IN_MEMORY and not has_room(2 * size):  # Django makes its own copy of a file
        raise NoRoom


def unless_stalled(send: Send) -> Send:
    """Raises `TimeoutError` if the client stops reading."""

    async def timed(message: Any) -> None:
        async with asyncio.timeout(settings.STALLED_AFTER_SECONDS):
            await send(message)

    return timed


def handing_over_files(site: Any) -> Any:
    """Wraps a WSGI application, so that a reply which is a file already is not copied again."""

    def application(environ: dict[str, Any], start_response: Any) -> Any:
        def hand_over(file: IO[bytes], block_size: int) -> list[bytes]:
            with closing(file):  # which also ends the request, as far as Django is concerned
                if isinstance(file, BytesIO):
                    return [file.read()]
                environ["asgi.scope"][REPLY_FILE] = os.fdopen(os.dup(file.fileno()), "rb")
                return []

        return site(environ | {"wsgi.file_wrapper": hand_over}, start_response)

    return application


@asynccontextmanager
async def spooled_reply(scope: Any, send: Send) -> AsyncIterator[Send]:
    """Yields a `send` that never waits. The block ends once the client has the whole reply."""
    pending: asyncio.Queue[tuple[Any, int, int] | None] = asyncio.Queue()
    with SpooledTemporaryFile(IN_MEMORY) as reply:

        async def store(message: Any) -> None:
            start, body = reply.seek(0, SEEK_END), message.pop("body", b"")
            pending.put_nowait((message, start, reply.write(body)))

        async def forward() -> None:
            while item := await pending.get():
                message, start, length = item
                if message["type"] == "http.response.body" and REPLY_FILE in scope:
                    await _send_file(scope[REPLY_FILE], send)
                reply.seek(start)
                await send({**message, "body": reply.read(length)})

        forwarding = asyncio.create_task(forward())
        try:
            yield store
            pending.put_nowait(None)
            await forwarding
        finally:
            forwarding.cancel()
            if REPLY_FILE in scope:
                scope[REPLY_FILE].close()


async def _send_file(file: IO[bytes], send: Send) -> None:
    while chunk := await asyncio.to_thread(file.read, CHUNK):
        await send({"type": "http.response.body", "body": chunk, "more_body": True})
