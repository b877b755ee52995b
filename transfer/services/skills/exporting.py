from collections.abc import Mapping
from dataclasses import dataclass, field

from campaign.models import Campaign
from characters.models import CharacterClass, Skill, SkillLink, Specialization, Subfield
from characters.services.rules.catalogue import Source
from rulebook.game import Feature, Game
from transfer.services.importing import Record
from transfer.services.reading.cells import listed, yes

# Each column's name, then what else people call it.
COLUMNS = {
    "name": ("skill", "skills", "skill name"),
    "type": ("skill type", "difficulty", "diff", "complexity"),
    "specialization": ("specialisation",),
    "description": ("notes", "covers", "desc"),
    "retired": (),
    "mechanics": (),
}
SUBFIELD_COLUMNS = {
    "subfields": ("subfield",),
    "with_a_subject": (),
    "with_two_subjects": (),
    "need_cybergems": (),
    "cybergems_names": (),
    "retired_subfields": (),
    "renamed_subfields": (),
}
FLAGS = ("retired", "combat", "type_is_ruling", "useless")
RENAMED = " = "


@dataclass
class WholeSkill:
    """A skill with all that hangs on it, stored or not."""

    skill: Skill
    defaults: list[tuple[Source, int]] = field(default_factory=list)
    caps: list[Skill] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)
    trademark_of: list[str] = field(default_factory=list)
    subfields: list[Subfield] = field(default_factory=list)

    def record(self) -> Record:
        skill, subfields = self.skill, self.subfields
        renamed = (s for s in subfields if s.key not in ("", s.name))
        return {
            "name": skill.name,
            "type": skill.type,
            "specialization": skill.specialization,
            "description": skill.description,
            "mechanics": skill.key,
            "base": skill.base or "",
            **{name: yes(getattr(skill, name)) for name in FLAGS},
            "defaults": listed(f"{source} {modifier:+}" for source, modifier in self.defaults),
            "caps": listed(self.caps),
            "subjects": listed(self.subjects),
            "trademark_of": listed(sorted(self.trademark_of)),
            "subfields": listed(subfields),
            "with_a_subject": listed(s for s in subfields if s.subjects == 1),
            "with_two_subjects": listed(s for s in subfields if s.subjects == 2),
            "need_cybergems": listed(s for s in subfields if s.needs_cybergems),
            "cybergems_names": listed(
                f"{s}{RENAMED}{s.cybergems_name}" for s in subfields if s.cybergems_name
            ),
            "retired_subfields": listed(s for s in subfields if s.retired),
            "renamed_subfields": listed(f"{s.key}{RENAMED}{s}" for s in renamed),
        }


def skill_columns(game: Game) -> dict[str, tuple[str, ...]]:
    groups: list[tuple[object, Mapping[str, tuple[str, ...]]]] = [
        (True, COLUMNS),
        (game.has(Feature.DEFAULTS), {"defaults": ("default",), "caps": ("cap", "capped by")}),
        (game.has(Feature.SPECIALIZATIONS), {"subjects": ("suggestions",)}),
        (game.classes, {"trademark_of": ("trademark", "class")}),
        (game.has(Feature.COMBAT_SKILLS), {"combat": ()}),
        (game.has(Feature.BASE_LEVELS), {"base": ("base value", "base chance", "starts at")}),
        (game.skill_types and not game.is_editable, {"type_is_ruling": ()}),
        (game.has(Feature.USELESS_SKILLS), {"useless": ()}),
        (game.has(Feature.SUBFIELDS), SUBFIELD_COLUMNS),
        # These are about the whole catalogue, and are written on the first row.
        (game.classes, {"all_classes": (), "retired_classes": ()}),
        (True, {"deleted_skills": ()}),
    ]
    return {name: titles for has, group in groups if has for name, titles in group.items()}


def catalogue_records(campaign: Campaign) -> list[Record]:
    entries = stored_entries(campaign)
    keys = {entry.skill.key for entry in entries}
    classes = CharacterClass.objects.filter(campaign=campaign)
    whole = {
        "all_classes": listed(classes),
        "retired_classes": listed(row for row in classes if row.retired),
        "deleted_skills": listed(e.name for e in campaign.game.catalogue if e.key not in keys),
    }
    return [entry.record() | (whole if entry is entries[0] else {}) for entry in entries]


def stored_entries(campaign: Campaign) -> list[WholeSkill]:
    entries = {skill.id: WholeSkill(skill) for skill in Skill.objects.filter(campaign=campaign)}
    for link in SkillLink.objects.filter(campaign=campaign):
        source = entries[link.source_id].skill if link.source_id else None
        if link.kind == SkillLink.Kind.DEFAULT:
            entries[link.skill_id].defaults.append((source or link.attribute, link.modifier))
        elif source:
            entries[link.skill_id].caps.append(source)
    suggested = Specialization.objects.filter(campaign=campaign)
    for skill_id, spelling, name in suggested.values_list("skill", "spelling", "subject__name"):
        entries[skill_id].subjects.append(spelling or name)
    classes = CharacterClass.objects.filter(campaign=campaign, trademarks__isnull=False)
    for name, skill_id in classes.values_list("name", "trademarks"):
        entries[skill_id].trademark_of.append(name)
    for subfield in Subfield.objects.filter(campaign=campaign):
        entries[subfield.skill_id].subfields.append(subfield)
    return list(entries.values())
