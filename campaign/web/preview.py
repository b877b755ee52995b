"""“View as”: a GM looks at the campaign through one player's eyes, in one tab.

The player is named by a prefix of the URL, `/as/<member id>/c/...`. The middleware takes it off
before the URL is resolved, and has Django put it back on every URL that it reverses. So each
link, form and refresh of that tab stays in the preview, and no view or template knows of it.
"""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import get_script_prefix, is_valid_path, set_script_prefix

from campaign.models import Member
from campaign.web.middleware import Middleware

PREFIXED = re.compile(r"/as/(?P<player>[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?P<path>/.*)")


class PreviewMiddleware(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        match = PREFIXED.fullmatch(request.path_info)
        if not match or not (route := is_valid_path(match["path"])):
            return self.get_response(request)
        if "campaign_id" not in route.kwargs:  # such as signing out, which is the GM's own affair
            request.path = match["path"]
            return redirect(request.get_full_path(), preserve_request=True)
        request.path_info = match["path"]
        request.previewed_id = match["player"]  # type: ignore[attr-defined]
        with _reversing_under(f"/as/{match['player']}/"):
            return self.get_response(request)


def table_url(seat: Member, *, seen_as: Member | None) -> str:
    """The Table as a player sees it or, with None, as the GM does."""
    with previewing(seen_as.id if seen_as else None):
        return seat.campaign.get_absolute_url()


def previewing(player_id: UUID | None) -> AbstractContextManager[None]:
    """Inside it, URLs lead to pages as that player sees them or, with None, as the GM does."""
    return _reversing_under(f"/as/{player_id}/" if player_id else "/")


@contextmanager
def _reversing_under(prefix: str) -> Iterator[None]:
    before = get_script_prefix()
    set_script_prefix(prefix)
    try:
        yield
    finally:
        set_script_prefix(before)
