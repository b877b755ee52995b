"""What a change to one skill would cost and whose agreement it needs. Nothing here writes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from campaign.models import GameSession, Member
from campaign.text import fold
from characters.models import Character, Request, Skill, TopicChoice
from characters.services.advancement.topics import check_topics, identities, specializes_by_approval
from characters.services.sheets import Sheet, TrainedSkill, ability_key
from rulebook.game import Feature
from rulebook.refusal import Refusal
from rulebook.skills import REQUIRED, SkillRule, Training


@dataclass(frozen=True)
class Change:
    """What someone wants one skill to be. Whatever is None stays as it is."""

    skill: Skill
    subject: str = ""  # for a skill that requires one
    level: int | None = None
    points: int | None = None  # wins over `level`; 0 takes the skill off the sheet
    topics: tuple[TopicChoice, ...] | None = None
    study: str = ""  # how the character studied, or why the player asks
    is_new: bool = False  # meant as another subject, so it must not change one that is there


@dataclass(frozen=True)
class Step:
    """A change, checked against a sheet."""

    change: Change
    before: TrainedSkill
    after: Training
    topics: tuple[TopicChoice, ...]
    sets_topics: bool

    @property
    def cost(self) -> int:
        return self.after.points - self.before.training.points

    @property
    def grows(self) -> bool:
        before, after = self.before.training.typed_level, self.after.typed_level
        return self.cost > 0 or (after or 0) > (before or 0)

    @property
    def retypes(self) -> bool:
        return self.after.typed_level != self.before.training.typed_level

    @property
    def changes_nothing(self) -> bool:
        return not (self.cost or self.retypes or self.sets_topics)


def identity(skill_id: Hashable, subject: str | None) -> tuple[Hashable, str]:
    """A skill and its subject, however that is spelt."""
    return skill_id, fold(subject or "")


def step_for(sheet: Sheet, change: Change) -> Step:
    if change.skill.id not in sheet.catalogue:
        raise Refusal(f"{change.skill} is no longer in the catalogue.")
    before = _line_for(sheet, sheet.catalogue[change.skill.id], change.subject)
    if change.is_new and before.training.is_trained:
        raise Refusal(f"{before.training.name} is already on the sheet. Change it in its own row.")
    after = _trained(sheet, before.training, change)
    held = before.topics
    slots = sheet.game.topic_slots(sheet.game.bought_level(sheet.build, after))
    topics = held[:slots] if change.topics is None else change.topics
    sets_topics = identities(topics) != identities(held)
    if sets_topics and change.topics is not None:
        check_topics(sheet, after, topics, held, slots)
    names = tuple(topic.name_in(cybergems=sheet.character.campaign.cybergems) for topic in topics)
    return Step(change, before, after._replace(topics=names), topics, sets_topics)


def sheet_after(sheet: Sheet, steps: Iterable[Step]) -> Sheet:
    """The sheet as it would be. Its lines name their topics but hold no rows for them."""
    lines = dict(sheet.lines)
    for step in steps:
        lines[key_of(step)] = TrainedSkill(step.after, step.before.subject_id)
    return replace(sheet, lines=lines)


def key_of(step: Step) -> str:
    key = ability_key(step.after.skill.id, step.before.subject_id)
    return key if step.before.subject_id else key + fold(step.after.subject)


def describe(sheet: Sheet, step: Step) -> str:
    """`Bow: 12 → 13; specialization: longbow`"""
    before, after = (
        bought_words(sheet, training) for training in (step.before.training, step.after)
    )
    parts = [f"{before} → {after}"] if before != after else []
    had, has = step.before.training.topics, step.after.topics
    if step.sets_topics and (lost := [name for name in had if name not in has]):
        parts.append(f"gives up {', '.join(lost)}")
    if step.sets_topics and (gained := [name for name in has if name not in had]):
        parts.append(f"{sheet.game.topic_name}: {', '.join(gained)}")
    return f"{step.after.name}: {'; '.join(parts)}"


def bought_words(sheet: Sheet, training: Training) -> str:
    level = sheet.game.bought_level(sheet.build, training)
    words = "untrained" if level is None else sheet.game.show_trained(sheet.build, level)
    banked = sheet.game.banked(sheet.build, training)
    return f"{words} with {banked} banked" if banked else words


def retired_against(step: Step) -> str:
    """Why the step's skill is closed to it, if it is."""
    if step.after.skill.retired and step.grows:
        return f"{step.after.skill.name} is retired, so it can rise no further."
    return ""


