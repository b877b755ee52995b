"""Reads stored characters into what the rulebook works with. Every level comes through here."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Campaign
from campaign.models.statements import prepared
from campaign.text import sort_key
from characters.models import Character, SheetSkill, TopicChoice
from characters.services.rules.loading import Catalogue, Rules, load_rules
from rulebook.game import Game
from rulebook.levels import Level
from rulebook.refusal import Refusal
from rulebook.skills import Build, SkillRule, Training


def ability_key(skill_id: Hashable, subject_id: UUID | None = None) -> str:
    """Names a skill and its subject in forms, alike for every character."""
    return f"{skill_id}_{subject_id}" if subject_id else str(skill_id)


class Ability(NamedTuple):
    """A skill or a bare attribute, as one character has it."""

    key: str
    name: str
    level: Level | None  # off topic; None if it cannot be rolled
    on_topic: Level | None = None  # None without a specialization or subfield
    training: Training | None = None  # None for an attribute
    subject_id: UUID | None = None
    topics: tuple[TopicChoice, ...] = ()
    why_not: str = ""  # why it cannot be rolled

    @property
    def skill(self) -> SkillRule | None:
        return self.training.skill if self.training else None

    def rolled_at(self, *, on_topic: bool = False) -> Level:
        if self.level is None:
            raise Refusal(self.why_not)
        return (on_topic and self.on_topic) or self.level


class TrainedSkill(NamedTuple):
    training: Training
    subject_id: UUID | None = None
    topics: tuple[TopicChoice, ...] = ()


@dataclass
class Sheet:
    """A level is worked out only when it is asked for."""

    character: Character
    rules: Rules
    lines: dict[str, TrainedSkill] = field(default_factory=dict)  # by ability key

    @property
    def game(self) -> Game:
        return self.rules.game

    @property
    def catalogue(self) -> Catalogue:
        return self.rules.skills

    @cached_property
    def build(self) -> Build:
        return Build(
            catalogue=self.catalogue,
            attributes=self.character.scores,
            trainings=tuple(line.training for line in self.lines.values()),
            doubled=self.rules.doubled_for(self.character.character_class_id),
            regiment_size=self.character.regiment_size,
            is_npc=self.character.is_npc,
        )

    @cached_property
    def trained(self) -> list[Ability]:
        abilities = (self._ability(key, line) for key, line in self.lines.items())
        return sorted(abilities, key=lambda ability: sort_key(ability.name))

    @cached_property
    def untrained(self) -> list[Ability]:
        """Skills that are not on the sheet, but can be rolled anyway."""
        unheld = (rule for rule in self.rules.open_to_all if not self.build.trainings_in(rule.id))
        abilities = map(self.skill, unheld)
        return [ability for ability in abilities if ability.level]

    @cached_property
    def attributes(self) -> list[Ability]:
        game, scores = self.game, self.build.attributes
        levels = {name: game.attribute_level(name, scores[name]) for name in game.rolled_attributes}
        return [Ability(name, name, level) for name, level in levels.items()]

    @cached_property
    def rollable(self) -> list[Ability]:
        return [a for a in (*self.trained, *self.untrained, *self.attributes) if a.level]

    def ability(self, key: str) -> Ability:
        """The ability that a form named."""
        if key in self.lines:
            return self._ability(key, self.lines[key])
        rule = self.rules.by_ability_key.get(key)
        untrained = [self.skill(rule)] if rule and self.rules.is_open_to_all(rule) else []
        for ability in (*self.attributes, *untrained):
            if ability.key == key and ability.level:
                return ability
        raise Refusal(f"{self.character} has no rank or default in that skill.")

    def skill(self, rule: SkillRule, subject_id: UUID | None = None, subject: str = "") -> Ability:
        """Any skill of the catalogue, whether or not the character can roll it."""
        key = ability_key(rule.id, subject_id)
        return self._ability(
            key, self.lines.get(key) or TrainedSkill(Training(rule, subject), subject_id)
        )

    def special(self, mechanics_key: str) -> Ability | None:
        """The skill that some mechanics hang on, unless the GM has deleted it."""
        rule = self.rules.by_mechanics.get(mechanics_key)
        return rule and self.skill(rule)

    def _ability(self, key: str, line: TrainedSkill) -> Ability:
        training = line.training
        level = self.game.level(self.build, training)
        on_topic = self.game.level(self.build, training, on_topic=True) if line.topics else None
        why_not = "" if level else self.game.why_not_rollable(self.build, training)
        return Ability(
            key, training.name, level, on_topic, training, line.subject_id, line.topics, why_not
        )


def load_sheet(character: Character) -> Sheet:
    return load_sheets(character.campaign, [character])[0]


def load_sheets(
    campaign: Campaign, characters: Iterable[Character], skills: Collection[Any] | None = None
) -> list[Sheet]:
    """Takes the same two queries for any number of characters.

    With `skills`, a sheet holds only those, so pass them through `Rules.with_sources` first.
    """
    by_id = {character.id: character for character in characters}
    # The lines are read first, so that the catalogue knows of any skill that was just added.
    stored = _stored_lines(list(by_id), skills)
    rules = load_rules(campaign)
    sheets = {key: Sheet(character, rules) for key, character in by_id.items()}
    for character in by_id.values():
        character.campaign = campaign
    for (owner, skill, subject_id, subject, points, level), picked in stored.items():
        topics = tuple(
            TopicChoice(rules.subfields.get(subfield_id), names) for subfield_id, names in picked
        )
        names = tuple(topic.name_in(cybergems=campaign.cybergems) for topic in topics)
        training = Training(rules.skills[skill], subject or "", points, level, names)
        sheets[owner].lines[ability_key(skill, subject_id)] = TrainedSkill(
            training, subject_id, topics
        )
    return list(sheets.values())


def sheets_by_id(
    campaign: Campaign, characters: Iterable[Character], at_hand: Iterable[Sheet] = ()
) -> dict[UUID, Sheet]:
    """Loads only the sheets that are not at hand already."""
    sheets = {sheet.character.id: sheet for sheet in at_hand}
    if missing := {character for character in characters if character.id not in sheets}:
        sheets |= {sheet.character.id: sheet for sheet in load_sheets(campaign, missing)}
    return sheets


def load_catalogue(campaign: Campaign) -> Catalogue:
    return load_rules(campaign).skills


def _stored_lines(
    characters: list[UUID], skills: Collection[Any] | None
) -> dict[tuple, list[tuple]]:
    """Every roll pays for this, so it is one query of plain columns, with a row for each topic."""
    rows = _all_lines(characters) if skills is None else _some_lines(characters, skills)
    lines: dict[tuple, list[tuple]] = {}
    for owner, skill, subject_id, subfield, points, level, spelling, name, *words in rows:
        topics = lines.setdefault((owner, skill, subject_id, spelling or name, points, level), [])
        subjects = tuple(filter(None, (words[0] or words[1], words[2] or words[3])))
        if subfield or subjects:
            topics.append((subfield, subjects))
    return lines


def _line_rows(characters: list[UUID]) -> QuerySet[SheetSkill, tuple]:
    stored = SheetSkill.objects.filter(character__in=characters).order_by("topics__created_at")
    return stored.values_list(
        *("character", "skill", "subject", "topics__subfield"),
        *("points", "typed_level", "spelling", "subject__name"),
        *("topics__spelling", "topics__subject__name"),
        *("topics__second_spelling", "topics__second_subject__name"),
    )


_all_lines = prepared(_line_rows)


@prepared
def _some_lines(characters: list[UUID], skills: Collection[Any]) -> QuerySet[SheetSkill, tuple]:
    return _line_rows(characters).filter(skill__in=skills)
