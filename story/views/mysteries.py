from typing import cast
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import (
    bind,
    cleaned,
    form_page,
    refresh_or_redirect,
    refusals_on,
    typed_query,
    url_in,
)
from story.forms.scenes import MysteryForm, WayForm
from story.models import Evidence, Mystery
from story.presenters.finder import find_tick_boxes, find_to_add
from story.presenters.mysteries import holder_rows, mystery_row, mystery_rows, way_rows
from story.services import mysteries
from story.services.contents import EVIDENCE_KINDS
from story.services.mystery_odds import progress_of
from story.services.revelations import revelation_of
from story.web import FORM

MYSTERIES_PER_PAGE = 10
USUALLY_NEEDED = 2


@gm_view
def mystery_list(request: HttpRequest, viewer: Member) -> HttpResponse:
    listed = Mystery.objects.filter(campaign=viewer.campaign).order_by("closed", "-created_at")
    page = Paginator(listed, MYSTERIES_PER_PAGE).get_page(request.GET.get("page"))
    context = {"title": "Mysteries", "page": page, "mysteries": mystery_rows(viewer.campaign, page)}
    return render(request, "story/mysteries.html", context)


@gm_view
def mystery(request: HttpRequest, viewer: Member, mystery_id: UUID) -> HttpResponse:
    mystery, query = find(viewer, Mystery, mystery_id), typed_query(request)
    (progress,) = progress_of(viewer.campaign, [mystery])
    context = {
        "title": mystery.conclusion,
        "mystery": mystery_row(progress),
        "ways": way_rows(progress),
        "holders": holder_rows(progress),
        "query": query,
        "found": find_to_add(viewer.campaign, query, EVIDENCE_KINDS, Q(ways__mystery=mystery))
        + find_tick_boxes(mystery, query),
    }
    return render(request, "story/mystery.html", context)


@gm_view
def edit(request: HttpRequest, viewer: Member, mystery_id: UUID | None = None) -> HttpResponse:
    stored = find(viewer, Mystery, mystery_id) if mystery_id else None
    form = bind(request, MysteryForm, mystery=stored or Mystery(needed=USUALLY_NEEDED))
    if form.is_valid():
        with refusals_on(form):
            if stored is None:
                return redirect(mysteries.create_mystery(viewer, **form.values))
            form.refuse_if_stale()
            mysteries.edit_mystery(viewer, stored, **form.values)
            return redirect(stored)
    back = stored.get_absolute_url() if stored else url_in(viewer, "story:mysteries")
    return form_page(
        request, form, FORM, title="Edit mystery" if stored else "New mystery", back=back
    )


@gm_view
@require_POST
def add_way(request: HttpRequest, viewer: Member, mystery_id: UUID) -> HttpResponse:
    mystery = find(viewer, Mystery, mystery_id)
    mysteries.add_way(viewer, mystery, _evidence(request, viewer))
    return refresh_or_redirect(request, mystery.get_absolute_url())


@gm_view
@require_POST
def remove_way(request: HttpRequest, viewer: Member, mystery_id: UUID) -> HttpResponse:
    mystery = find(viewer, Mystery, mystery_id)
    mysteries.remove_way(viewer, mystery, _evidence(request, viewer))
    return refresh_or_redirect(request, mystery.get_absolute_url())


@gm_view
@require_POST
def close(request: HttpRequest, viewer: Member, mystery_id: UUID) -> HttpResponse:
    mystery = find(viewer, Mystery, mystery_id)
    closed, solved = "reopen" not in request.POST, "solved" in request.POST
    mysteries.close_mystery(viewer, mystery, closed=closed, solved=solved)
    return refresh_or_redirect(request, mystery.get_absolute_url())


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, mystery_id: UUID) -> HttpResponse:
    mysteries.delete_mystery(viewer, find(viewer, Mystery, mystery_id))
    return redirect(url_in(viewer, "story:mysteries"))


def _evidence(request: HttpRequest, viewer: Member) -> Evidence:
    form = WayForm(request.POST, campaign=viewer.campaign)
    if words := cleaned(form)["tick_box"]:
        return revelation_of(viewer, words)
    return cast(Evidence, form.content)
