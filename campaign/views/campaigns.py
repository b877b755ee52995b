from datetime import timedelta

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from campaign.forms.campaigns import DeleteCampaignForm, InviteForm, NewCampaignForm, RenameForm
from campaign.models import GameSession, Member, User
from campaign.presenters.members import seats
from campaign.services import campaigns
from campaign.web.access import account_view, even_if_read_only, gm_view, member_view
from campaign.web.pages import bind, form_page, refusals_on, url_in

RESET_NOTICE_LASTS = timedelta(days=14)


@account_view
def home(request: HttpRequest, user: User) -> HttpResponse:
    running = GameSession.objects.filter(campaign=OuterRef("campaign"), ended_at=None)
    own = (
        user.seats.select_related("campaign")
        .prefetch_related("campaign__covers")
        .annotate(running_session=Subquery(running.values("number")))
        .order_by("campaign__archived", "-created_at")
    )
    resets = user.resets.filter(created_at__gt=timezone.now() - RESET_NOTICE_LASTS)
    return render(request, "campaign/home.html", {"seats": own, "resets": resets})


@account_view
def create(request: HttpRequest, user: User) -> HttpResponse:
    form = bind(request, NewCampaignForm)
    if form.is_valid():
        with refusals_on(form):
            gm = campaigns.create_campaign(user, **form.cleaned_data)
            return redirect(gm.campaign)
    back = reverse("campaign:home")
    words = {"title": "New campaign", "submit": "Create campaign"}
    return form_page(request, form, "campaign/create.html", back=back, **words)


@member_view
def settings(request: HttpRequest, viewer: Member) -> HttpResponse:
    campaign, members = viewer.campaign, seats(viewer)
    context: dict[str, object] = {"seats": members}
    if viewer.is_gm:
        context |= {
            "can_manage": not campaign.archived,
            "is_only_gm": sum(seat.is_gm and seat.has_account for seat in members) == 1,
            "barred": campaign.departures.filter(barred=True, seat=None).select_related("user"),
            "invites": campaign.invites.open().select_related("seat"),
            "invite_form": InviteForm(),
        }
    return render(request, "campaign/settings.html", context)


@gm_view
def rename(request: HttpRequest, viewer: Member) -> HttpResponse:
    campaign, back = viewer.campaign, url_in(viewer, "campaign:settings")
    campaign.refresh_from_db(fields=["name"])  # it was read before this request's turn to write
    form = bind(request, RenameForm, initial={"name": campaign.name})
    if form.is_valid():
        with refusals_on(form):
            form.refuse_if_stale()
            campaigns.rename_campaign(viewer, **form.values)
            return redirect(back)
    return form_page(request, form, title="Rename campaign", back=back)


@gm_view
@even_if_read_only
@require_POST
def archive(request: HttpRequest, viewer: Member, *, archived: bool) -> HttpResponse:
    campaigns.set_archived(viewer, archived=archived)
    return redirect(url_in(viewer, "campaign:settings"))


@gm_view
@even_if_read_only
def delete(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = bind(request, DeleteCampaignForm, campaign=viewer.campaign)
    if form.is_valid():
        campaigns.delete_for_ever(viewer)
        messages.success(request, f"{viewer.campaign} is deleted.")
        return redirect("campaign:home")
    return form_page(request, form, "campaign/delete.html", title="Delete campaign")
