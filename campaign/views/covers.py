"""A campaign's cover, which its members see, and whoever holds an open invite."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from campaign.forms.pictures import PictureForm
from campaign.models import Invite, Member, Picture
from campaign.services.campaigns import COVER_SIDE, set_cover
from campaign.web.access import gm_view, member_view
from campaign.web.downloads import picture_reply
from campaign.web.pages import bind, form_page, refusals_on, url_in


@member_view
@require_safe
def cover(request: HttpRequest, viewer: Member) -> HttpResponse:
    return _picture(request, viewer.campaign_id)


@login_not_required
@require_safe
def invite_cover(request: HttpRequest, token: str) -> HttpResponse:
    return _picture(request, get_object_or_404(Invite.objects.open(), token=token).campaign_id)


@gm_view
def edit(request: HttpRequest, viewer: Member) -> HttpResponse:
    """It takes no one-use token, which would hold the write lock while a picture is decoded."""
    back = url_in(viewer, "campaign:settings")
    if "remove" in request.POST:
        set_cover(viewer, None)
        return redirect(back)
    form = bind(request, PictureForm, side=COVER_SIDE)
    if form.is_valid():
        with refusals_on(form):
            set_cover(viewer, form.cleaned_data["picture"])
            return redirect(back)
    return form_page(request, form, "campaign/edit_cover.html", title="Cover", back=back)


def _picture(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    picture = get_object_or_404(Picture.objects.only("preview"), cover__campaign=campaign_id)
    return picture_reply(request, picture)
