"""The party's skills side by side, where a tap picks who rolls what."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from characters.sheets import Ability, Sheet


class GridRow(NamedTuple):
    key: str
    name: str
    cells: SafeString


def grid_rows(sheets: Sequence[Sheet]) -> list[GridRow]:
    """Every skill that someone can roll, then the attributes."""
    columns = [{a.key: a for a in sheet.rollable} for sheet in sheets]
    abilities = {key: ability for column in columns for key, ability in column.items()}
    ordered = sorted(abilities.values(), key=lambda a: (not a.skill, a.skill and a.name.casefold()))
    names = [escape(sheet.character.name) for sheet in sheets]
    return [GridRow(row.key, row.name, _cells(row, sheets, names, columns)) for row in ordered]


def _cells(
    row: Ability,
    sheets: Sequence[Sheet],
    names: list[SafeString],
    columns: list[dict[str, Ability]],
) -> SafeString:
    # Hundreds of cells, which the template engine takes ten times as long to draw.
    skill = escape(row.name)
    cells = []
    for sheet, name, column in zip(sheets, names, columns, strict=True):
        if ability := column.get(row.key):
            level = sheet.game.show(ability.rolled_at().value) + "*" * bool(ability.on_topic)
            cells.append(
                f'<td><label><input type="checkbox" name="pick" value="{sheet.character.id}:'
                f'{row.key}" aria-label="{name}: {skill} {level}">{level}</label></td>'
            )
        else:
            cells.append("<td></td>")
    return mark_safe("".join(cells))
