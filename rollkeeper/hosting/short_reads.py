"""Serves a GET with a short reply in one visit to a thread.

a2wsgi returns to the event loop for each piece of a reply, and waits there each time.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ


class ShortReads:
    def __init__(self, site: Any, threads: int) -> None:
        self.site, self.threads = site, ThreadPoolExecutor(threads, "reads")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        environ = build_environ(scope, BytesIO())  # type: ignore[arg-type]
        loop, run = asyncio.get_running_loop(), copy_context().run
        start, body = await loop.run_in_executor(self.threads, run, self._reply, environ)
        await send({"type": "http.response.start", **start})
        await send({"type": "http.response.body", "body": body})

    def _reply(self, environ: Any) -> tuple[dict[str, Any], bytes]:
        start: dict[str, Any] = {}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status.split()[0])
            # Django begins each cookie with a space, which the server would refuse.
            start["headers"] = [(name.encode(), v.strip().encode("latin1")) for name, v in headers]

        with closing(self.site(environ, start_response)) as chunks:
            return start, b"".join(chunks)
