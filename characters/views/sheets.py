"""The pages that only read: the list of characters, a sheet and its ledger."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaign.models import Member
from campaign.web.access import member_view
from campaign.web.pages import typed_query, url_in
from characters.presenters.counters import counters_of
from characters.presenters.roster import roster_for
from characters.presenters.sheets import ledger_of, ledger_rows, sheet_page
from characters.services.advancement.approvals import waiting_count
from characters.services.advancement.budgets import ledger_totals
from characters.services.sheets import load_sheet
from characters.views.finding import readable

LINES_PER_PAGE = 100


@member_view
def character_list(request: HttpRequest, viewer: Member) -> HttpResponse:
    query = typed_query(request)
    groups, page = roster_for(viewer, query, request.GET.get("page"))
    context = {
        "groups": groups,
        "page": page,
        "query": query,
        "needs_one": not viewer.is_gm and not viewer.characters.active().exists(),
        "waiting": waiting_count(viewer.campaign) if viewer.is_gm else 0,
    }
    return render(request, "characters/list.html", context)


@member_view
def own_sheet(request: HttpRequest, viewer: Member) -> HttpResponse:
    """A player's Sheet tab: their character if they have just one, and otherwise the list."""
    own = viewer.characters.active()[:2]
    return redirect(own[0] if len(own) == 1 else url_in(viewer, "characters:list"))


@member_view
def sheet(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    loaded = load_sheet(readable(viewer, character_id))
    shown = sheet_page(viewer, loaded)
    rolls_here = shown.approvals and not shown.retired and not viewer.campaign.archived
    context = {
        "sheet": shown,
        "to_roll_from": loaded if rolls_here else None,
        "counters": counters_of(viewer, loaded.character),
    }
    return render(request, "characters/sheet.html", context)


@member_view
def ledger(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = readable(viewer, character_id)
    page = Paginator(ledger_of(character), LINES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "name": character.name,
        "back": character.get_absolute_url(),
        "page": page,
        "lines": ledger_rows(page),
        "sums": ledger_totals(character),
    }
    return render(request, "characters/ledger.html", context)
