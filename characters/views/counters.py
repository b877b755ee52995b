"""Counters and clocks: their buttons on the Table, and the page on which they are looked after."""

from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaign.models import Member
from campaign.web.access import find, member_view
from campaign.web.pages import bind, cleaned, form_page, refresh_or_redirect, refusals_on, url_in
from characters.forms.counters import ChangeForm, EditCounterForm, NewCounterForm
from characters.models import Character, Counter
from characters.presenters.counters import readings, rows_of
from characters.services import counters
from characters.views.finding import controlled

PER_PAGE = 60


@member_view
@require_safe
def counter_list(
    request: HttpRequest, viewer: Member, character_id: UUID | None = None
) -> HttpResponse:
    """One character's, or else all that the viewer may change."""
    listed = Counter.objects.controlled_by(viewer)
    character = controlled(viewer, character_id) if character_id else None
    if character:
        listed = listed.filter(character=character)
    party = Character.objects.controlled_by(viewer).party()
    order = F("character__name").asc(nulls_first=True), "created_at", "name"
    page = Paginator(rows_of(listed.order_by(*order)), PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "character": character,
        "page": page,
        "counters": readings(viewer, page),
        "owners": [character] if character else party.only("name"),
    }
    return render(request, "characters/counters.html", context)


@member_view
@require_POST
def add(request: HttpRequest, viewer: Member) -> HttpResponse:
    data = cleaned(NewCounterForm(request.POST, viewer=viewer))
    counters.add_counters(viewer, data.pop("owner"), **data)
    return refresh_or_redirect(request, url_in(viewer, "characters:counters"))


@member_view
@require_POST
def change(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = ChangeForm(request.POST)
    counters.change_counters(viewer, cleaned(form)["counters"], form.change())
    return refresh_or_redirect(request, url_in(viewer, "characters:counters"))


@member_view
def edit(request: HttpRequest, viewer: Member, counter_id: UUID) -> HttpResponse:
    counter = find(viewer, Counter.objects.controlled_by(viewer), counter_id)
    form = bind(request, EditCounterForm, viewer=viewer, counter=counter)
    back = url_in(viewer, "characters:counters")
    if form.is_valid():
        with refusals_on(form):
            form.refuse_if_stale()
            counters.edit_counter(viewer, counter, **form.values)
            return redirect(back)
    return form_page(
        request,
        form,
        "characters/edit_counter.html",
        title=str(counter),
        counter=counter,
        back=back,
    )


@member_view
@require_POST
def remove(request: HttpRequest, viewer: Member, counter_id: UUID) -> HttpResponse:
    counters.remove_counter(viewer, find(viewer, Counter.objects.controlled_by(viewer), counter_id))
    return refresh_or_redirect(request, url_in(viewer, "characters:counters"))
