"""Pickers whose values are rows, so that a stale edit can name what changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet

from campaign.models import Campaign
from characters.models import Character, Skill, Subfield, Subject, Topic
from characters.services.sheets import ability_key
from rolls.forms.pickers import PickMany, PickOne, ability_labels


def parse_ids(text: str, separator: str | None = None) -> list[UUID]:
    try:
        return [UUID(part) for part in text.split(separator)]
    except ValueError as error:
        raise forms.ValidationError("That is not one of the choices.") from error


class PickRow(PickOne):
    def __init__(self, rows: QuerySet[Any], labels: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(labels, **kwargs)
        self.rows = rows

    def prepare_value(self, value: Any) -> str:
        return str(getattr(value, "id", value) or "")

    def clean(self, value: Any) -> Any:
        chosen = super().clean(value)
        return self.rows.get(id=chosen) if chosen else None


class PickRows(PickMany):
    def __init__(self, rows: QuerySet[Any], labels: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(labels, required=False, **kwargs)
        self.rows = rows

    def prepare_value(self, value: Any) -> list[str]:
        return [str(getattr(row, "id", row)) for row in value or ()]

    def clean(self, value: Any) -> list[Any]:
        return list(self.rows.filter(id__in=super().clean(value)))


@dataclass(frozen=True)
class SkillChoice:
    skill: Skill
    subject: Subject | None = None
    spelling: str = ""  # of the subject, where a fact has one of its own

    def __str__(self) -> str:
        skill, subject = self.named
        return f"{skill} [{subject}]" if subject else skill.name

    @property
    def key(self) -> str:
        return ability_key(self.skill.id, self.subject.id if self.subject else None)

    @property
    def named(self) -> tuple[Skill, str]:
        return self.skill, self.spelling or (self.subject.standard_spelling if self.subject else "")


class PickSkills(PickMany):
    def __init__(self, campaign: Campaign, also: Iterable[SkillChoice] = (), **kwargs: Any) -> None:
        self.also = {choice.key: choice for choice in also}
        labels = skill_labels(campaign) | {key: str(choice) for key, choice in self.also.items()}
        super().__init__(labels, required=False, **kwargs)

    def prepare_value(self, value: Any) -> list[str]:
        return [getattr(option, "key", option) for option in value or ()]

    def clean(self, value: Any) -> list[SkillChoice]:
        chosen = super().clean([key for key in value or () if key])  # empty for "any skill"
        keys = [parse_ids(key, "_") for key in chosen]
        skills = Skill.objects.in_bulk([ids[0] for ids in keys])
        subjects = Subject.objects.in_bulk([ids[1] for ids in keys if ids[1:]])
        choices = (
            SkillChoice(skills[ids[0]], subjects[ids[1]] if ids[1:] else None) for ids in keys
        )
        return [self.also.get(choice.key, choice) for choice in choices]


def skill_labels(campaign: Campaign) -> dict[str, str]:
    labels = ability_labels(campaign)
    return {key: label for key, label in labels.items() if key not in campaign.game.attributes}


def subfields_field(campaign: Campaign, **kwargs: Any) -> PickRows:
    subfields = Subfield.objects.filter(campaign=campaign, subjects=0)
    rows = subfields.values_list("id", "skill__name", "name")
    labels = {key: f"{skill}: {name}" for key, skill, name in rows}
    return PickRows(subfields, _held_first(campaign, labels, "subfield"), **kwargs)


def subjects_field(campaign: Campaign, **kwargs: Any) -> PickRows:
    subjects = Subject.objects.filter(campaign=campaign)
    labels = dict(subjects.values_list("id", "name"))
    return PickRows(subjects, _held_first(campaign, labels, "subject", "second_subject"), **kwargs)


def _held_first(campaign: Campaign, labels: dict[UUID, str], *columns: str) -> dict[str, str]:
    """A picker shows its first few, which should be the topics that the party has."""
    party = Character.objects.filter(campaign=campaign).present()
    topics = Topic.objects.filter(sheet_skill__character__in=party).values_list(*columns)
    held = {key for row in topics for key in row}
    return {str(key): labels[key] for key in sorted(labels, key=lambda key: key not in held)}
