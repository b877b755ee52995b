"""One roll's own page, and the rolls that start from the Table rather than a sheet."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.forms.campaigns import ReasonForm
from campaign.models import GMS, Member
from campaign.presenters.links import public_link
from campaign.web.access import find, gm_view, member_view
from campaign.web.pages import bind, cleaned, form_page, refresh_or_redirect, refusals_on, url_in
from rolls.forms.other_rolls import DiceForm, OpposedForm
from rolls.models import Roll, Visibility
from rolls.presenters import log
from rolls.services.corrections import reveal_roll, void_roll
from rolls.services.other_rolls import roll_dice, roll_opposed
from rolls.services.pushing import is_latest
from rolls.views.checks import result_of


@member_view
def roll(request: HttpRequest, viewer: Member, roll_id: UUID) -> HttpResponse:
    roll = find(viewer, Roll.objects.known_to(viewer).select_related("session"), roll_id)
    (entry,) = log.entries(viewer, Roll.objects.filter(id=roll.id))
    by_another = viewer.is_gm and roll.author_id != roll.player_id
    context = {
        "entry": entry,
        "session": roll.session,
        "author": by_another and roll.author,
        "is_unknown": viewer.is_gm and roll.character and roll.character.acquaintances == GMS,
        "may_push": entry.may_push and is_latest(roll),
    }
    link = public_link(request, request.path_info)
    return render(request, "rolls/roll.html", {**context, "link": link})


@gm_view
@require_POST
def void(request: HttpRequest, viewer: Member, roll_id: UUID) -> HttpResponse:
    void_roll(viewer, find(viewer, Roll, roll_id), cleaned(ReasonForm(request.POST))["reason"])
    return refresh_or_redirect(request, url_in(viewer, "rolls:roll", roll_id))


@gm_view
@require_POST
def reveal(request: HttpRequest, viewer: Member, roll_id: UUID) -> HttpResponse:
    reveal_roll(viewer, find(viewer, Roll, roll_id))
    return refresh_or_redirect(request, url_in(viewer, "rolls:roll", roll_id))


@member_view
@require_POST
def dice(request: HttpRequest, viewer: Member) -> HttpResponse:
    data = cleaned(DiceForm(request.POST, viewer=viewer))
    visibility = data["visibility"] or Visibility.OPEN
    roll = roll_dice(viewer, data["notation"], data["label"], visibility, data["dice"])
    return result_of(request, viewer, roll)


@gm_view
def opposed(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = bind(request, OpposedForm, viewer=viewer)
    if form.is_valid():
        with refusals_on(form):
            roll_opposed(viewer, form.side("first"), form.side("second"))
            return redirect(viewer.campaign)
    return form_page(
        request,
        form,
        "rolls/opposed.html",
        title="Opposed check",
        intro="The better result wins, and you decide a tie. Players never see an NPC's side.",
        submit="Roll both",
        back=viewer.campaign.get_absolute_url(),
    )
