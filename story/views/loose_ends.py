from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import cleaned, refresh_or_redirect, url_in
from rolls.views.knowledge.shared import refresh_saying
from story.forms.loose_ends import DismissalForm, FleshOutForm, RevelationForm
from story.models import NoteToSelf, SceneItem
from story.presenters.loose_ends.groups import KINDS, loose_ends
from story.services import loose_ends as services

MOST_OF_EACH_KIND = 6
MOST_OF_ONE_KIND = 50  # the rest follow as these are dealt with


@gm_view
@require_safe
def page(request: HttpRequest, viewer: Member) -> HttpResponse:
    only, dismissed = request.GET.get("kind", ""), "dismissed" in request.GET
    if only and only not in KINDS:
        raise Http404
    most = MOST_OF_ONE_KIND if only else MOST_OF_EACH_KIND
    context = {
        "title": "Loose ends",
        "only": only,
        "dismissed": dismissed,
        "loose_ends": loose_ends(viewer, most, only, dismissed=dismissed),
    }
    return render(request, "story/loose_ends.html", context)


@gm_view
@require_POST
def dismiss(request: HttpRequest, viewer: Member) -> HttpResponse:
    if "restore" in request.POST:
        services.restore(viewer, **cleaned(DismissalForm(request.POST)))
    elif "secret" in request.POST:
        services.dismiss_revelation(viewer, cleaned(RevelationForm(request.POST))["secret"])
    else:
        services.dismiss(viewer, **cleaned(DismissalForm(request.POST)))
    return refresh_or_redirect(request, url_in(viewer, "story:loose_ends"))


@gm_view
@require_POST
def bring_along(request: HttpRequest, viewer: Member, sceneitem_id: UUID) -> HttpResponse:
    scene = services.bring_along(viewer, find(viewer, SceneItem, sceneitem_id))
    return refresh_saying(request, url_in(viewer, "story:loose_ends"), f"It is now in {scene}.")


@gm_view
@require_POST
def bring_secret_along(request: HttpRequest, viewer: Member) -> HttpResponse:
    scene = services.bring_revelation_along(viewer, cleaned(RevelationForm(request.POST))["secret"])
    return refresh_saying(request, url_in(viewer, "story:loose_ends"), f"It is now in {scene}.")


@gm_view
@require_POST
def bring_note_along(request: HttpRequest, viewer: Member, notetoself_id: UUID) -> HttpResponse:
    scene = services.bring_note_along(viewer, find(viewer, NoteToSelf, notetoself_id))
    return refresh_saying(request, url_in(viewer, "story:loose_ends"), f"It is now in {scene}.")


@gm_view
@require_POST
def flesh_out(request: HttpRequest, viewer: Member) -> HttpResponse:
    data = cleaned(FleshOutForm(request.POST, viewer=viewer))
    services.flesh_out(viewer, data["about"], data["text"])
    return refresh_or_redirect(request, url_in(viewer, "story:loose_ends"))
