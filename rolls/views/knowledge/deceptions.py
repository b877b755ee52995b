"""The GM prepares deceptions, and settles those that players make."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.services.writing import writing
from campaign.web.access import find, gm_view
from campaign.web.pages import bind, cleaned, form_page, refresh_or_redirect, refusals_on, url_in
from characters.models import Character
from rolls.forms.knowledge.deceptions import DeceptionForm, KnowledgeForm, StatementForm
from rolls.forms.knowledge.telling import AskForm, FilterForm
from rolls.models import Deception
from rolls.presenters.knowledge.holdings import result_of
from rolls.services.knowledge import deceptions, improvising, scenes
from rolls.views.knowledge.shared import refresh_saying, require_deceptions

MOST_RESULTS = 6


@gm_view
def edit(request: HttpRequest, viewer: Member, deception_id: UUID | None = None) -> HttpResponse:
    require_deceptions(viewer)
    stored = find(viewer, Deception, deception_id) if deception_id else None
    form = bind(request, DeceptionForm, viewer=viewer, deception=stored)
    if not stored:
        form.initial["maker"] = request.GET.get("maker")
    if form.is_valid():
        with refusals_on(form), writing(viewer.campaign):
            terms = (
                form.instance,
                list(form.cleaned_data["subfields"]),
                form.cleaned_data["total"],
            )
            if stored:
                form.refuse_if_stale()
                deceptions.edit_deception(viewer, *terms)
            else:
                deceptions.make_deception(viewer, *terms)
            if scene_id := FilterForm(request.GET).values["scene"]:
                scenes.add(viewer, form.instance, scene_id)
                return redirect(url_in(viewer, "story:scene", scene_id))
            return redirect(form.instance)
    return form_page(
        request,
        form,
        "rolls/facts/deception_form.html",
        title="Edit a lie or truth" if stored else "New lie or truth",
        back=stored.get_absolute_url() if stored else url_in(viewer, "rolls:facts"),
    )


@gm_view
@require_POST
def say(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    speaker = find(viewer, Character, character_id)
    data = cleaned(StatementForm(request.POST, viewer=viewer))
    outcome = improvising.make_statement(
        viewer,
        speaker,
        data["question"],
        honest=data["honest"],
        listeners=data["characters"],
        roll_now=data["roll_now"],
    )
    return refresh_saying(request, outcome.secret.get_absolute_url(), outcome.notice)


@gm_view
@require_POST
def name_skill(request: HttpRequest, viewer: Member, deception_id: UUID) -> HttpResponse:
    deception = find(viewer, Deception, deception_id)
    data = cleaned(KnowledgeForm(request.POST, viewer=viewer))
    deceptions.allow_knowledge(viewer, deception, data["skill"], data["total"])
    return refresh_or_redirect(request, deception.get_absolute_url())


@gm_view
@require_POST
def settle(request: HttpRequest, viewer: Member, deception_id: UUID) -> HttpResponse:
    deception, listeners = find(viewer, Deception, deception_id), None
    if "set_aside" in request.POST:
        improvising.set_aside(viewer, deception)
        return refresh_or_redirect(request, deception.get_absolute_url())
    if "characters" in request.POST:
        listeners = cleaned(AskForm(request.POST, viewer=viewer, secret=deception))["characters"]
    outcome = improvising.settle_deception(viewer, deception, listeners)
    results = [f"{a.character}: {result_of(a).label}." for a in outcome.attempts[:MOST_RESULTS]]
    notice = " ".join([*results, outcome.notice]).strip()
    return refresh_saying(request, deception.get_absolute_url(), notice)


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, deception_id: UUID) -> HttpResponse:
    deceptions.delete_deception(viewer, find(viewer, Deception, deception_id))
    return redirect(url_in(viewer, "rolls:facts"))
