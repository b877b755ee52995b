"""Reads what may be rolled at secrets, and what helps, in the same few queries for any number."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import QuerySet

from campaign.models.statements import prepared
from characters.models import Character, Skill, Subfield
from rolls.models import Deception, Fact, FactSkill, MakerCheck

Value = TypeVar("Value")


@dataclass(frozen=True)
class Scope:
    """Who may roll at a fact, and with what help. Subjects are named, since they may be new."""

    skills: Sequence[tuple[Skill, str]] = ()  # each with its subject, or ""
    subfields: Sequence[Subfield] = ()
    subjects: Sequence[str] = ()
    foreign_for: Sequence[Character] = ()
    same_as: Fact | None = None  # whose locks it comes to share
    is_new_detail: bool = False  # the GM says so, even if another fact has the same words


def skills_allowed(fact: Fact) -> list[tuple[Skill, str]]:
    return [(row.skill, row.subject_name) for row in fact.skills.all()]


def scopes_of(facts: Sequence[Fact]) -> dict[UUID, Scope]:
    ids, skills = [fact.id for fact in facts], skills_of(facts)
    subfields = _grouped((link.fact_id, link.subfield) for link in _subfields_of_facts(ids))
    subjects = _grouped(_subjects(ids))
    foreigners = _grouped((link.fact_id, link.character) for link in _foreigners(ids))
    return {key: Scope(skills[key], subfields[key], subjects[key], foreigners[key]) for key in ids}


def skills_of(secrets: Sequence[Fact | Deception]) -> dict[UUID, list[tuple[Skill, str]]]:
    """What may be rolled at each: a skill with its subject, or with ""."""
    rows = _skills([secret.id for secret in secrets if isinstance(secret, Fact)])
    checks = _checks([secret.id for secret in secrets if isinstance(secret, Deception)])
    at_facts = [(row.fact_id, (row.skill, row.subject_name)) for row in rows]
    return _grouped([*at_facts, *((check.deception_id, (check.skill, "")) for check in checks)])


def checks_of(deceptions: Sequence[Deception]) -> dict[UUID, list[MakerCheck]]:
    by_id = {deception.id: deception for deception in deceptions}
    checks = _checks(list(by_id))
    for check in checks:
        check.deception = by_id[check.deception_id]  # which saves reading it again
    return _grouped((check.deception_id, check) for check in checks)


def subfields_of(deceptions: Sequence[Deception]) -> dict[UUID, list[Subfield]]:
    links = _subfields_of_deceptions([deception.id for deception in deceptions])
    return _grouped((link.deception_id, link.subfield) for link in links)


def _grouped(pairs: Iterable[tuple[UUID, Value]]) -> dict[UUID, list[Value]]:
    groups = defaultdict(list)
    for secret_id, value in pairs:
        groups[secret_id].append(value)
    return groups


@prepared
def _skills(fact_ids: list[UUID]) -> QuerySet[FactSkill]:
    return FactSkill.objects.filter(fact__in=fact_ids).select_related("skill", "subject")


@prepared
def _checks(deception_ids: list[UUID]) -> QuerySet[MakerCheck]:
    return MakerCheck.objects.filter(deception__in=deception_ids).select_related("skill")


@prepared
def _subfields_of_facts(fact_ids: list[UUID]) -> QuerySet[Any]:
    return Fact.subfields.through.objects.filter(fact__in=fact_ids).select_related("subfield")


@prepared
def _subfields_of_deceptions(deception_ids: list[UUID]) -> QuerySet[Any]:
    links = Deception.subfields.through.objects.filter(deception__in=deception_ids)
    return links.select_related("subfield")


@prepared
def _subjects(fact_ids: list[UUID]) -> QuerySet[Any, tuple[UUID, str]]:
    links = Fact.subjects.through.objects.filter(fact__in=fact_ids)
    return links.values_list("fact", "subject__name")


@prepared
def _foreigners(fact_ids: list[UUID]) -> QuerySet[Any]:
    return Fact.foreign_for.through.objects.filter(fact__in=fact_ids).select_related("character")
