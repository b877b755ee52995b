"""What the GM does with a secret: asking, rolling, wording, telling and lifting locks."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from campaign.forms.campaigns import ReasonForm
from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import (
    back_to_table,
    cleaned,
    is_htmx,
    leave_for,
    refresh_or_redirect,
    url_in,
)
from rolls.forms.knowledge.telling import AskForm, HookForm, TellForm, WordingForm, WordsForm
from rolls.models import Attempt, Deception, Fact, Offer, Research
from rolls.services.knowledge import attempts, journal, offers, wording
from rolls.services.knowledge.facts import mark_delivered
from rolls.views.knowledge.shared import find_secret, refresh_saying, urls_of
from rulebook.knowledge import Band
from rulebook.refusal import Refusal


@gm_view
@require_POST
def offer(request: HttpRequest, viewer: Member, **ids: UUID) -> HttpResponse:
    secret = find_secret(viewer, **ids)
    if url := urls_of(viewer, secret).get(request.POST.get("go_to", "")):
        # Telling and recording have pages of their own, which start with whoever was chosen here.
        chosen = urlencode({"characters": request.POST.getlist("characters")}, doseq=True)
        return leave_for(request, f"{url}?{chosen}")
    form = AskForm(request.POST, viewer=viewer, secret=secret)
    characters, roll_now = cleaned(form)["characters"], "roll_now" in request.POST
    if "withdraw" in request.POST:
        offers.withdraw(viewer, *secret.offer_set.filter(character__in=characters))
        return refresh_or_redirect(request, secret.get_absolute_url())
    if request.POST.get("roll_now") == "playing":
        # The button names whoever is still deciding, and some of them may have left since.
        characters = [character for character in characters if character.playing]
        if not characters:
            raise Refusal("Whoever is still deciding is away.")
    edge = form.cleaned_data["edge"] or 0
    outcome = attempts.ask_or_roll(
        viewer, secret, characters, form.skills(), roll_now=roll_now, edge=edge
    )
    return refresh_saying(request, secret.get_absolute_url(), outcome.notice)


@gm_view
@require_POST
def withdraw(request: HttpRequest, viewer: Member, offer_id: UUID) -> HttpResponse:
    offer = find(viewer, Offer, offer_id)
    offers.withdraw(viewer, offer)
    return refresh_or_redirect(request, offer.secret.get_absolute_url())


@gm_view
@require_POST
def lift(request: HttpRequest, viewer: Member, attempt_id: UUID) -> HttpResponse:
    attempt = find(viewer, Attempt, attempt_id)
    offers.lift_lock(viewer, attempt, cleaned(ReasonForm(request.POST))["reason"])
    return refresh_or_redirect(request, attempt.secret.get_absolute_url())


@gm_view
@require_POST
def release(request: HttpRequest, viewer: Member, fact_id: UUID) -> HttpResponse:
    fact, data = find(viewer, Fact, fact_id), cleaned(WordingForm(request.POST))
    if "aloud" in request.POST:
        wording.say_aloud(viewer, fact, data["named"])
    else:
        wording.word_results(viewer, fact, data["wordings"])
    return refresh_or_redirect(request, fact.get_absolute_url())


@gm_view
def record_away_roll(request: HttpRequest, viewer: Member, **ids: UUID) -> HttpResponse:
    secret = find_secret(viewer, **ids)
    if request.method != "POST":
        return _telling_page(request, viewer, "rolls/facts/away.html", secret)
    data = cleaned(TellForm(request.POST, viewer=viewer, secret=secret))
    outcome = attempts.record_away_rolls(
        viewer, secret, data["characters"], data["band"], data["text"]
    )
    if outcome.notice:
        return refresh_saying(request, secret.get_absolute_url(), f"Recorded. {outcome.notice}")
    return _go_to(request, secret.get_absolute_url())


@gm_view
def tell(request: HttpRequest, viewer: Member, **ids: UUID) -> HttpResponse:
    """About a fact or a deception or, given no id, about anything."""
    secret = find_secret(viewer, **ids) if ids else None
    if request.method != "POST":
        return _telling_page(request, viewer, "rolls/facts/tell.html", secret)
    data = cleaned(TellForm(request.POST, viewer=viewer, secret=secret))
    journal.tell(viewer, data["characters"], data["text"], data["question"], secret, data["band"])
    return _go_to(request, secret.get_absolute_url() if secret else url_in(viewer, "rolls:journal"))


@gm_view
@require_POST
def deliver_hook(request: HttpRequest, viewer: Member, fact_id: UUID) -> HttpResponse:
    fact = find(viewer, Fact, fact_id)
    if "another_way" in request.POST:
        mark_delivered(viewer, fact)
    else:
        data = cleaned(HookForm(request.POST, viewer=viewer, fact=fact))
        journal.tell(viewer, data["characters"], data["text"], secret=fact, band=Band.ANSWER)
    return refresh_or_redirect(request, fact.get_absolute_url())


@gm_view
@require_POST
def answer_research(request: HttpRequest, viewer: Member, research_id: UUID) -> HttpResponse:
    research = find(viewer, Research, research_id)
    if "decline" in request.POST:
        journal.decline_research(viewer, research)
    else:
        data = cleaned(WordsForm(request.POST, secret=research.entry.secret))
        journal.answer_research(viewer, research, data["text"], data["band"])
    return back_to_table(request, viewer)


def _telling_page(
    request: HttpRequest, viewer: Member, template: str, secret: Fact | Deception | None
) -> HttpResponse:
    chosen = {"characters": request.GET.getlist("characters")}
    prepared = {band: getattr(secret, band) for band in Band} if isinstance(secret, Fact) else {}
    context = {
        "who": TellForm(initial=chosen, viewer=viewer, secret=secret)["characters"],
        "question": secret.question if secret else "",
        "answer": prepared.get(Band.ANSWER, ""),
        "prepared": prepared,
        "bands": secret.band_choices if secret else [],
        "back": secret.get_absolute_url() if secret else url_in(viewer, "rolls:journal"),
    }
    return render(request, template, context)


def _go_to(request: HttpRequest, url: str) -> HttpResponse:
    """A form that has a page to itself goes back. The same form on the Table stays."""
    if is_htmx(request) and "go_back" in request.POST:
        return HttpResponseClientRedirect(url)
    return refresh_or_redirect(request, url)
