"""The GM's pages of facts and deceptions alike: the grid, and each one's record."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaign.models import Member
from campaign.text import sort_key
from campaign.web.access import gm_view
from campaign.web.pages import url_in
from characters.models import Character
from characters.presenters.avatars import avatar_of, distinct_colours, short_names
from rolls.forms.knowledge.deceptions import KnowledgeForm
from rolls.forms.knowledge.telling import AskForm, FilterForm
from rolls.models import Deception, Fact
from rolls.presenters.knowledge import lists, records, waiting
from rolls.presenters.knowledge.holdings import terms_of
from rolls.presenters.knowledge.odds import party_odds
from rolls.services.knowledge import scenes
from rolls.services.knowledge.facts import is_in_use
from rolls.services.knowledge.offers import locks_on
from rolls.services.knowledge.secret_resolution import resolution_of
from rolls.views.knowledge.shared import find_secret, require_deceptions, urls_of

SECRETS_PER_PAGE = 25
COLUMNS_PER_PAGE = 10
RECORDS_PER_PAGE = 12
KINDS = {"facts": "Facts", "lies": "Lies and truths"}
FILTERS = {
    "unused": "Unused",
    "rolled": "Rolled",
    "false": "Falsely believed",
    "aloud": "Said aloud",
}


@gm_view
def fact_list(request: HttpRequest, viewer: Member) -> HttpResponse:
    """With the deceptions, in a game that has them."""
    chosen, game = FilterForm(request.GET).values, viewer.campaign.game
    secrets = lists.listed(viewer.campaign, chosen["q"], chosen["scene"], chosen["show"])
    page = Paginator(secrets, SECRETS_PER_PAGE).get_page(request.GET.get("page"))
    party = Character.objects.known_to(viewer).party()
    party = party.only("campaign", "name", "playing", "portrait", "created_at")
    in_order = sorted(party, key=lambda character: (not character.playing, sort_key(character)))
    columns = Paginator(in_order, COLUMNS_PER_PAGE).get_page(request.GET.get("columns"))
    colours, short = distinct_colours(in_order), short_names(in_order)
    context = {
        "title": "Facts and lies" if game.contests else "Facts",
        "chosen": chosen,
        "filters": {"": "All", **(KINDS if game.contests else {}), **FILTERS},
        "is_filtered": any(chosen.values()),
        "has_kinds": bool(game.contests) or len(game.fact_kinds) > 1,
        "scenes": scenes.titles(viewer.campaign),
        "page": page,
        "columns": columns,
        "heads": [
            (one.id, one.name, short.get(one, one.name), avatar_of(one, colours)) for one in columns
        ],
        "rows": lists.grid_rows([secret_id for secret_id, _ in page], list(columns)),
    }
    return render(request, "rolls/facts/list.html", context)


@gm_view
def deception_list(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Redirects from the address of the list that deceptions had before 0.3.0."""
    require_deceptions(viewer)
    return redirect(url_in(viewer, "rolls:facts", show="lies"))


@gm_view
def fact(request: HttpRequest, viewer: Member, fact_id: UUID) -> HttpResponse:
    fact = find_secret(viewer, fact_id=fact_id)
    assert isinstance(fact, Fact)
    linked = Fact.objects.filter(campaign=viewer.campaign, detail=fact.detail).exclude(id=fact_id)
    context = _record(request, viewer, fact) | {
        "held_results": waiting.held_results(viewer.campaign, fact),
        "said_aloud": waiting.said_aloud([fact]),
        "linked": [(other.question, other.get_absolute_url()) for other in linked],
    }
    return render(request, "rolls/facts/fact.html", context)


@gm_view
def deception(request: HttpRequest, viewer: Member, deception_id: UUID) -> HttpResponse:
    deception = find_secret(viewer, deception_id=deception_id)
    assert isinstance(deception, Deception)
    context = _record(request, viewer, deception) | {
        "verdict": terms_of(deception),
        "is_repeatable": deception.rules.repeatable,
        "handout_url": scenes.handout_url(deception),
        "knowledge": deception.contest.allows_knowledge and KnowledgeForm(viewer=viewer),
    }
    return render(request, "rolls/facts/deception.html", context)


def _record(request: HttpRequest, viewer: Member, secret: Fact | Deception) -> dict[str, Any]:
    campaign = viewer.campaign
    party = list(Character.objects.known_to(viewer).party())
    page = Paginator(records.involved(secret), RECORDS_PER_PAGE).get_page(request.GET.get("page"))
    locked_ids = set(locks_on(secret).values_list("character", flat=True))
    return {
        "secret_id": secret.id,
        "question": secret.question,
        "kind": secret.rules.name,
        "urls": urls_of(viewer, secret),
        "can_delete": not is_in_use(secret),
        "delete_warning": scenes.warning_before_deleting(secret),
        "scenes": scenes.links_to(secret),
        "terms": records.terms(secret),
        "gm_notes": secret.notes,
        "odds": party_odds(campaign, resolution_of(secret), party, locked_ids),
        "ask_form": AskForm(viewer=viewer, secret=secret),
        "page": page,
        "records": records.records(secret, list(page)),
    }
