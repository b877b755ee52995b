"""A player's side of secrets: what they are asked, what they were told, and passing it on."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from campaign.models import Member
from campaign.text import names_in_words, sort_key
from campaign.web.access import find, member_view
from campaign.web.pages import (
    back_to_table,
    cleaned,
    is_htmx,
    leave_for,
    plain_reply,
    refresh_or_redirect,
    url_in,
)
from characters.models import Character
from characters.services.sheets import load_sheet
from rolls.forms.knowledge.telling import (
    FilterForm,
    MarksForm,
    ResearchForm,
    RetellForm,
    TakeUpForm,
)
from rolls.models import JournalEntry, Offer
from rolls.presenters.knowledge import casebook
from rolls.presenters.knowledge import journal as presenters
from rolls.services.knowledge import attempts
from rolls.services.knowledge import journal as journals
from rolls.services.knowledge.offers import decline, locks_on
from rolls.views.knowledge.shared import refresh_saying

ENTRIES_PER_PAGE = 20
NOTICE_LENGTH = 200


@member_view
def journal(request: HttpRequest, viewer: Member) -> HttpResponse:
    chosen = FilterForm(request.GET).values
    entries = casebook.filtered(viewer, chosen)
    page = Paginator(entries, ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    own = Character.objects.controlled_by(viewer).filter(player__isnull=False)
    is_filtered = any(chosen.values())
    context = {
        "chosen": chosen,
        "is_filtered": is_filtered,
        "page": page,
        "held": [] if is_filtered else presenters.awaiting_words(viewer),
        "cases": casebook.cases(viewer, list(page)),
        "starred": [] if is_filtered or page.number > 1 else casebook.starred(viewer),
        "reader": casebook.only_character(viewer),
        "filters": [(key, label) for key, (label, _) in casebook.FILTERS.items()],
        "sessions": viewer.campaign.sessions.only("campaign", "number", "title"),
        "characters": sorted(own.values_list("id", "name"), key=lambda choice: sort_key(choice[1])),
    }
    template = "gm_journals.html" if viewer.is_gm else "player_journal.html"
    return render(request, f"rolls/journal/{template}", context)


@member_view
def entry(request: HttpRequest, viewer: Member, journalentry_id: UUID) -> HttpResponse:
    entry = _find_entry(viewer, journalentry_id)
    context = {
        "told": presenters.told_all(viewer, [entry], whole=True)[0],
        "draft": entry.remark if entry.said_aloud else entry.text,
        "hearers": RetellForm(entry=entry)["characters"],
    }
    return render(request, "rolls/journal/entry.html", context)


@member_view
@require_POST
def retell(request: HttpRequest, viewer: Member, journalentry_id: UUID) -> HttpResponse:
    entry = _find_entry(viewer, journalentry_id)
    data = cleaned(RetellForm(request.POST, entry=entry))
    heard = journals.retell(
        viewer,
        entry,
        data["characters"],
        data["text"],
        with_question=data["with_question"],
        with_picture=data["with_picture"],
    )
    names = names_in_words([retold.character.name for retold in heard])
    messages.info(request, f"{entry.character} told {names}.")
    # In a session the player came from the Table, or is about to be needed there.
    in_play = not viewer.is_gm and viewer.campaign.open_session()
    url = viewer.campaign.get_absolute_url() if in_play else url_in(viewer, "rolls:journal")
    return leave_for(request, url)


@member_view
@require_POST
def examine(request: HttpRequest, viewer: Member, journalentry_id: UUID) -> HttpResponse:
    entry, url = _find_entry(viewer, journalentry_id), url_in(viewer, "rolls:journal")
    try:
        dice = cleaned(TakeUpForm(request.POST, viewer=viewer))["dice"]
        attempt = attempts.examine(viewer, entry, dice)
    except attempts.AlreadyRolled as refusal:
        return _already_rolled(request, refusal, url)
    # The result is a new entry, which may be far up the page from the handout.
    return refresh_saying(request, url, Truncator(attempt.entry.text).chars(NOTICE_LENGTH))


@member_view
@require_POST
def research(request: HttpRequest, viewer: Member, journalentry_id: UUID) -> HttpResponse:
    entry = _find_entry(viewer, journalentry_id)
    if "withdraw" not in request.POST:
        journals.ask_to_research(viewer, entry, cleaned(ResearchForm(request.POST))["how"])
    elif hasattr(entry, "research"):
        journals.withdraw_research(viewer, entry.research)
    return refresh_or_redirect(request, url_in(viewer, "rolls:journal"))


@member_view
@require_POST
def annotate(request: HttpRequest, viewer: Member, journalentry_id: UUID) -> HttpResponse:
    entry, marks = _find_entry(viewer, journalentry_id), cleaned(MarksForm(request.POST))
    journals.annotate_entry(viewer, entry, **{n: marks[n] for n in marks if n in request.POST})
    return refresh_or_redirect(request, url_in(viewer, "rolls:journal"))


@member_view
def offer(request: HttpRequest, viewer: Member, offer_id: UUID) -> HttpResponse:
    own = Offer.objects.filter(character__in=Character.objects.controlled_by(viewer))
    offer = own.select_related("character", "fact", "deception").filter(id=offer_id).first()
    if offer is None:
        return _taken_back(request)
    offer.character.campaign = viewer.campaign
    if request.method != "POST":
        return _offer_page(request, viewer, offer)
    if "decline" in request.POST:
        decline(viewer, offer)
        return back_to_table(request, viewer)
    data = cleaned(TakeUpForm(request.POST, viewer=viewer))
    try:
        attempts.attempt(viewer, offer, data["roll_with"], data["dice"], data["edge"] or 0)
    except attempts.AlreadyRolled as refusal:
        return _already_rolled(request, refusal, request.path)
    return refresh_or_redirect(request, request.path)


def _find_entry(viewer: Member, entry_id: UUID) -> JournalEntry:
    return find(viewer, presenters.entries(viewer), entry_id)


def _offer_page(request: HttpRequest, viewer: Member, offer: Offer) -> HttpResponse:
    query = FilterForm(request.GET).values["q"]
    latest = offer.secret.attempt_set.filter(character=offer.character, lifted_at=None).last()
    attempt = latest or locks_on(offer.secret).filter(character=offer.character).first()
    context = {
        "ask": offer.state == Offer.State.OPEN
        and not viewer.campaign.archived
        and presenters.ask(viewer, offer, load_sheet(offer.character), query),
        "told": attempt and presenters.told_for(attempt),
        "query": query,
    }
    return render(request, "rolls/journal/offer.html", context)


def _taken_back(request: HttpRequest) -> HttpResponse:
    """The same for an offer that was withdrawn as for one that never was this viewer's."""
    if is_htmx(request):
        return _refused(attempts.TAKEN_BACK, status=404)
    context = {"title": "No longer asked", "explanation": attempts.TAKEN_BACK}
    return render(request, "problem.html", context, status=404)


def _already_rolled(
    request: HttpRequest, refusal: attempts.AlreadyRolled, url: str
) -> HttpResponse:
    """A reply, not an exception, which would undo the note that the GM gets of the retry."""
    if not is_htmx(request):
        return redirect(url)
    told = presenters.told_for(refusal.lock)
    when = f" That was in {told.session}." if told.session else ""
    return _refused(f"{refusal}{when} {told.text or 'The GM is wording the result.'}", status=409)


def _refused(words: str, status: int) -> HttpResponse:
    """The page is refreshed too, so that the buttons which were refused go away."""
    return trigger_client_event(plain_reply(words, status), "changed")
