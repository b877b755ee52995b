"""HTTP runs as WSGI in fixed pools of threads, which keep their database connections."""

import asyncio
import gc
import sys
from typing import Any

from rollkeeper import wsgi  # sets Django up, as the imports below need

# isort: split
from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.conf import settings
from django.urls import get_resolver, path, re_path

from campaign.services import live
from campaign.web.sockets import ROUTE, live_socket
from rollkeeper.hosting.gateway import own_pages_only, refuse_socket, within_socket_limit
from rollkeeper.hosting.lanes import Lanes
from rollkeeper.hosting.process import give_back_memory, stop_with_parent

routes = [path(ROUTE, live_socket), re_path("", refuse_socket)]  # type: ignore[arg-type]
sockets = own_pages_only(AuthMiddlewareStack(within_socket_limit(URLRouter(routes))))
pages = Lanes(wsgi.application)

stop_with_parent()

# A thread waits this long for the interpreter after each query, if a long job is running.
sys.setswitchinterval(0.001)

# Loaded now, so that the first page is quick and the collector never has to search the code.
get_resolver().reverse_dict  # noqa: B018
gc.freeze()
give_back_memory()


async def application(scope: Any, receive: Any, send: Any) -> None:
    live.deliver_on(asyncio.get_running_loop())
    if scope["type"] == "websocket":
        await sockets(scope, receive, send)
        return
    if settings.SECURE_SSL_REDIRECT:
        # Unless the proxy says otherwise. One that says nothing would have nobody let in.
        scope["scheme"] = "https"
    await pages(scope, receive, send)
