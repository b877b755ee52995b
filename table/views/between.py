from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.models import Member
from table.presenters.between import between_sessions


def between(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Served at the Table's own address, so an open page turns into the Table as play starts."""
    template = "table/between_gm.html" if viewer.is_gm else "table/between_player.html"
    if viewer.campaign.archived:
        template = "table/archived.html"
    return render(request, template, between_sessions(viewer))
