from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.web.access import gm_view
from campaign.web.pages import bind, cleaned, form_page, refresh_or_redirect, url_in
from notifications.forms.delivery import TopicsForm, WebhookForm
from notifications.services import discord


@gm_view
def page(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Never shows the stored URL, since a GM's screen is often shared."""
    form = bind(request, WebhookForm)
    if form.is_valid():
        discord.connect_channel(viewer, form.cleaned_data["webhook"])
        return redirect(_page_url(viewer))
    channel = discord.channel_of(viewer.campaign)
    return form_page(
        request,
        form,
        "notifications/discord.html",
        status=channel and channel.status,
        topics=TopicsForm(instance=channel),
        has_links=bool(settings.PUBLIC_URL),
    )


@gm_view
@require_POST
def choose_announcements(request: HttpRequest, viewer: Member) -> HttpResponse:
    discord.choose_announcements(viewer, cleaned(TopicsForm(request.POST)))
    messages.success(request, "Saved what goes to Discord.")
    return redirect(_page_url(viewer))


@gm_view
@require_POST
def send_test(request: HttpRequest, viewer: Member) -> HttpResponse:
    discord.send_test(viewer)
    return refresh_or_redirect(request, _page_url(viewer))


@gm_view
@require_POST
def disconnect(request: HttpRequest, viewer: Member) -> HttpResponse:
    discord.disconnect_channel(viewer)
    return refresh_or_redirect(request, _page_url(viewer))


def _page_url(viewer: Member) -> str:
    return url_in(viewer, "notifications:discord")
