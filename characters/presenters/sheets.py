"""A character's sheet and ledger, as one viewer may see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.text import names_in_words
from characters.models import Character, LedgerLine, Request
from characters.presenters.avatars import Avatar, avatar_of, party_colours
from characters.presenters.requests import RequestRow, request_rows
from characters.presenters.skills import applying
from characters.services.advancement.budgets import Budget, budget_of
from characters.services.advancement.practice import ticked_skills
from characters.services.advancement.topics import lacking_subfields
from characters.services.play import obstacle_to_play
from characters.services.sheets import Ability, Sheet

LINES_ON_SHEET = 5
ANSWERS_ON_SHEET = 3
MOST_UNTRAINED = 30
REFUSAL_IS_NEWS_FOR = timedelta(days=1)


class SkillRow(NamedTuple):
    key: str
    name: str
    level: str
    points: str
    notes: str


class LedgerRow(NamedTuple):
    id: UUID
    words: str
    about: str
    at: datetime
    points: int


class Approvals(NamedTuple):
    """What a character needs the GM to agree to. It is for those who control the character."""

    is_draft: bool
    obstacle: str  # what keeps a draft from entering play by itself
    asked_to_play: bool
    waiting: list[RequestRow]
    answers: list[RequestRow]
    just_refused: list[RequestRow]
    lacking_subfields: str


@dataclass(frozen=True)
class SheetPage:
    id: UUID
    name: str
    avatar: Avatar
    about: str
    tags: list[str]
    status_line: str
    description: str
    notes: str
    gm_notes: str
    is_npc: bool
    hidden: bool
    retired: bool
    may_be_deleted: bool
    attributes: dict[str, int]
    skills: list[SkillRow]
    budget: Budget | None
    lines: list[LedgerRow]
    approvals: Approvals | None
    ticked: str  # the skills that wait for an improvement roll


def sheet_page(viewer: Member, sheet: Sheet) -> SheetPage:
    character = sheet.character
    about = (character.player or "NPC", character.character_class, character.role)
    abilities = (*sheet.trained, *sheet.untrained[:MOST_UNTRAINED])
    return SheetPage(
        id=character.id,
        name=character.name,
        avatar=avatar_of(character, party_colours(viewer)),
        about=" · ".join(str(detail) for detail in about if detail),
        tags=character_tags(character),
        status_line=character.status_line,
        description=character.description,
        notes=character.notes,
        gm_notes=character.gm_notes if viewer.is_gm else "",
        is_npc=character.is_npc,
        hidden=character.hidden,
        retired=character.status == Character.Status.RETIRED,
        may_be_deleted=viewer.is_gm
        and (character.is_npc or character.status != Character.Status.IN_PLAY),
        attributes=character.scores,
        skills=[_skill_row(sheet, ability) for ability in abilities],
        budget=budget_of(character) if character.buys_skills else None,
        lines=ledger_rows(ledger_of(character)[:LINES_ON_SHEET]),
        ticked=names_in_words([ability.name for ability in ticked_skills(sheet)]),
        approvals=_approvals(sheet) if character.controllers.includes(viewer) else None,
    )


def character_tags(character: Character) -> list[str]:
    """For a character whose sheet the viewer may read."""
    return applying(
        {
            "Draft": character.status == Character.Status.DRAFT,
            "Retired": character.status == Character.Status.RETIRED,
            "Hidden from players": character.hidden,
            f"Regiment of {character.regiment_size}": character.regiment_size > 1,
        }
    )


def ledger_of(character: Character) -> QuerySet[LedgerLine]:
    return LedgerLine.objects.behind(character).select_related("author", "session")


def ledger_rows(lines: Iterable[LedgerLine]) -> list[LedgerRow]:
    rows = []
    for line in lines:
        kind = line.words and line.kind != LedgerLine.Kind.CHANGE and line.get_kind_display()
        about = " · ".join(str(detail) for detail in (kind, line.author, line.session) if detail)
        rows.append(LedgerRow(line.id, str(line), about, line.created_at, line.points))
    return rows


def _approvals(sheet: Sheet) -> Approvals:
    character = sheet.character
    is_draft = character.status == Character.Status.DRAFT
    waiting, answered = _waiting(character), _answered(character)
    return Approvals(
        is_draft,
        obstacle_to_play(character) if is_draft else "",
        any(request.kind == Request.Kind.PLAY for request in waiting),
        request_rows(waiting),
        request_rows(answered),
        request_rows(_just_refused([*waiting, *answered])),
        names_in_words(lacking_subfields(sheet)),
    )


def _just_refused(requests: list[Request]) -> list[Request]:
    """A refusal stands where its request waited, until the player asks again or it grows old."""
    since = max([timezone.now() - REFUSAL_IS_NEWS_FOR, *(asked.created_at for asked in requests)])
    refused = (asked for asked in requests if asked.status == Request.Status.REFUSED)
    return [asked for asked in refused if asked.decided_at and asked.decided_at > since]


@prepared
def _waiting(character: Character) -> QuerySet[Request]:
    return Request.objects.filter(character=character).waiting().select_related("character")


@prepared
def _answered(character: Character) -> QuerySet[Request]:
    answered = Request.objects.filter(character=character).answered()
    return answered.select_related("character")[:ANSWERS_ON_SHEET]


def _skill_row(sheet: Sheet, ability: Ability) -> SkillRow:
    game, training, level = sheet.game, ability.training, ability.level
    assert training is not None  # only an attribute has none
    is_plain = level is None or level.parts == ((training.name, level.value),)
    notes = [
        game.skill_types.get(training.skill.type),
        game.rank_of(sheet.build, training),
        ability.why_not,
        level and not is_plain and game.explain(level),
        ability.on_topic and f"{', '.join(training.topics)}: {game.show(ability.on_topic.value)}",
        *game.effects(sheet.build, training),
    ]
    banked = game.banked(sheet.build, training)
    return SkillRow(
        ability.key,
        ability.name,
        game.show(level.value) if level else "–",
        f"{training.points} ({banked} banked)" if banked else str(training.points or "–"),
        " · ".join(str(note) for note in notes if note),
    )
