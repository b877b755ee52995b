"""The one place where a sheet's skills are written, always together with their ledger line."""

from uuid import uuid4

from campaign.models import Member
from characters.models import Character, LedgerLine, Request, SheetSkill, Subject, Topic
from characters.services.advancement.plans import Step, bought_words, describe
from characters.services.advancement.requests import lapse
from characters.services.advancement.topics import topic_fields
from characters.services.ledger import new_line, write_line, write_lines
from characters.services.sheets import Sheet
from characters.services.subjects import subject_named


def take_step(
    author: Member, sheet: Sheet, step: Step, *, overrides: bool = False, remark: str = ""
) -> None:
    character = sheet.character
    line = {"skill": step.change.skill, "subject": subject_of(character, step)}
    _store(character, step, line)
    lapse_superseded(author, character, step)
    if _rises(sheet, step):
        character.practice.filter(**line).delete()
    kind = LedgerLine.Kind.OVERRIDE if overrides else _kind(step)
    words = describe(sheet, step) + (f" ({remark})" if remark else "")
    write_line(author, character, kind, words, points=-step.cost, **line)


def copy_skills(author: Member, original: Sheet, copy: Character) -> None:
    """Gives a blank sheet the original's skills, in the same few queries for any number."""
    rows = SheetSkill.objects.filter(character=original.character).in_bulk()
    topics = list(Topic.objects.filter(sheet_skill__in=list(rows)))
    for row in rows.values():
        row.id, row.character = uuid4(), copy
    for topic in topics:
        topic.id, topic.sheet_skill_id = uuid4(), rows[topic.sheet_skill_id].id
    SheetSkill.objects.bulk_create(rows.values())
    Topic.objects.bulk_create(topics)
    lines = [
        new_line(
            copy,
            LedgerLine.Kind.PURCHASE if training.points else LedgerLine.Kind.CHANGE,
            f"{training.name}: {', '.join([bought_words(original, training), *training.topics])}",
            points=-training.points,
            skill_id=training.skill.id,
            subject_id=subject_id,
        )
        for training, subject_id, _ in original.lines.values()
    ]
    write_lines(author, lines)


def subject_of(character: Character, step: Step) -> Subject | None:
    name = step.after.subject
    return subject_named(character.campaign, name, secret=character.is_npc) if name else None


def lapse_superseded(author: Member, character: Character, step: Step) -> None:
    """A newer word on a skill's points or topics replaces a request about the same."""
    skill = {"skill": step.change.skill, "subject": subject_of(character, step)}
    on_topics = step.sets_topics or not step.after.is_trained
    overtaken = (
        request
        for request in character.requests.waiting().filter(**skill)
        if (step.cost and request.points is not None)
        or (step.retypes and request.kind == Request.Kind.LEVEL)
        or (on_topics and request.sets_topics)
    )
    lapse(author, overtaken, f"Replaced by a later change to {step.after.name}.")


def _store(character: Character, step: Step, line: dict) -> None:
    if not step.after.is_trained:
        character.skills.filter(**line).delete()
        return
    amounts = {
        "points": step.after.points,
        "typed_level": step.after.typed_level,
        "spelling": step.after.subject,
    }
    row, _ = SheetSkill.objects.update_or_create(
        campaign=character.campaign, character=character, **line, defaults=amounts
    )
    if step.sets_topics:
        row.topics.all().delete()
        for topic in step.topics:
            Topic.objects.create(sheet_skill=row, **topic_fields(character, topic))


def _rises(sheet: Sheet, step: Step) -> bool:
    before, after = (
        sheet.game.bought_level(sheet.build, training)
        for training in (step.before.training, step.after)
    )
    return after is not None and (before is None or after > before)


def _kind(step: Step) -> str:
    if not step.cost:
        return LedgerLine.Kind.CHANGE
    return LedgerLine.Kind.PURCHASE if step.cost > 0 else LedgerLine.Kind.REFUND
