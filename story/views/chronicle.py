"""The whole campaign's chronicle."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.models import GameSession, Member
from campaign.web.access import member_view
from story.presenters.chronicle import MOST_LINES, chapters_of
from story.web import named_in_query

SESSIONS_PER_PAGE = 3


@member_view
@require_safe
def chronicle(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Opens at the latest sessions. `?whole` has them all, and `?gamesession=` all of one."""
    sessions = viewer.campaign.sessions.reverse()
    context: dict[str, Any]
    if session := named_in_query(request, viewer, GameSession):
        context = {"chapters": chapters_of(viewer, [session])}
    elif "whole" in request.GET:
        context = {"chapters": chapters_of(viewer, list(sessions)), "is_whole": True}
    else:
        pages = Paginator(sessions, SESSIONS_PER_PAGE, orphans=1)
        page = pages.get_page(request.GET.get("page", pages.num_pages))
        context = {"chapters": chapters_of(viewer, list(page), most_lines=MOST_LINES), "page": page}
    return render(request, "story/chronicle.html", context)
