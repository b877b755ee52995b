"""Each request runs in one of a few pools of threads, so that slow work never holds up play."""

import asyncio
import re
from collections.abc import Hashable
from functools import lru_cache
from io import BytesIO
from typing import Any
from weakref import WeakValueDictionary

from a2wsgi import WSGIMiddleware
from channels.auth import AuthMiddlewareStack
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.urls import Resolver404, resolve

from campaign.web.preview import PREFIXED
from rollkeeper.errors import NO_ROOM, TOO_LARGE, UNFINISHED, problem
from rollkeeper.hosting.process import give_back_memory
from rollkeeper.hosting.spooling import (
    NoRoom,
    TooLarge,
    Unfinished,
    handing_over_files,
    header,
    spooled_reply,
    unless_stalled,
    whole_body,
)
from transfer.limits import ARCHIVE_BYTES, FOLDER_BYTES

PLAY_THREADS = 8
# An act has a whole table fetch one of these at once. They wait for no lock, and finish sooner in
# turn than in many threads that pass the interpreter back and forth. Nor do they hold up a roll.
REFRESH_THREADS = {"table:log": 1, "table:table": 2}
# Two, so that one account or address, which gets one at a time, leaves a thread for the rest.
SLOW_THREADS = 2
TRANSFERS_PER_ACCOUNT = 4

# A POST to one of these hashes a password, which is slow by design.
PASSWORD_ROUTES = {"login", "password_change", "password_reset", "set_up", "campaign:join"}
ZIP_BYTES = {"transfer:import_archive": ARCHIVE_BYTES, "transfer:import_folder": FOLDER_BYTES}
JOB_POST = re.compile(r"transfer:import_\w+|campaign:delete|download_backup")
JOB = re.compile(r"\w+:export_\w+")


class Turns:
    """Lets in a few at a time for each key, in the order in which they came."""

    def __init__(self, at_once: int) -> None:
        self.at_once = at_once
        self.queues: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, key: Hashable) -> asyncio.Semaphore:
        return self.queues.setdefault(key, asyncio.Semaphore(self.at_once))


class Lanes:
    """An ASGI application that serves a WSGI one. Whoever must wait does so without a thread."""

    def __init__(self, site: Any) -> None:
        # With no bound on the queue, a thread hands over its reply and is free at once.
        self.play_threads = WSGIMiddleware(site, PLAY_THREADS, send_queue_size=0)
        self.password_threads = WSGIMiddleware(site, SLOW_THREADS, send_queue_size=0)
        # A job's reply can be long, so its thread keeps pace with the file that takes it.
        self.job_threads = WSGIMiddleware(handing_over_files(site), SLOW_THREADS)
        self.refreshes = {
            route: WSGIMiddleware(site, n, send_queue_size=0)
            for route, n in REFRESH_THREADS.items()
        }
        self.password_turns, self.job_turns = Turns(1), Turns(1)
        self.transfers = Turns(TRANSFERS_PER_ACCOUNT)
        self.job_with_user = AuthMiddlewareStack(self.job)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        lane = self.lane_for(scope)
        try:
            await lane(scope, receive, unless_stalled(send))
        except TooLarge:
            await _refuse(scope, send, 413, *TOO_LARGE)
        except NoRoom:
            await _refuse(scope, send, 507, *NO_ROOM)
        except Unfinished:
            await _refuse(scope, send, 408, *UNFINISHED)
        except TimeoutError:
            return  # the server closes a connection whose reply was left unfinished

    def lane_for(self, scope: Any) -> Any:
        route, is_post = _route_name(scope["path"]), scope["method"] == "POST"
        if is_post and route in PASSWORD_ROUTES:
            return self.password
        if JOB.fullmatch(route) or (is_post and (JOB_POST.fullmatch(route) or _has_files(scope))):
            return self.job_with_user
        return self.refreshes.get(route, self.play) if scope["method"] == "GET" else self.play

    async def play(self, scope: Any, receive: Any, send: Any) -> None:
        async with whole_body(scope, receive, settings.DATA_UPLOAD_MAX_MEMORY_SIZE) as body:
            await self.play_threads(scope, body, send)

    async def password(self, scope: Any, receive: Any, send: Any) -> None:
        address = scope["client"] and scope["client"][0]
        async with (
            whole_body(scope, receive, settings.DATA_UPLOAD_MAX_MEMORY_SIZE) as body,
            self.password_turns.of(address),
        ):
            await self.password_threads(scope, body, send)

    async def job(self, scope: Any, receive: Any, send: Any) -> None:
        """Exports, imports, pictures and deletions."""
        account = scope["user"].pk
        if account is None:  # they have nothing to upload, and are only sent to sign in
            await self.play(scope, receive, send)
            return
        limit = settings.LARGEST_UPLOAD + ZIP_BYTES.get(_route_name(scope["path"]), 0)
        async with (
            self.transfers.of(account),
            whole_body(scope, receive, limit) as body,
            spooled_reply(scope, send) as reply,
            self.job_turns.of(account),
        ):
            await self.job_threads(scope, body, reply)
        await asyncio.to_thread(give_back_memory)


def _has_files(scope: Any) -> bool:
    return header(scope, b"content-type").startswith(b"multipart/")


@lru_cache(maxsize=1024)
def _route_name(path: str) -> str:
    previewed = PREFIXED.fullmatch(path)
    try:
        return resolve(previewed["path"] if previewed else path).view_name
    except Resolver404:
        return ""


async def _refuse(scope: Any, send: Any, status: int, title: str, explanation: str) -> None:
    page = problem(ASGIRequest(scope, BytesIO()), status, title, explanation)
    headers = [(b"content-type", page["Content-Type"].encode())]
    if status == 408:
        headers.append((b"connection", b"close"))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": page.content})
