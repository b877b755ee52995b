from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaign.forms.campaigns import NameForm, RenameForm, RoleForm
from campaign.models import Member
from campaign.services import members
from campaign.web.access import even_if_read_only, find, gm_view, member_view
from campaign.web.pages import bind, cleaned, form_page, refresh_or_redirect, refusals_on, url_in


@gm_view
def add(request: HttpRequest, viewer: Member) -> HttpResponse:
    form, back = bind(request, NameForm), url_in(viewer, "campaign:settings")
    if form.is_valid():
        with refusals_on(form):
            members.add_player(viewer, form.cleaned_data["name"])
            return redirect(back)
    intro = "You keep their sheets and roll for them. Invite them later, and they take over."
    title = "Add a player with no account"
    return form_page(request, form, title=title, intro=intro, submit="Add player", back=back)


@gm_view
def rename(request: HttpRequest, viewer: Member, member_id: UUID) -> HttpResponse:
    member = find(viewer, Member, member_id)
    title, back = f"Rename {member}", url_in(viewer, "campaign:settings")
    form = bind(request, RenameForm, initial={"name": member.name})
    if form.is_valid():
        with refusals_on(form):
            form.refuse_if_stale()
            members.rename_member(viewer, member, **form.values)
            return redirect(back)
    intro = "This is their name in this campaign. They still sign in with their username."
    return form_page(request, form, title=title, intro=intro, back=back)


@gm_view
@require_POST
def set_role(request: HttpRequest, viewer: Member, member_id: UUID) -> HttpResponse:
    member = find(viewer, Member, member_id)
    members.set_role(viewer, member, cleaned(RoleForm(request.POST))["role"])
    return refresh_or_redirect(request, url_in(viewer, "campaign:settings"))


@gm_view
@even_if_read_only
def remove(request: HttpRequest, viewer: Member, member_id: UUID) -> HttpResponse:
    """Says first which links will stop working, and ends on the one that replaces the group's."""
    member, back = find(viewer, Member, member_id), url_in(viewer, "campaign:settings")
    invites = viewer.campaign.invites.open().select_related("seat")
    bars_account = members.has_account_to_bar(member)
    replaced = list(invites) if bars_account else []
    act, done = ("Keep out", "kept out") if member.removed else ("Remove", "removed")
    if request.method != "POST":
        context = {
            "act": act,
            "member": member,
            "bars_account": bars_account,
            "replaced": replaced,
            "back": back,
        }
        return render(request, "campaign/remove_member.html", context)
    members.remove_member(viewer, member)
    news = " Every invite has a new link: send it to whoever has yet to join." if replaced else ""
    messages.success(request, f"{member} is {done}.{news}")
    return redirect(next((invite for invite in replaced if invite.seat is None), back))


@gm_view
@require_POST
def restore(request: HttpRequest, viewer: Member, member_id: UUID) -> HttpResponse:
    members.restore_seat(viewer, find(viewer, Member, member_id))
    return refresh_or_redirect(request, url_in(viewer, "campaign:settings"))


@gm_view
@require_POST
def lift_bar(request: HttpRequest, viewer: Member, departure_id: UUID) -> HttpResponse:
    members.lift_bar(viewer, get_object_or_404(viewer.campaign.departures, id=departure_id))
    return refresh_or_redirect(request, url_in(viewer, "campaign:settings"))


@member_view
@even_if_read_only
@require_POST
def leave(request: HttpRequest, viewer: Member) -> HttpResponse:
    members.leave(viewer)
    messages.success(request, f"You have left {viewer.campaign}.")
    return redirect("campaign:home")
