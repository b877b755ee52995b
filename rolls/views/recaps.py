"""The list of sessions, and each one's recap."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaign.forms.sessions import RecapForm
from campaign.models import GameSession, Member
from campaign.services.sessions import edit_recap
from campaign.web.access import find, gm_view, member_view
from campaign.web.pages import bind, form_page, refusals_on, url_in
from rolls.presenters.history.recaps import awards_in, counts_in, public_text

SESSIONS_PER_PAGE = 20


@member_view
@require_safe
def sessions(request: HttpRequest, viewer: Member) -> HttpResponse:
    paginator = Paginator(viewer.campaign.sessions.defer("summary", "gm_notes"), SESSIONS_PER_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    counts = counts_in(viewer, page)
    rows = [(session, counts[session.id]) for session in page]
    context = {"page": page, "rows": rows, "running": viewer.campaign.open_session()}
    return render(request, "history/sessions.html", context)


@member_view
@require_safe
def recap(request: HttpRequest, viewer: Member, gamesession_id: UUID) -> HttpResponse:
    session = find(viewer, GameSession, gamesession_id)
    all_sessions = viewer.campaign.sessions
    context = {
        "session": session,
        "counts": counts_in(viewer, [session])[session.id],
        "awards": awards_in(viewer, session),
        "gm_notes": session.gm_notes if viewer.is_gm else "",
        "public_text": public_text(session) if viewer.is_gm else "",
        "earlier": all_sessions.filter(number__lt=session.number).first(),
        "later": all_sessions.filter(number__gt=session.number).last(),
    }
    return render(request, "history/recap.html", context)


@gm_view
def edit(request: HttpRequest, viewer: Member, gamesession_id: UUID) -> HttpResponse:
    session = find(viewer, GameSession, gamesession_id)
    back = url_in(viewer, "rolls:recap", session.id)
    initial = {name: getattr(session, name) for name in ("title", "summary", "gm_notes")}
    form = bind(request, RecapForm, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            form.refuse_if_stale()
            edit_recap(viewer, session, **form.values)
            return redirect(back)
    title, template = f"Recap of session {session.number}", "history/session_form.html"
    return form_page(request, form, template, session=session, title=title, back=back)
