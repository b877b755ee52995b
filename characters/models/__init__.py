from characters.models.catalogue import (
    CharacterClass,
    Skill,
    SkillLink,
    Specialization,
    Subfield,
    Subject,
)
from characters.models.sheets import Character, Practice, SheetSkill, Topic

__all__ = [
    "Character",
    "CharacterClass",
    "Practice",
    "SheetSkill",
    "Skill",
    "SkillLink",
    "Specialization",
    "Subfield",
    "Subject",
    "Topic",
]
