"""Rolling from a sheet."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import retarget

from campaign.models import Member
from campaign.web.access import find, member_view
from campaign.web.pages import cleaned, is_htmx, refresh_or_redirect, typed_query
from characters.services.sheets import load_sheet
from characters.views.finding import controlled, require_offered
from rolls.forms.circumstances import CheckForm, ChipsForm, PushForm
from rolls.models import Roll
from rolls.presenters import log
from rolls.presenters.roller import odds_of, untrained_named
from rolls.services import pushing
from rolls.services.checks import roll_check
from rolls.services.improvement import roll_to_improve


@member_view
@require_POST
def check(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    form = CheckForm(request.POST, viewer=viewer)
    data = cleaned(form)
    ability = load_sheet(character).ability(data["ability"])
    roll = roll_check(viewer, character, ability, form.circumstances())
    return result_of(request, viewer, roll)


@member_view
@require_POST
def push(request: HttpRequest, viewer: Member, roll_id: UUID) -> HttpResponse:
    require_offered(viewer.campaign.game.can_push)
    roll = find(viewer, Roll.objects.known_to(viewer), roll_id)
    typed_dice = cleaned(PushForm(request.POST))["dice"]
    return result_of(request, viewer, pushing.push(viewer, roll, typed_dice))


@member_view
@require_POST
def improve(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    require_offered(viewer.campaign.game.improvement)
    character = controlled(viewer, character_id)
    messages.success(request, ". ".join(roll_to_improve(viewer, character)) + ".")
    return redirect(character)


def result_of(request: HttpRequest, viewer: Member, roll: Roll) -> HttpResponse:
    """Puts a new roll in the page's strip, or without htmx goes to its own page.

    The GM's Table has a feed in place of a strip, and its forms say so.
    """
    entry = log.fresh_entry(viewer, roll)
    if "in_feed" in request.POST or not is_htmx(request):
        return refresh_or_redirect(request, entry.url)
    sender = request if entry.may_push else None  # only that button's form needs the request
    reply = HttpResponse(render_to_string("rolls/strip.html#result", {"entry": entry}, sender))
    return retarget(reply, "#strip-result")


@member_view
@require_safe
def odds(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    """Each row's odds under the chosen difficulty. Half-typed numbers count as none."""
    sheet = load_sheet(controlled(viewer, character_id))
    form = ChipsForm(request.GET, viewer=viewer)
    form.full_clean()
    return render(request, "rolls/odds.html", {"odds": odds_of(sheet, form.circumstances())})


@member_view
@require_safe
def untrained(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    sheet = load_sheet(controlled(viewer, character_id))
    matches = untrained_named(sheet, typed_query(request))
    return render(request, "rolls/roller_rows.html#untrained", matches)
