from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from campaign.models import Member
from campaign.web.access import member_view
from campaign.web.downloads import csv_download
from campaign.web.pages import cleaned
from rolls.forms.history import RollFilter, ScopeForm
from rolls.presenters.blocks import blocks_of
from rolls.presenters.history import charts
from rolls.presenters.history.export import history_rows
from rolls.presenters.history.paging import newest_page, page_of
from rolls.presenters.history.statistics import Statistics


@member_view
@require_safe
def history(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = RollFilter(viewer, request.GET, folded="filters" not in request.GET)
    page = page_of(viewer, form.rolls(), request.GET) if request.GET else newest_page(viewer)
    context = {"form": form, "page": page, "blocks": blocks_of(viewer, page.entries)}
    return render(request, "history/history.html", context)


@member_view
@require_safe
def export(request: HttpRequest, viewer: Member) -> StreamingHttpResponse:
    form = RollFilter(viewer, request.GET, folded=True)
    cleaned(form)
    rows = history_rows(viewer, form.rolls(all_at_once=True), timezone.get_current_timezone())
    return csv_download(f"{viewer.campaign.name} history.csv", rows)


@member_view
@require_safe
def statistics(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = ScopeForm(viewer, request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        sums, names = Statistics.of(viewer, **form.chosen), form.labels["character"]
        context["report"] = charts.report(viewer.campaign.game, sums, names)
    return render(request, "history/statistics.html", context)
