"""The date of the next game."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from campaign.forms.sessions import NextGameForm
from campaign.models import Member
from campaign.presenters.calendars import next_game_calendar
from campaign.presenters.links import public_link
from campaign.services.sessions import schedule_next_game
from campaign.web.access import gm_view, member_view
from campaign.web.downloads import text_download
from campaign.web.pages import bind, form_page, refusals_on


@gm_view
def next_game(request: HttpRequest, viewer: Member) -> HttpResponse:
    back = viewer.campaign.get_absolute_url()
    form = bind(request, NextGameForm, initial={"when": viewer.campaign.upcoming_game})
    if form.is_valid():
        with refusals_on(form):
            schedule_next_game(viewer, form.cleaned_data["when"])
            return redirect(back)
    intro = "Leave it empty if no game is planned."
    return form_page(request, form, title="Next game", intro=intro, back=back)


@member_view
@require_safe
def calendar(request: HttpRequest, viewer: Member) -> HttpResponse:
    campaign = viewer.campaign
    if campaign.upcoming_game is None:
        raise Http404
    link = public_link(request, campaign.get_absolute_url())
    entry = next_game_calendar(campaign, campaign.upcoming_game, link)
    return text_download(f"{campaign}.ics", entry, "text/calendar")
