"""Carries out what an import has planned for the catalogue."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from campaign.models import Member
from campaign.services.writing import writing
from campaign.signals import storing_in_bulk
from characters.models import CharacterClass, Skill, SkillLink, Specialization, Subfield
from characters.services.consequences import Unconfirmed
from characters.services.rules import catalogue
from characters.services.rules.repricing import repricing
from rulebook.refusal import Refusal
from transfer.services.importing import subjects_named
from transfer.services.reading.report import Row
from transfer.services.skills.exporting import FLAGS, WholeSkill

SKILL_FIELDS = ("name", "key", "type", "specialization", "description", "base", *FLAGS)
SUBFIELD_FIELDS = ("name", "key", "subjects", "needs_cybergems", "cybergems_name", "retired")


class Update(NamedTuple):
    row: Row
    stored: WholeSkill
    entry: WholeSkill


class Rehearsed(Exception):
    """Undoes a rehearsal that changed no sheet."""


@dataclass
class CatalogueChanges:
    gm: Member
    new: list[WholeSkill] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    classes: list[CharacterClass] = field(default_factory=list)
    retired_classes: list[CharacterClass] = field(default_factory=list)
    deleted: list[Skill | CharacterClass] = field(default_factory=list)

    @property
    def alters_what_exists(self) -> bool:
        return bool(self.updates or self.retired_classes or self.deleted)

    def rehearse(self) -> Unconfirmed | None:
        """Makes the changes and undoes them, which is how their effect on sheets is found."""
        try:
            with writing(self.gm.campaign):
                self.store(agreed="")
                raise Rehearsed
        except Rehearsed:
            return None
        except Unconfirmed as repriced:
            return repriced

    def store(self, agreed: str | None = None) -> None:
        gm = self.gm
        watching = repricing(gm, "Skills were imported", agreed)
        with watching if self.alters_what_exists else nullcontext():
            with catalogue.restamping(gm.campaign):
                _free_names(Skill, [(old.skill, new.skill) for _, old, new in self.updates])
                CharacterClass.objects.bulk_create(self.classes)
                self._add_skills()
                self._set_trademarks()
            for row, stored, entry in self.updates:
                with row.checking():
                    self._update(stored, entry)
            for retired in self.retired_classes:
                catalogue.edit_class(gm, retired, retired=True)
            SkillLink.objects.filter(skill__in=[each.id for each in self.deleted]).delete()
            for each in self.deleted:
                self._remove(each)

    def _add_skills(self) -> None:
        """Stores new skills in bulk. No sheet has them yet, so the checks for edits are moot."""
        campaign = self.gm.campaign
        names = (name for entry in self.new for name in entry.subjects)
        subjects = subjects_named(campaign, names, secret=False)
        storing_in_bulk.send(Skill, rows=[entry.skill for entry in self.new])
        Skill.objects.bulk_create(entry.skill for entry in self.new)
        Subfield.objects.bulk_create(subfield for entry in self.new for subfield in entry.subfields)
        Specialization.objects.bulk_create(
            Specialization(
                campaign=campaign, skill=entry.skill, subject=subjects[name], spelling=name
            )
            for entry in self.new
            for name in entry.subjects
        )
        SkillLink.objects.bulk_create(
            SkillLink(
                campaign=campaign,
                skill=entry.skill,
                kind=kind,
                modifier=modifier,
                **({"attribute": source} if isinstance(source, str) else {"source": source}),
            )
            for entry in self.new
            for kind, links in (
                (SkillLink.Kind.DEFAULT, entry.defaults),
                (SkillLink.Kind.CAP, [(cap, 0) for cap in entry.caps]),
            )
            for source, modifier in links
        )

    def _set_trademarks(self) -> None:
        entries = [*self.new, *(update.entry for update in self.updates)]
        classes = {c.name: c for c in CharacterClass.objects.filter(campaign=self.gm.campaign)}
        trademark = CharacterClass.trademarks.through
        trademark.objects.filter(skill__in=[u.entry.skill for u in self.updates]).delete()
        trademark.objects.bulk_create(
            trademark(characterclass=classes[name], skill=entry.skill)
            for entry in entries
            for name in entry.trademark_of
        )

    def _update(self, stored: WholeSkill, entry: WholeSkill) -> None:
        lists = {"defaults": "defaults", "caps": "caps", "suggestions": "subjects"}
        fields = _differences(stored.skill, entry.skill, SKILL_FIELDS)
        for argument, name in lists.items():
            if getattr(stored, name) != getattr(entry, name):
                fields[argument] = getattr(entry, name)
        catalogue.edit_skill(self.gm, Skill.objects.get(id=stored.skill.id), **fields)
        if entry.skill.type_is_ruling:  # an edit of the type clears it, but the file knows better
            Skill.objects.filter(id=stored.skill.id).update(type_is_ruling=True)
        held = {subfield.id: subfield for subfield in stored.subfields}
        pairs = [
            (held[subfield.id], subfield) for subfield in entry.subfields if subfield.id in held
        ]
        _free_names(Subfield, pairs)
        for subfield in set(stored.subfields) - set(entry.subfields):
            self._remove(subfield)
        for old, new in pairs:
            if fields := _differences(old, new, SUBFIELD_FIELDS):
                catalogue.edit_subfield(self.gm, Subfield.objects.get(id=old.id), **fields)
        for new in (subfield for subfield in entry.subfields if subfield.id not in held):
            fields = {name: getattr(new, name) for name in SUBFIELD_FIELDS}
            catalogue.add_subfield(self.gm, stored.skill, **fields)

    def _remove(self, row: Skill | Subfield | CharacterClass) -> None:
        with suppress(Refusal):  # it is in use, and so is retired
            catalogue.delete_unused(self.gm, row)
        with catalogue.restamping(self.gm.campaign):
            type(row).objects.filter(id=row.id).update(retired=True)


def _differences(old: object, new: object, fields: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(new, name) for name in fields if getattr(old, name) != getattr(new, name)}


def _free_names(model: type[Any], pairs: Sequence[tuple[Any, Any]]) -> None:
    """Rows that are about to be renamed give up their names first, since others may take them."""
    for old, new in pairs:
        if old.name != new.name:
            model.objects.filter(id=old.id).update(name=str(old.id))
