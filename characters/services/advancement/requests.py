"""A request is opened and closed only here, so that whoever it concerns always hears of it."""

from collections.abc import Iterable
from typing import Any

from django.utils import timezone

from campaign.models import GMS, Event, Member
from campaign.services.writing import publish
from characters.models import Character, Request


def open_request(
    author: Member, character: Character, kind: str, summary: str, **fields: Any
) -> Request:
    return character.requests.create(
        campaign=character.campaign, author=author, kind=kind, summary=summary, **fields
    )


def announce(request: Request) -> None:
    publish(request.author, GMS, Event.Kind.REQUESTED, request)
    _publish_change(request.author, request)


def close_request(request: Request, status: str, by: Member | None, reason: str = "") -> None:
    """`by` is None for a request that was approved automatically."""
    request.status, request.reason = status, reason
    request.decided_by, request.decided_at = by, timezone.now()
    request.save(update_fields=["status", "reason", "decided_by", "decided_at"])
    _publish_change(by or request.author, request)
    if by and (reason or status != Request.Status.WITHDRAWN):
        publish(by, request.character.controllers, Event.Kind.ANSWERED, request)


def lapse(author: Member, requests: Iterable[Request], reason: str) -> None:
    """Closes requests that another act has overtaken. The sheet lists them with the reason."""
    for request in requests:
        close_request(request, Request.Status.WITHDRAWN, author, reason)


def _publish_change(author: Member, request: Request) -> None:
    # Others who read the sheet see nothing of a request but the points held for it.
    character = request.character
    publish(author, character.readers if request.reserved else character.controllers)
