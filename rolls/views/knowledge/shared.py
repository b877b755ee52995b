"""What the views of facts and deceptions share."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import reswap, retarget, trigger_client_event

from campaign.models import Member
from campaign.web.access import find
from campaign.web.pages import is_htmx, refresh_or_redirect, url_in
from rolls.models import Deception, Fact

ACTS = {
    Fact: {
        "edit": "rolls:edit_fact",
        "delete": "rolls:delete_fact",
        "offer": "rolls:offer_fact",
        "tell": "rolls:tell",
        "lock": "rolls:lock_fact",
    },
    Deception: {
        "edit": "rolls:edit_deception",
        "delete": "rolls:delete_deception",
        "offer": "rolls:offer_deception",
        "tell": "rolls:tell_deception",
        "lock": "rolls:lock_deception",
    },
}


def find_secret(
    viewer: Member, fact_id: UUID | None = None, deception_id: UUID | None = None
) -> Fact | Deception:
    if fact_id:
        return find(viewer, Fact.objects.with_rules(), fact_id)
    assert deception_id
    return find(viewer, Deception.objects.with_rules(), deception_id)


def urls_of(viewer: Member, secret: Fact | Deception) -> dict[str, str]:
    return {act: url_in(viewer, name, secret.id) for act, name in ACTS[type(secret)].items()}


def require_deceptions(viewer: Member) -> None:
    if not viewer.campaign.game.contests:
        raise Http404


def refresh_saying(request: HttpRequest, url: str, notice: str) -> HttpResponse:
    """`refresh_or_redirect`, with a sentence about what was done."""
    if notice and is_htmx(request):
        response = render(request, "rolls/facts/notice.html", {"notice": notice})
        return trigger_client_event(reswap(retarget(response, "#notice"), "innerHTML"), "changed")
    if notice:
        messages.info(request, notice)
    return refresh_or_redirect(request, url)
