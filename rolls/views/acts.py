"""The GM's record of acts, undoing one, and putting one journal entry right."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaign.models import Act, Member
from campaign.services.acts import dismiss_notice, undo_act
from campaign.web.access import find, gm_view, member_view
from campaign.web.pages import back_to_table, bind, form_page, refusals_on, url_in
from rolls.forms.knowledge.telling import CorrectionForm
from rolls.models import JournalEntry
from rolls.presenters.acts import acts_of, summary_of
from rolls.services.undoing import correct_entry, take_back_entry
from rolls.views.knowledge.shared import refresh_saying

ACTS_PER_PAGE = 30
LONGEST_QUOTE = 2000


@gm_view
@require_safe
def act_list(request: HttpRequest, viewer: Member) -> HttpResponse:
    acts, only_undone = acts_of(viewer), "undone" in request.GET
    if only_undone:
        acts = acts.filter(undone_at__isnull=False) | acts.filter(kind=Act.Kind.CORRECTION)
    page = Paginator(acts, ACTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "only_undone": only_undone,
        "acts": [summary_of(viewer, act, LONGEST_QUOTE) for act in page],
    }
    return render(request, "history/acts.html", context)


@gm_view
@require_POST
def undo(request: HttpRequest, viewer: Member, act_id: UUID) -> HttpResponse:
    act = undo_act(viewer, find(viewer, Act, act_id))
    return refresh_saying(
        request, url_in(viewer, "rolls:acts"), act.remark and f"Undone. {act.remark}"
    )


@gm_view
def correct(request: HttpRequest, viewer: Member, journalentry_id: UUID) -> HttpResponse:
    entry = find(viewer, JournalEntry, journalentry_id)
    back = url_in(viewer, "rolls:entry", entry.id)
    form = bind(request, CorrectionForm, entry=entry)
    if form.is_valid():
        with refusals_on(form):
            form.refuse_if_stale()
            correct_entry(viewer, entry, **form.values)
            return redirect(back)
    return form_page(
        request,
        form,
        "rolls/journal/correct.html",
        title=f"Correct {entry.character}’s entry",
        intro=entry.question,
        back=back,
        take_back_url=url_in(viewer, "rolls:take_back_entry", entry.id),
    )


@gm_view
@require_POST
def take_back(request: HttpRequest, viewer: Member, journalentry_id: UUID) -> HttpResponse:
    act = take_back_entry(viewer, find(viewer, JournalEntry, journalentry_id))
    messages.info(request, f"{act.words}. {act.remark}".strip())
    return redirect(url_in(viewer, "rolls:journal"))


@member_view
@require_POST
def dismiss(request: HttpRequest, viewer: Member, notice_id: UUID) -> HttpResponse:
    dismiss_notice(viewer, find(viewer, viewer.notices.all(), notice_id))
    return back_to_table(request, viewer)
