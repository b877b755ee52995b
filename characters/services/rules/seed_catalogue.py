"""Gives a new campaign its own copy of the game's catalogue."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from campaign.models import Campaign
from campaign.text import fold
from characters.models import CharacterClass, Skill, SkillLink, Specialization, Subfield, Subject
from rulebook.games import game_named
from rulebook.skills import CatalogueEntry


def seed_catalogue(campaign: Campaign, **kwargs: Any) -> None:
    add_entries(campaign, game_named(campaign.game_key).catalogue)
    CharacterClass.objects.bulk_create(
        CharacterClass(campaign=campaign, name=name) for name in campaign.game.classes
    )


def add_entries(campaign: Campaign, entries: Sequence[CatalogueEntry]) -> None:
    """Their defaults and caps may name attributes and each other."""
    skills = {entry.key: _skill(campaign, entry) for entry in entries}
    Skill.objects.bulk_create(skills.values())
    names = {fold(name): name for entry in entries for name in entry.subjects}
    Subject.objects.bulk_create(
        (Subject(campaign=campaign, name=name, folded=folded) for folded, name in names.items()),
        ignore_conflicts=True,
    )
    subjects = {s.folded: s for s in Subject.objects.filter(campaign=campaign, folded__in=names)}
    SkillLink.objects.bulk_create(
        link for entry in entries for link in _links(campaign, entry, skills)
    )
    Specialization.objects.bulk_create(
        Specialization(
            campaign=campaign, skill=skills[entry.key], subject=subjects[fold(name)], spelling=name
        )
        for entry in entries
        for name in entry.subjects
    )
    Subfield.objects.bulk_create(
        Subfield(campaign=campaign, skill=skills[entry.key], key=subfield.name, **asdict(subfield))
        for entry in entries
        for subfield in entry.subfields
    )


def _skill(campaign: Campaign, entry: CatalogueEntry) -> Skill:
    return Skill(
        campaign=campaign,
        name=entry.name,
        key=entry.key,
        type=entry.type,
        specialization=entry.specialization,
        description=entry.description,
        type_is_ruling=entry.type_is_ruling,
        combat=entry.combat,
        base=entry.base,
    )


def _links(
    campaign: Campaign, entry: CatalogueEntry, skills: dict[str, Skill]
) -> Iterator[SkillLink]:
    skill = skills[entry.key]
    for source, modifier in entry.defaults:
        yield SkillLink(
            campaign=campaign,
            skill=skill,
            kind=SkillLink.Kind.DEFAULT,
            attribute=str(source) if source in campaign.game.attributes else "",
            source=skills.get(str(source)),
            modifier=modifier,
        )
    for cap in entry.caps:
        yield SkillLink(campaign=campaign, skill=skill, kind=SkillLink.Kind.CAP, source=skills[cap])
