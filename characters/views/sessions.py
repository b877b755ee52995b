"""Starting, ending and reopening game sessions."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from campaign.models import GameSession, Member
from campaign.services import sessions
from campaign.web.access import find, gm_view
from campaign.web.pages import (
    back_to_table,
    bind,
    form_page,
    refresh_or_redirect,
    refusals_on,
    url_in,
)
from characters.forms.sessions import EndSessionForm
from characters.models import LedgerLine
from characters.services.awards import end_session_with_award


@gm_view
@require_POST
def start(request: HttpRequest, viewer: Member) -> HttpResponse:
    sessions.start_session(viewer)
    return back_to_table(request, viewer)


@gm_view
def end(request: HttpRequest, viewer: Member, gamesession_id: UUID) -> HttpResponse:
    campaign, session = viewer.campaign, find(viewer, GameSession, gamesession_id)
    planned = campaign.next_game_at
    lapsed = []
    if planned and planned <= timezone.now():
        # It was this session's own date. A form may still show it, though nobody has changed it.
        planned, lapsed = None, ["next_game_at"]
    recap = url_in(viewer, "rolls:recap", session.id)
    intro = "All of this is optional."
    if session.ended_at:
        intro = format_html(
            'It is over, so any more words belong in <a href="{}">its recap</a>.', recap
        )
    elif LedgerLine.objects.filter(session=session).awards().exists():
        intro = "Points have already been awarded in this session. These would be more."
    initial = {name: getattr(session, name) for name in ("title", "summary", "gm_notes")}
    initial["next_game_at"] = planned
    form = bind(request, EndSessionForm, campaign=campaign, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            if form.cleaned_data["version"] and not session.ended_at:
                form.refuse_if_stale(ignoring=lapsed)
            end_session_with_award(viewer, session, **form.values)
            if planned and request.POST.get("next_game_at") == "":
                sessions.schedule_next_game(viewer, None)
            return redirect(recap)
    title, back = f"End session {session.number}", campaign.get_absolute_url()
    return form_page(
        request,
        form,
        "history/session_form.html",
        session=session,
        title=title,
        intro=intro,
        submit="End the session",
        back=back,
    )


@gm_view
@require_POST
def reopen(request: HttpRequest, viewer: Member, gamesession_id: UUID) -> HttpResponse:
    sessions.reopen_session(viewer, find(viewer, GameSession, gamesession_id))
    return refresh_or_redirect(request, url_in(viewer, "rolls:sessions"))
