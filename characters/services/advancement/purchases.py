"""Saves a plan: what the rules allow is bought, and the rest goes to the GM."""

from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace

from campaign.models import Member
from characters.models import Character, LedgerLine, Request, RequestedTopic
from characters.services.advancement.apply_plan import lapse_superseded, subject_of, take_step
from characters.services.advancement.approvals import submit
from characters.services.advancement.budgets import budget_of, within_budget
from characters.services.advancement.plans import (
    Change,
    Permissions,
    Step,
    describe,
    identity,
    step_for,
)
from characters.services.advancement.requests import open_request
from characters.services.advancement.topics import topic_fields
from characters.services.ledger import write_line
from characters.services.permissions import changing_as, refuse_if_retired
from characters.services.sheets import Sheet, load_sheet
from rulebook.game import Feature
from rulebook.refusal import Refusal


def save_plan(
    author: Member,
    character: Character,
    changes: Iterable[Change],
    *,
    over_budget: bool = False,
) -> list[Request]:
    """All or nothing. Returns the requests that now wait for the GM.

    `over_budget` lets a GM overspend. A player can do so only on a draft with points of its own,
    which touches no other character and cannot enter play without the GM.
    """
    with changing_as(author, character):
        refuse_if_retired(character)
        permissions = Permissions(load_sheet(character))
        steps = _steps(permissions.sheet, list(changes))
        over_budget &= author.is_gm or _stands_alone(character)
        with nullcontext() if over_budget else within_budget(character):
            requests = [_save_step(author, permissions, step) for step in steps]
        if over_budget and any(step.cost > 0 for step in steps):
            _record_overspending(author, character)
        return [r for r in requests if r and r.status == Request.Status.WAITING]


def fill_draft(author: Member, draft: Character, changes: Iterable[Change]) -> list[Request]:
    """For a sheet made elsewhere. Where it may go over budget, it is then flagged."""
    return save_plan(author, draft, changes, over_budget=True)


def _stands_alone(character: Character) -> bool:
    shared = character.campaign.game.has(Feature.SHARED_POOL)
    return character.status == Character.Status.DRAFT and not shared


def _steps(sheet: Sheet, changes: list[Change]) -> list[Step]:
    """Refunds come first, so that they can pay for the rest."""
    steps = [step_for(sheet, change) for change in changes]
    counts = Counter(identity(change.skill.id, change.subject) for change in changes)
    for step in steps:
        if counts[identity(step.after.skill.id, step.after.subject)] > 1:
            raise Refusal(f"{step.after.name} is there twice. Keep one of them.")
    return sorted((s for s in steps if not s.changes_nothing), key=lambda step: step.cost >= 0)


def _save_step(author: Member, permissions: Permissions, step: Step) -> Request | None:
    sheet = permissions.sheet
    kind = permissions.request_for(author, step)
    if kind is None:
        # A typed level is the GM's to give, so setting one overrides no rule.
        needed_gm = permissions.bar(step) or permissions.request_for_points(step)
        take_step(author, sheet, step, overrides=bool(needed_gm) and not step.retypes)
        return None
    if kind == Request.Kind.TOPIC and step.cost:
        # The points need nobody's agreement, so they do not wait for the topic.
        take_step(author, sheet, step_for(sheet, replace(step.change, topics=None)))
        sheet = load_sheet(sheet.character)
        step = step_for(sheet, step.change)
    return _ask(author, sheet, step, kind)


def _ask(author: Member, sheet: Sheet, step: Step, kind: Request.Kind) -> Request:
    character, why = sheet.character, step.change.study.strip()
    if kind == Request.Kind.STUDY and not why:
        raise Refusal(
            f"{character} has not practised {step.after.name} since it last rose. "
            "Say how they studied it, for the GM to approve."
        )
    lapse_superseded(author, character, step)
    request = open_request(
        author,
        character,
        kind,
        describe(sheet, step),
        why=why,
        reserved=max(0, step.cost),
        skill=step.change.skill,
        subject=subject_of(character, step),
        spelling=step.after.subject,
        points=step.after.points if step.cost or not step.after.is_trained else None,
        typed_level=step.after.typed_level if step.retypes else None,
        sets_topics=step.sets_topics,
    )
    for topic in step.topics if step.sets_topics else ():
        RequestedTopic.objects.create(request=request, **topic_fields(character, topic))
    return submit(request)


def _record_overspending(author: Member, character: Character) -> None:
    if over := budget_of(character).overspent:
        kind = LedgerLine.Kind.OVERRIDE if author.is_gm else LedgerLine.Kind.CHANGE
        write_line(author, character, kind, f"Went over budget by {over}")
