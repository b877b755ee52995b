"""HTTP runs as WSGI in a fixed pool of threads, which keep their database connections."""

import asyncio
import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rollkeeper.settings")
pages = WSGIMiddleware(get_wsgi_application(), workers=8)  # type: ignore[arg-type]

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import AllowedHostsOriginValidator  # noqa: E402
from django.urls import path  # noqa: E402

from campaign import live  # noqa: E402
from campaign.sockets import LiveSocket  # noqa: E402

sockets = URLRouter([path("c/<uuid:campaign_id>/live/", LiveSocket.as_asgi())])
router = ProtocolTypeRouter(
    {"http": pages, "websocket": AllowedHostsOriginValidator(AuthMiddlewareStack(sockets))}
)


async def application(scope: Any, receive: Any, send: Any) -> None:
    live.deliver_on(asyncio.get_running_loop())
    await router(scope, receive, send)
