from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.models import Member
from campaign.web.access import member_view
from table.presenters.between import between_sessions, is_between_sessions
from table.presenters.feed import feed_for
from table.presenters.gm import gm_table
from table.presenters.player import player_table, strip_of


@member_view
def table(request: HttpRequest, viewer: Member) -> HttpResponse:
    session = viewer.campaign.open_session()
    is_playing = session or "play" in request.GET
    if viewer.campaign.archived or (not is_playing and is_between_sessions(viewer.campaign)):
        return _between(request, viewer)
    shared = {"session": session}
    if viewer.is_gm:
        return render(request, "table/gm/page.html", shared | gm_table(viewer))
    own = player_table(viewer, request.GET.get("character", ""))
    return render(request, "table/player.html", shared | own)


@member_view
@require_safe
def log(request: HttpRequest, viewer: Member) -> HttpResponse:
    """All of the Table that a new roll changes."""
    if viewer.is_gm:
        return render(request, "table/gm/log.html", {"feed": feed_for(viewer)})
    return render(request, "table/player_log.html", strip_of(viewer))


def _between(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Served at the Table's own address, so an open page turns into the Table as play starts."""
    template = "table/between_gm.html" if viewer.is_gm else "table/between_player.html"
    if viewer.campaign.archived:
        template = "table/archived.html"
    return render(request, template, between_sessions(viewer))
