"""What the rules need to know about a catalogue and a character."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

REQUIRED = "required"
OPTIONAL = "optional"


class Default(NamedTuple):
    source: Hashable  # an attribute's name, or a skill's id
    modifier: int


class SkillRule(NamedTuple):
    id: Any
    name: str
    key: str = ""  # special mechanics hang on this, so they survive a rename
    type: str = ""
    specialization: str = ""  # REQUIRED, OPTIONAL, or empty for "by approval"
    useless: bool = False
    combat: bool = False
    retired: bool = False
    defaults: tuple[Default, ...] = ()
    caps: tuple[Hashable, ...] = ()
    base: int = 0


class Training(NamedTuple):
    """One skill on one sheet, trained or not."""

    skill: SkillRule
    subject: str = ""
    points: int = 0
    typed_level: int | None = None  # a level that was typed in, which no points pay for
    topics: tuple[str, ...] = ()  # the specialization or the subfields

    @property
    def is_trained(self) -> bool:
        return bool(self.points) or self.typed_level is not None

    @property
    def name(self) -> str:
        return f"{self.skill.name} [{self.subject}]" if self.subject else self.skill.name


@dataclass(frozen=True)
class Build:
    """Everything about a character that prices a skill or sets its level."""

    catalogue: Mapping[Hashable, SkillRule] = field(default_factory=dict)
    attributes: Mapping[str, int] = field(default_factory=dict)
    trainings: tuple[Training, ...] = ()
    doubled: frozenset[Hashable] = frozenset()  # other classes' trademark skills
    regiment_size: int = 1
    is_npc: bool = False

    def trainings_in(self, skill_id: Hashable) -> list[Training]:
        return self._by_skill.get(skill_id, [])

    @cached_property
    def _by_skill(self) -> dict[Hashable, list[Training]]:
        grouped: dict[Hashable, list[Training]] = {}
        for training in self.trainings:
            grouped.setdefault(training.skill.id, []).append(training)
        return grouped


@dataclass(frozen=True)
class SubfieldEntry:
    name: str
    subjects: int = 0  # how many subjects must be named on taking it
    needs_cybergems: bool = False
    cybergems_name: str = ""


@dataclass(frozen=True)
class CatalogueEntry:
    """A skill as the game prints it, from which each campaign gets its own copy."""

    name: str
    description: str
    type: str = ""
    specialization: str = ""
    subjects: tuple[str, ...] = ()
    subfields: tuple[SubfieldEntry, ...] = ()
    defaults: tuple[Default, ...] = ()  # skills by key
    caps: tuple[str, ...] = ()
    combat: bool = False
    type_is_ruling: bool = False
    base: int = 0

    @property
    def key(self) -> str:
        return key_for(self.name)


def key_for(name: str) -> str:
    return "-".join(name.lower().replace(",", "").replace("'", "").split())


class NpcPreset(NamedTuple):
    """Levels that a game suggests for a kind of NPC."""

    name: str
    bonus: int  # in the skill that the NPC is known for
    others: tuple[tuple[str, int], ...] = ()  # further skills, by key
