"""The only code that connects to an address that a user gave."""

import asyncio
import re
from time import time
from typing import Any

import httpx
from django.utils.http import parse_http_date_safe

TIMEOUT_SECONDS = 10  # for the whole exchange, so that it ends long before its sender's claim
LONGEST_WAIT_SECONDS = 24 * 60 * 60

DISCORD_HOST = "discord.com"
PUSH_HOSTS = (
    "fcm.googleapis.com",  # Chrome, and most browsers that are built on it
    "jmt17.google.com",  # Chromium, and Chrome's test versions
    "updates.push.services.mozilla.com",  # Firefox
    "*.push.apple.com",  # Safari
    "*.notify.windows.com",  # Edge
)
# Stricter than any URL parser, so that no two parsers could disagree about the host.
PLAIN_URL = re.compile(r"https://([a-z0-9.-]+)/[!-~]*")


class Unreachable(Exception):
    """It says nothing more, because the errors of httpx can quote the URL, which is a secret."""


def is_push_service(url: str) -> bool:
    host = _host_of(url)
    return any(
        host.endswith(allowed[1:]) if allowed.startswith("*") else host == allowed
        for allowed in PUSH_HOSTS
    )


def is_allowed(url: str) -> bool:
    return _host_of(url) == DISCORD_HOST or is_push_service(url)


def post(url: str, **request: Any) -> httpx.Response:
    if not is_allowed(url):
        raise Unreachable
    try:
        return asyncio.run(_post(url, **request))
    except (httpx.HTTPError, TimeoutError):
        raise Unreachable from None


def retry_after(reply: httpx.Response, otherwise: float) -> float:
    """The seconds that the reply's Retry-After asks for, as a number or as a date."""
    asked = reply.headers.get("Retry-After", "")
    until = parse_http_date_safe(asked)
    return as_seconds(asked if until is None else max(until - time(), 0), otherwise)


def as_seconds(wait: Any, otherwise: float) -> float:
    """A wait that the other end asked for, if it is a sensible number."""
    try:
        seconds = float(wait)
    except (TypeError, ValueError):
        return otherwise
    return min(seconds, LONGEST_WAIT_SECONDS) if seconds >= 0 else otherwise


async def _post(url: str, **request: Any) -> httpx.Response:
    """A client's own timeout is for each read, and only a coroutine can be stopped as a whole."""
    # Trusting the environment would add proxies, and passwords from .netrc.
    client = httpx.AsyncClient(trust_env=False, timeout=None, follow_redirects=False)
    async with client, asyncio.timeout(TIMEOUT_SECONDS):
        return await client.post(url, **request)


def _host_of(url: str) -> str:
    match = PLAIN_URL.fullmatch(url)
    return match[1] if match else ""
