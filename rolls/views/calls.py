from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaign.models import Member
from campaign.web.access import find, gm_view, member_view
from campaign.web.pages import (
    back_to_table,
    bind,
    cleaned,
    form_page,
    refresh_or_redirect,
    refusals_on,
    url_in,
)
from rolls.forms.calls import AnswerForm, FullCallForm, RelatedSkillForm, WrapUpForm
from rolls.models import Call, Callee
from rolls.presenters.blocks import MOST_LINES, call_blocks
from rolls.presenters.calls import asked_of, callees_of
from rolls.services import calls

CALLS_PER_PAGE = 10


@gm_view
def new_call(request: HttpRequest, viewer: Member) -> HttpResponse:
    chosen_on_the_table = {"characters": request.GET.getlist("characters")}
    form = bind(request, FullCallForm, viewer=viewer, initial=chosen_on_the_table)
    if form.is_valid():
        with refusals_on(form):
            calls.make_call(viewer, *form.parts(), roll_now=form.cleaned_data["roll_now"])
            return redirect(viewer.campaign)
    return form_page(request, form, "rolls/call_form.html", title="Made-up check", submit="Call")


@member_view
@require_safe
def show_call(request: HttpRequest, viewer: Member, call_id: UUID) -> HttpResponse:
    call = find(viewer, Call.objects.known_to(viewer), call_id)
    context = {
        "title": str(call),
        "blocks": call_blocks(viewer, [call.id], most_lines=None),
        "cards": [] if viewer.campaign.archived else asked_of(viewer, call=call),
    }
    return render(request, "rolls/call.html", context)


@gm_view
@require_safe
def open_calls(request: HttpRequest, viewer: Member) -> HttpResponse:
    waiting = Call.objects.waiting_for(viewer).values_list("id", flat=True)
    page = Paginator(waiting, CALLS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "blocks": call_blocks(viewer, list(page), MOST_LINES)}
    return render(request, "rolls/open_calls.html", context)


@member_view
@require_POST
def answer(request: HttpRequest, viewer: Member, callee_id: UUID) -> HttpResponse:
    callee, form = _callee(viewer, callee_id), AnswerForm(request.POST, viewer=viewer)
    if "decline" in request.POST:
        calls.decline_call(viewer, callee)
    else:
        calls.answer_call(viewer, callee, cleaned(form)["roll_with"], form.circumstances())
    return back_to_table(request, viewer)


@gm_view
@require_POST
def settle(request: HttpRequest, viewer: Member, callee_id: UUID) -> HttpResponse:
    callee = _callee(viewer, callee_id)
    calls.settle_topic(viewer, callee, applies=request.POST.get("applies") == "yes")
    return refresh_or_redirect(request, url_in(viewer, "rolls:show_call", callee.call_id))


@gm_view
@require_POST
def offer_related(request: HttpRequest, viewer: Member, callee_id: UUID) -> HttpResponse:
    callee, data = _callee(viewer, callee_id), cleaned(RelatedSkillForm(request.POST))
    calls.offer_related_skill(viewer, callee, data["skill"], data["penalty"])
    return refresh_or_redirect(request, url_in(viewer, "rolls:show_call", callee.call_id))


@gm_view
@require_POST
def wrap_up(request: HttpRequest, viewer: Member, call_id: UUID) -> HttpResponse:
    call = find(viewer, Call, call_id)
    if callee_id := cleaned(WrapUpForm(request.POST))["roll_for"]:
        calls.roll_for(viewer, _callee(viewer, callee_id))
    elif "roll" in request.POST:
        calls.roll_outstanding(viewer, call)
    elif "reveal" in request.POST:
        calls.reveal_results(viewer, call)
    elif "close" in request.POST:
        calls.close_call(viewer, call)
    return back_to_table(request, viewer)


def _callee(viewer: Member, callee_id: UUID) -> Callee:
    callee = find(viewer, callees_of(viewer), callee_id)
    callee.character.campaign = callee.call.campaign = viewer.campaign
    return callee
