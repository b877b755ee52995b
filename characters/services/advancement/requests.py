"""A request is opened and closed only here, so that whoever it concerns always hears of it."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from campaign.models import GMS, Campaign, Event, Member
from campaign.services.writing import publish
from characters.models import Character, Request, Skill
from characters.services.advancement.plans import Change, Step, describe, retired_against, step_for
from characters.services.sheets import Sheet, load_sheets
from rulebook.refusal import Refusal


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


def step_asked(request: Request, skill: Skill, sheet: Sheet) -> Step:
    topics = tuple(topic.choice for topic in request.topics.all()) if request.sets_topics else None
    step = step_for(
        sheet, Change(skill, request.subject_name, request.typed_level, request.points, topics)
    )
    if retirement := retired_against(step):
        raise Refusal(retirement)
    return step


def restate_requests(campaign: Campaign, requests: QuerySet[Request]) -> None:
    """A request is for points, so the level that it names moves with prices and attributes."""
    waiting = list(
        requests.filter(status=Request.Status.WAITING)
        .exclude(skill=None)
        .select_related("character__character_class", "skill", "subject")
        .prefetch_related("topics__subfield", "topics__subject", "topics__second_subject")
    )
    if not waiting:
        return
    sheets = {s.character.id: s for s in load_sheets(campaign, (r.character for r in waiting))}
    for request in waiting:
        sheet = sheets[request.character_id]
        assert request.skill is not None
        with suppress(Refusal):  # one that can no longer be approved keeps its words
            request.summary = describe(sheet, step_asked(request, request.skill, sheet))
    Request.objects.bulk_update(waiting, ["summary"])


def _publish_change(author: Member, request: Request) -> None:
    # Others who read the sheet see nothing of a request but the points held for it.
    character = request.character
    publish(author, character.readers if request.reserved else character.controllers)
