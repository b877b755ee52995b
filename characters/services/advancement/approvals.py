"""The GM's one queue."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from campaign.models import Campaign, Member
from campaign.services.permissions import require_gm
from characters.models import Request, Skill
from characters.services.advancement.apply_plan import take_step
from characters.services.advancement.budgets import within_budget
from characters.services.advancement.plans import describe
from characters.services.advancement.requests import announce, close_request, step_asked
from characters.services.permissions import changing_as
from characters.services.play import accept
from characters.services.rules.catalogue import refuse_taken_name, store_skill
from characters.services.sheets import Sheet, load_sheet
from characters.services.traits import (
    check_traits,
    describe_traits,
    levels_moved,
    price_of_traits,
    set_traits,
)
from rulebook.refusal import Refusal


class Assessment(NamedTuple):
    words: str  # what approving would do today, since prices and attributes may have moved
    obstacle: str = ""  # why it can no longer be approved
    price: int = 0  # the points that approving would take today


def waiting_count(campaign: Campaign) -> int:
    return Request.objects.filter(campaign=campaign).waiting().count()


def submit(request: Request) -> Request:
    """A new character always waits, or a trusting GM would open a way round Rolling Again."""
    if request.campaign.auto_approve and request.kind != Request.Kind.PLAY:
        _grant(None, request)
    else:
        announce(request)
    return request


def approve(gm: Member, request: Request) -> None:
    require_gm(gm)
    with _deciding(gm, request):
        _grant(gm, request)


def refuse(gm: Member, request: Request, reason: str) -> None:
    require_gm(gm)
    with _deciding(gm, request):
        close_request(request, Request.Status.REFUSED, gm, reason)


def withdraw(author: Member, request: Request) -> None:
    """A GM who takes back a player's request leaves word of it."""
    with _deciding(author, request):
        own = author.id == request.character.player_id
        close_request(request, Request.Status.WITHDRAWN, author, "" if own else "By the GM.")


def assess(request: Request, sheet: Sheet) -> Assessment:
    """Holds a request to the checks that approving it would make, and changes nothing."""
    try:
        if request.skill:
            step = step_asked(request, request.skill, sheet)
            return Assessment(describe(sheet, step), price=max(0, step.cost))
        if traits := request.traits:
            check_traits(sheet.character, traits)
            moved = levels_moved(sheet, traits)
            words = "; ".join([describe_traits(sheet.character, traits), *moved])
            return Assessment(words, price=price_of_traits(sheet, traits))
        if name := request.details.get("name"):
            refuse_taken_name((rule.name for rule in sheet.catalogue.values()), name)
    except Refusal as refusal:
        return Assessment(request.summary, str(refusal))
    return Assessment(request.summary)


@contextmanager
def _deciding(member: Member, request: Request) -> Iterator[None]:
    with changing_as(member, request.character):
        request.refresh_from_db(fields=["status"])
        if request.status != Request.Status.WAITING:
            raise Refusal(f"That request has already been {request.status}.")
        yield


def _grant(gm: Member | None, request: Request) -> None:
    author, character = gm or request.author, request.character
    remark = f"asked by {request.author}" if gm else "approved automatically"
    close_request(request, Request.Status.APPROVED, gm)
    if request.skill:
        sheet = load_sheet(character)
        step = step_asked(request, request.skill, sheet)
        how = f"studied: {request.why}; " if request.kind == Request.Kind.STUDY else ""
        with within_budget(character):
            take_step(author, sheet, step, remark=how + remark)
    elif request.kind == Request.Kind.TRAITS:
        set_traits(author, character, request.traits, remark=remark)
    elif request.kind == Request.Kind.PLAY:
        accept(author, character)
    else:
        store_skill(Skill(campaign=request.campaign), **request.details)
