"""Carries out what an import has planned for the catalogue."""

from collections.abc import Iterator, Sequence, Sized
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from campaign.models import Member
from campaign.services.writing import writing
from characters.models import CharacterClass, Skill, SkillLink, Specialization, Subfield
from characters.services.consequences import Unconfirmed
from characters.services.rules import catalogue
from characters.services.rules.repricing import repricing
from rulebook.refusal import Refusal
from transfer.services.importing import Write, in_lots, rows_for_text, subjects_named
from transfer.services.reading.report import Row
from transfer.services.skills.exporting import FLAGS, WholeSkill

SKILL_FIELDS = ("name", "key", "type", "specialization", "description", "base", *FLAGS)
SUBFIELD_FIELDS = ("name", "key", "subjects", "needs_cybergems", "cybergems_name", "retired")


class Update(NamedTuple):
    row: Row
    stored: WholeSkill
    entry: WholeSkill
    only_rewords: bool  # its description, on which no level depends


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
        """Makes the changes that can move levels, and undoes them, to find what they do."""
        try:
            with writing(self.gm.campaign):
                self._change_rules(self._needed_first(), agreed="")
                raise Rehearsed
        except Rehearsed:
            return None
        except Unconfirmed as repriced:
            return repriced

    def writes(self) -> Iterator[Write]:
        """Whatever can move a level is one write, which gives each sheet one line of its ledger."""
        first = self._needed_first()
        yield partial(self._change_rules, first)
        yield from (partial(self._reword, update) for update in self.updates if update.only_rewords)
        waiting = {entry.skill.id for entry in self.new} - {entry.skill.id for entry in first}
        # A link is stored with the later of its two skills.
        links: dict[object, list[SkillLink]] = {}
        for link in (link for entry in first for link in _links_of(entry)):
            links.setdefault(link.source_id, []).append(link)
        for lot in in_lots((entry for entry in self.new if entry.skill.id in waiting), _rows_in):
            waiting -= {entry.skill.id for entry in lot}
            ready = [link for entry in lot for link in links.pop(entry.skill.id, ())]
            for link in (link for entry in lot for link in _links_of(entry)):
                is_early = link.source_id in waiting
                (links.setdefault(link.source_id, []) if is_early else ready).append(link)
            yield partial(self._add_skills, lot, ready)

    def _needed_first(self) -> list[WholeSkill]:
        """The new skills that an updated one names, or that name one which is to be deleted."""
        named = {link.source_id for update in self.updates for link in _links_of(update.entry)}
        deleted = {skill.id for skill in self.deleted}
        return [
            entry
            for entry in self.new
            if entry.skill.id in named
            or (deleted and deleted & {link.source_id for link in _links_of(entry)})
        ]

    def _change_rules(self, new: list[WholeSkill], agreed: str | None = None) -> None:
        gm, updates = self.gm, [update for update in self.updates if not update.only_rewords]
        later = {entry.skill.id for entry in self.new} - {entry.skill.id for entry in new}
        links = [link for entry in new for link in _links_of(entry) if link.source_id not in later]
        moves_levels = updates or self.retired_classes or self.deleted
        with repricing(gm, "Skills were imported", agreed) if moves_levels else nullcontext():
            with catalogue.restamping(gm.campaign):
                _free_names(Skill, [(old.skill, entry.skill) for _, old, entry, _ in updates])
                CharacterClass.objects.bulk_create(self.classes)
                self._add_skills(new, links)
                self._set_trademarks([update.entry for update in updates])
            for row, stored, entry, _ in updates:
                with row.checking():
                    self._update(stored, entry)
            for retired in self.retired_classes:
                catalogue.edit_class(gm, retired, retired=True)
            SkillLink.objects.filter(skill__in=[skill.id for skill in self.deleted]).delete()
            for deleted in self.deleted:
                self._remove(deleted)

    def _reword(self, update: Update) -> None:
        with catalogue.restamping(self.gm.campaign):
            update.entry.skill.save(update_fields=["description"])

    def _add_skills(self, new: list[WholeSkill], links: list[SkillLink]) -> None:
        """Stores new skills in bulk. No sheet has them yet, so the checks for edits are moot."""
        campaign = self.gm.campaign
        with catalogue.restamping(campaign):
            names = (name for entry in new for name in entry.subjects)
            subjects = subjects_named(campaign, names, secret=False)
            Skill.objects.bulk_create(entry.skill for entry in new)
            Subfield.objects.bulk_create(subfield for entry in new for subfield in entry.subfields)
            Specialization.objects.bulk_create(
                Specialization(
                    campaign=campaign, skill=entry.skill, subject=subjects[name], spelling=name
                )
                for entry in new
                for name in entry.subjects
            )
            SkillLink.objects.bulk_create(links)
            self._set_trademarks(new)

    def _set_trademarks(self, entries: list[WholeSkill]) -> None:
        classes = {c.name: c for c in CharacterClass.objects.filter(campaign=self.gm.campaign)}
        trademark = CharacterClass.trademarks.through
        trademark.objects.filter(skill__in=[entry.skill.id for entry in entries]).delete()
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


def _links_of(entry: WholeSkill) -> Iterator[SkillLink]:
    defaults = [(SkillLink.Kind.DEFAULT, *default) for default in entry.defaults]
    for kind, source, modifier in (*defaults, *((SkillLink.Kind.CAP, c, 0) for c in entry.caps)):
        named = {"attribute": source} if isinstance(source, str) else {"source_id": source.id}
        skill = entry.skill
        yield SkillLink(
            campaign=skill.campaign, skill_id=skill.id, kind=kind, modifier=modifier, **named
        )


def _rows_in(entry: WholeSkill) -> int:
    lists: tuple[Sized, ...] = (
        entry.subfields,
        entry.subjects,
        entry.defaults,
        entry.caps,
        entry.trademark_of,
    )
    return rows_for_text(entry.skill.description) + sum(map(len, lists))


def _differences(old: object, new: object, fields: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(new, name) for name in fields if getattr(old, name) != getattr(new, name)}


def _free_names(model: type[Any], pairs: Sequence[tuple[Any, Any]]) -> None:
    """Rows that are about to be renamed give up their names first, since others may take them."""
    for old, new in pairs:
        if old.name != new.name:
            model.objects.filter(id=old.id).update(name=str(old.id))
