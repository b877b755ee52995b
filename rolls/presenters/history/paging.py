"""Pages that start from a roll's random id, so the last costs the same as the first."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, QueryDict

from campaign.models import Member
from rolls.models import Roll
from rolls.models.rolls import RollQuerySet
from rolls.presenters.log import Entry, entries, latest_entries

PAGE_SIZE = 30


@dataclass(frozen=True)
class HistoryPage:
    entries: list[Entry]  # newest first
    has_newer: bool
    has_older: bool


def newest_page(viewer: Member) -> HistoryPage:
    """Of all the rolls. An open History fetches it again at every roll."""
    fetched = latest_entries(viewer, PAGE_SIZE + 1)
    return HistoryPage(fetched[:PAGE_SIZE], has_newer=False, has_older=len(fetched) > PAGE_SIZE)


def page_of(viewer: Member, rolls: RollQuerySet, query: QueryDict) -> HistoryPage:
    """`query` may hold `before` or `after`, with a roll's id, or `oldest`."""
    if before := query.get("before"):
        shown, more = _first(viewer, rolls.older_than(*_place_of(viewer, before)))
        return HistoryPage(shown, has_newer=True, has_older=more)
    if after := query.get("after"):
        rolls = rolls.newer_than(*_place_of(viewer, after))
    if after or "oldest" in query:
        shown, more = _first(viewer, rolls.reverse())
        return HistoryPage(shown[::-1], has_newer=more, has_older=bool(after))
    shown, more = _first(viewer, rolls)
    return HistoryPage(shown, has_newer=False, has_older=more)


def _first(viewer: Member, rolls: RollQuerySet) -> tuple[list[Entry], bool]:
    fetched = entries(viewer, rolls, PAGE_SIZE + 1)
    return fetched[:PAGE_SIZE], len(fetched) > PAGE_SIZE


def _place_of(viewer: Member, cursor: str) -> tuple[datetime, UUID]:
    try:
        return Roll.objects.known_to(viewer).values_list("created_at", "id").get(id=cursor)
    except (Roll.DoesNotExist, ValidationError) as error:
        raise Http404 from error
