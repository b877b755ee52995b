"""The skills of those who are playing, side by side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from campaign.text import sort_key
from characters.models import Character
from characters.presenters.avatars import Avatar, avatar_of, distinct_colours, short_names
from characters.services.sheets import Ability, Sheet
from rolls.presenters.roller import common_skills
from rulebook.numbers import signed

# Reading a larger grid is slower than typing the skill's name in the box.
MOST_CELLS = 400


class Head(NamedTuple):
    id: UUID
    name: str
    short_name: str
    avatar: Avatar
    status: str
    player_id: UUID | None


class Cell(NamedTuple):
    value: str  # the character's id and the ability's key
    label: str
    level: str
    trained: bool


class SkillAcrossParty(NamedTuple):
    key: str
    name: str
    cells: tuple[Cell | None, ...]  # None where the character cannot roll it
    ends_group: bool


class Toggle(NamedTuple):
    """A specialization or subfield that the GM can say applies."""

    value: str
    label: str


class Grid(NamedTuple):
    rows: tuple[SkillAcrossParty, ...]
    toggles: tuple[Toggle, ...]
    left_out: int


def heads_of(seated: Sequence[Character], names: Mapping[Character, str]) -> list[Head]:
    colours, short = distinct_colours(seated), short_names(seated)
    return [
        Head(
            character.id,
            names[character],
            short.get(character, names[character]),
            avatar_of(character, colours),
            character.status_line,
            character.player_id,
        )
        for character in seated
    ]


def grid_of(sheets: Sequence[Sheet], heads: Sequence[Head]) -> Grid:
    """Attributes first, and then the skills that someone has or that everyone can roll."""
    if not sheets:
        return Grid((), (), 0)
    attributes, skills = sheets[0].attributes, skills_of(sheets)
    room = MOST_CELLS // len(sheets) - len(attributes)
    shown = [*attributes, *sorted(skills[:room], key=lambda skill: sort_key(skill.name))]
    columns = [_column(sheet, shown) for sheet in sheets]
    rows, toggles = [], []
    for place, heading in enumerate(shown):
        cells: list[Cell | None] = []
        for sheet, head, column in zip(sheets, heads, columns, strict=True):
            ability = column[place]
            cells.append(_cell(sheet, head, ability))
            if ability and ability.level and ability.on_topic and ability.training:
                bonus = signed(ability.on_topic.value - ability.level.value)
                label = f"{head.name}: {', '.join(ability.training.topics)} {bonus}?"
                toggles.append(Toggle(f"{head.id}:{ability.key}", label))
        ends_group = place + 1 == len(attributes)
        rows.append(SkillAcrossParty(heading.key, heading.name, tuple(cells), ends_group))
    return Grid(tuple(rows), tuple(toggles), len(skills[room:]))


def skills_of(sheets: Sequence[Sheet]) -> list[Ability]:
    """Each skill once, beginning with those that the most characters have."""
    held = [ability for sheet in sheets for ability in sheet.trained if ability.level]
    common = common_skills(sheets[0]) if sheets else []
    holders = Counter(ability.key for ability in held)
    holders.update({ability.key: len(sheets) for ability in common})
    named = {ability.key: ability for ability in (*common, *held)}
    return [named[key] for key, _ in holders.most_common()]


def _column(sheet: Sheet, shown: Sequence[Ability]) -> list[Ability | None]:
    own = {ability.key: ability for ability in (*sheet.trained, *sheet.attributes)}
    return [own.get(heading.key) or _untrained(sheet, heading) for heading in shown]


def _untrained(sheet: Sheet, heading: Ability) -> Ability | None:
    if heading.training is None:
        return None
    return sheet.skill(heading.training.skill, heading.subject_id, heading.training.subject)


def _cell(sheet: Sheet, head: Head, ability: Ability | None) -> Cell | None:
    if ability is None or ability.level is None:
        return None
    level = sheet.game.show(ability.level.value)
    return Cell(
        value=f"{head.id}:{ability.key}",
        label=f"{head.name}: {ability.name} {level}",
        level=f"{level}*" if ability.on_topic else level,
        trained=ability.training is None or ability.key in sheet.lines,
    )
