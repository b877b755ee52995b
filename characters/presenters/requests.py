"""Requests as their players read them, and as cards in the GM's queue."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from campaign.models import Member
from campaign.services.permissions import require_gm
from campaign.text import sort_key
from characters.models import Character, Request
from characters.presenters.avatars import Avatar, avatar_of, party_colours
from characters.presenters.skills import skill_tags
from characters.services.advancement.approvals import assess
from characters.services.advancement.budgets import Budget, budgets, pool_of
from characters.services.sheets import load_sheets
from rulebook.game import Feature, Game
from rulebook.skills import SkillRule

MOST_CARDS = 40
MOST_DRAFTS = 40
ANSWERS_SHOWN = 10


class RequestRow(NamedTuple):
    id: UUID
    who: str
    kind: str
    summary: str
    status: str
    reason: str
    decided_at: datetime | None


class Who(NamedTuple):
    id: UUID
    name: str
    player: str
    avatar: Avatar
    budget: Budget | None


class RequestCard(NamedTuple):
    id: UUID
    who: Who
    kind: str
    words: str
    tags: list[str]  # what sort of skill is proposed
    why: str
    price: int
    asked_at: datetime
    obstacle: str


class Queue(NamedTuple):
    cards: list[RequestCard]
    more_waiting: int
    drafts: list[Who]
    answers: list[RequestRow]


def request_rows(requests: Iterable[Request]) -> list[RequestRow]:
    return [
        RequestRow(
            request.id,
            request.character.name,
            request.get_kind_display(),
            request.summary,
            request.get_status_display(),
            request.reason,
            request.decided_at,
        )
        for request in requests
    ]


def queue_for(gm: Member) -> Queue:
    require_gm(gm)
    campaign = gm.campaign
    requests = Request.objects.filter(campaign=campaign)
    waiting = list(
        requests.waiting()
        .select_related("character__player", "character__character_class")
        .select_related("skill", "subject", "character_class")
        .prefetch_related("topics__subfield", "topics__subject", "topics__second_subject")[
            :MOST_CARDS
        ]
    )
    asking = requests.waiting().filter(kind=Request.Kind.PLAY).values("character")
    owned = Character.objects.filter(campaign=campaign).with_players().select_related("player")
    drafts = list(owned.filter(status=Character.Status.DRAFT).exclude(id__in=asking)[:MOST_DRAFTS])
    sheets = {s.character.id: s for s in load_sheets(campaign, (r.character for r in waiting))}
    who = _who(gm, [*drafts, *(sheet.character for sheet in sheets.values())])

    def card(request: Request) -> RequestCard:
        words, obstacle, price = assess(request, sheets[request.character_id])
        return RequestCard(
            request.id,
            who[request.character_id],
            request.get_kind_display(),
            words,
            _proposal_tags(campaign.game, request),
            request.why,
            price,
            request.created_at,
            obstacle,
        )

    return Queue(
        [card(request) for request in waiting],
        requests.waiting().count() - len(waiting),
        [who[draft.id] for draft in sorted(drafts, key=sort_key)],
        request_rows(requests.answered().select_related("character")[:ANSWERS_SHOWN]),
    )


def _who(gm: Member, characters: list[Character]) -> dict[UUID, Who]:
    for character in characters:
        character.campaign = gm.campaign
    pools = budgets(
        gm.campaign, {pool_of(character) for character in characters if character.buys_skills}
    )
    colours = party_colours(gm) if characters else {}
    return {
        character.id: Who(
            character.id,
            character.name,
            str(character.player),
            avatar_of(character, colours),
            pools.get(pool_of(character)),
        )
        for character in characters
    }


def _proposal_tags(game: Game, request: Request) -> list[str]:
    if request.kind != Request.Kind.SKILL:
        return []
    fields = {name: request.details.get(name, "") for name in ("name", "type", "specialization")}
    tags = skill_tags(game, SkillRule(None, **fields))
    if game.has(Feature.SPECIALIZATIONS) and not fields["specialization"]:
        tags.append("specialization by approval")
    return tags