@dataclass
class Permissions:
    """What the rules let a player do to a sheet now."""

    sheet: Sheet

    @cached_property
    def in_play(self) -> bool:
        character = self.sheet.character
        return character.status != Character.Status.DRAFT and not character.is_npc

    @cached_property
    def needs_practice(self) -> bool:
        return self.in_play and self.sheet.game.has(Feature.PRACTICE)

    @cached_property
    def blocking_session(self) -> GameSession | None:
        return self.sheet.character.campaign.open_session() if self.needs_practice else None

    @cached_property
    def practised(self) -> set[tuple[Hashable, str]]:
        rows = self.sheet.character.practice.values_list("skill", "subject__name")
        return {identity(*row) for row in rows}

    @cached_property
    def asked(self) -> set[tuple[Hashable, str]]:
        rows = self.sheet.character.requests.waiting().values_list("skill", "subject__name")
        return {identity(*row) for row in rows}

    def bar(self, step: Step) -> str:
        """Why a player cannot even ask for this, if they cannot."""
        if retirement := retired_against(step):
            return retirement
        if self.blocking_session and (step.cost > 0 or (step.sets_topics and not step.cost)):
            return f"Skills rise only between sessions. Wait until {self.blocking_session} ends."
        return ""

    def request_for_points(self, step: Step) -> Request.Kind | None:
        if self.in_play and step.retypes and not self.sheet.character.buys_skills:
            return Request.Kind.LEVEL
        if self.in_play and step.cost < 0:
            return Request.Kind.REFUND
        skill = identity(step.after.skill.id, step.after.subject)
        if step.cost > 0 and self.needs_practice and skill not in self.practised:
            return Request.Kind.STUDY
        return None

    def request_for_topics(self, step: Step) -> Request.Kind | None:
        held, wanted = identities(step.before.topics), identities(step.topics)
        gives_up = self.in_play and held - wanted
        by_approval = specializes_by_approval(self.sheet.game, step.after.skill)
        return Request.Kind.TOPIC if gives_up or (by_approval and wanted - held) else None

    def request_for(self, author: Member, step: Step) -> Request.Kind | None:
        """Refuses what the author may not do. Otherwise says which request it takes, if any."""
        if step.change.is_new and identity(step.after.skill.id, step.after.subject) in self.asked:
            raise Refusal(
                f"{step.after.name} is already waiting for the GM. Change it in its own row."
            )
        if author.is_gm:
            return None
        if bar := self.bar(step):
            raise Refusal(bar)
        return self.request_for_points(step) or self.request_for_topics(step)


def _line_for(sheet: Sheet, skill: SkillRule, subject: str) -> TrainedSkill:
    subject = " ".join(subject.split())
    if skill.specialization == REQUIRED and not subject:
        raise Refusal(f"{skill.name} needs a subject. Each one is bought separately.")
    if skill.specialization != REQUIRED and subject:
        raise Refusal(f"{skill.name} is not bought by subject.")
    for line in sheet.lines.values():
        if line.training.skill.id == skill.id and fold(line.training.subject) == fold(subject):
            return line
    return TrainedSkill(Training(skill, subject))


def _trained(sheet: Sheet, training: Training, change: Change) -> Training:
    game, skill = sheet.game, training.skill
    highest = game.highest_trained(sheet.build)
    too_high = Refusal(f"{training.name} can be {game.show_trained(sheet.build, highest)} at most.")
    if change.points is not None:
        if not 0 <= change.points <= (game.cost(sheet.build, skill, highest) or 0):
            raise too_high
        paid = training._replace(points=change.points, typed_level=None)
        if not sheet.character.buys_skills:
            return paid._replace(points=0, typed_level=game.bought_level(sheet.build, paid))
        return paid
    if change.level is None:
        return training
    if abs(change.level) > highest:
        raise too_high
    if not sheet.character.buys_skills:
        return training._replace(typed_level=change.level)
    return training._replace(points=_price(sheet, training, change.level))


def _price(sheet: Sheet, training: Training, level: int) -> int:
    cost = sheet.game.cost(sheet.build, training.skill, level)
    if cost is None:
        lowest = sheet.game.show(sheet.game.lowest_level(sheet.build, training.skill))
        raise Refusal(f"{training.name} cannot be bought below {lowest}.")
    return cost
