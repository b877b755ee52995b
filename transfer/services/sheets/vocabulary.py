"""The words by which stat blocks and tables name a sheet's parts."""

import re

from rulebook.game import Game
from transfer.services.reading.names import Names, attribute_names, titles
from transfer.services.reading.report import Row
from transfer.services.reading.skill_names import SkillNames
from transfer.services.reading.tables import Columns
from transfer.services.sheets.exporting import DETAILS, ROSTER, SKILL_COLUMNS
from transfer.services.sheets.grammar import STATISTICS

LABELS = titles("a label", DETAILS | {"character": ("name", "character name", "NPC")})
LABELS.add("size", "regiment_size")
OTHER_COLUMNS = {
    "name": (),  # the skill's or the character's, as the other columns show
    "relative": ("RSL", "relative level", "rel"),
    "attribute": ("attributes", "stat", "statistic", "attr"),
    "difficulty": ("diff", "type"),
}
LEVEL_COLUMNS = {"level", "points", "relative"}
# Any other column is named for an attribute or a skill, and holds its level.
OWN_COLUMNS = {**SKILL_COLUMNS, **DETAILS, **ROSTER, **OTHER_COLUMNS}
SKILLS, ATTRIBUTES, OTHER = "skills", "attributes", "other"
SECTIONS = {
    SKILLS: re.compile(r"(?:\w+ )?skills?(?: list)?|combat", re.I),
    ATTRIBUTES: re.compile(r"(?:\w+ )?(?:attributes|characteristics|stats|statistics)", re.I),
    OTHER: re.compile(
        r"(?:\w+ )?(?:(?:dis)?advantages|perks|quirks|traits|features|spells|techniques|languages?"
        r"|equipment|gear|inventory|weapons|attacks?|armou?r|background|appearance|personality"
        r"|reactions|tactics|cultures?|familiarities|player|race|tags|aliases|total|points"
        r"|back ?story|bio(?:graphy)?)",
        re.I,
    ),
}


def is_numbered(row: Row) -> bool:
    return any(row[column] for column in LEVEL_COLUMNS)


def sheet_titles(game: Game, skills: SkillNames) -> Columns:
    """A table may have a row for each skill, or a row for each character and a column for each."""
    names = Names("a column", [(name, name) for name in (*STATISTICS.exact, *skills.exact)])
    for known in (attribute_names(game), titles("", OWN_COLUMNS)):
        for title, column in known.exact.items():
            names.add(title, column)
    return Columns(names, [*SKILL_COLUMNS, *DETAILS])
