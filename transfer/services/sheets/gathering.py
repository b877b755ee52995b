"""Gathers rows under the characters that they are about.

A row has a skill or an attribute with its level, or details such as the name and the notes.
"""

import re
from dataclasses import dataclass, field

from campaign.text import fold
from rulebook.game import Game
from transfer.services.reading.names import attribute_names
from transfer.services.reading.report import Line, Report, Row, quoted
from transfer.services.reading.skill_names import SkillNames
from transfer.services.sheets.exporting import DETAILS
from transfer.services.sheets.grammar import Grammar, StatEntry
from transfer.services.sheets.vocabulary import LABELS, LEVEL_COLUMNS, OWN_COLUMNS, is_numbered

POINT_TOTAL = re.compile(r"(?: ?[(\[]|, )(-?\d+)(?: ?(?:points?|pts?\.?)[)\]]?|[)\]])$")
SAME, ANOTHER = "same", "another"


@dataclass
class Gathered:
    """One character's rows."""

    rows: list[Row] = field(default_factory=list)
    naming: Line | None = None  # the line that gave its name
    title: Row | None = None  # that line's row, if nothing but its place made it a name
    has_numbers: bool = False
    is_one_line: bool = False
    first_cells: dict[str, str] = field(default_factory=dict)  # of the table's row that named it
    repeats_player: bool = False  # on more rows than its first


class Gatherer:
    def __init__(self, report: Report, game: Game, skills: SkillNames) -> None:
        self.report, self.skills, self.attributes = report, skills, attribute_names(game)
        self.grammar = Grammar(skills.__contains__, self.attributes.__contains__, game.has_bonuses)
        self.current = Gathered()
        self.characters = [self.current]
        # By name, sheet number and player. With no player, it is the last one to have that name.
        self.named: dict[tuple[str, str, str], Gathered] = {}

    def add_name(self, line: Line, name: str, *, is_bare: bool = False, source: str = "") -> None:
        self._begin_character()
        total = POINT_TOTAL.search(name[-30:])
        cells = {"character": name.removesuffix(total[0]) if total else name}
        if total:
            cells["character_notes"] = f"{total[1]} points"
        row = self.report.row(line.number, cells, source)
        self.current.naming, self.current.title = line, row if is_bare else None
        self.add(row)

    def add(self, row: Row) -> None:
        self.current.rows.append(row)
        self.current.has_numbers |= bool(row["skill"])

    def add_note(self, line: int, text: str) -> None:
        self.add(self.report.row(line, {"character_notes": text}, text))

    def add_cell(self, line: int, text: str) -> None:
        """For a cell or a label that holds what a stat block's line would."""
        self.add_entries(line, list(self.grammar.entries(text)))

    def add_entries(
        self, line: int, entries: list[StatEntry], *, are_attributes: bool = False
    ) -> list[tuple[Row, int]]:
        """Returns each row with where its entry starts. What we do not track becomes a note."""
        has_skills = any(entry.name in self.skills for entry in entries)
        is_statistics = are_attributes or any(e.is_statistic for e in entries)
        rows, others = [], []
        for entry in entries:
            if entry.is_statistic or (is_statistics and not has_skills and not entry.is_known):
                others.append(entry.source)
                continue
            cells = {
                "skill": f"{entry.name} {entry.before[0]}" if entry.before else entry.name,
                "level": entry.level,
                "points": entry.points,
                "relative": entry.relative,
                "after": "\n".join([*(group[1:-1] for group in entry.before[1:]), *entry.after]),
                "entry": entry.source,
            }
            rows.append((self.report.row(line, cells, entry.source), entry.start))
            self.add(rows[-1][0])
        if text := "; ".join(others):
            self.add_note(line, text)
            self.current.has_numbers = True
        return rows

    def add_table_row(self, row: Row) -> None:
        cells = row.cells
        has_levels = bool(cells.keys() & LEVEL_COLUMNS)
        names_a_skill = has_levels and not cells.keys() & {"skill", "attribute"}
        if name := cells.pop("name", ""):
            cells["skill" if names_a_skill else "character"] = name
        cells["skill"] = row["skill"] or row["attribute"]
        if row["skill"] in LABELS and not self.skills.mentions(row["skill"]):
            cells[str(LABELS.get(cells.pop("skill")))] = cells.pop("level", "")
        if row["character"] and not row.left_out:
            self._turn_to(row)
        wide = [column for column in cells if column not in OWN_COLUMNS and row.word(column)]
        is_one_skill = is_numbered(row) or self.skills.mentions(row["skill"])
        typed = "" if is_one_skill else cells.pop("skill", "")
        self.add(row)
        if not row.left_out:
            self.add_cell(row.line, "; ".join([*(f"{c} {row[c]}" for c in wide), typed]))

    def _turn_to(self, row: Row) -> None:
        """A table may name the character on each of its rows, or only on the first."""
        name, player = (row["character"], row["sheet_number"]), fold(row.word("player"))
        earlier = self.named.get((*name, player)) or self.named.get((*name, ""))
        if earlier and _continues(row, earlier, is_next=earlier is self.current):
            self.current = earlier
            earlier.repeats_player |= bool(player)
        else:
            self._begin_character()
            self.current.naming = Line(row.line, row["character"])
            self.current.first_cells = dict(row.cells)
        self.named[*name, player] = self.named[*name, ""] = self.current

    def _begin_character(self) -> None:
        """What stands above a name belongs to it, unless that is a character already."""
        current = self.current
        if current.title and not current.has_numbers:
            current.title.cells.clear()
            current.title.skip("taken for a title")
            current.rows.remove(current.title)
            current.naming = current.title = None
        elif current.naming:
            self.current = Gathered()
            self.characters.append(self.current)


def _continues(row: Row, earlier: Gathered, *, is_next: bool) -> bool:
    """Whether a row is about the character whose first row had the same name, or a namesake."""
    player, first = row.word("player"), earlier.first_cells
    if player and fold(player) != fold(first.get("player", player)):
        return False
    # The details of an NPC who shares the name must not land on a player's sheet.
    has_own_details = any(row[detail] not in ("", first.get(detail)) for detail in DETAILS)
    # Nor must its skills. An empty cell stands for the one above only in a run of rows.
    lacks_player = "player" in row.cells and (earlier.repeats_player or not is_next)
    may_be_an_npc = first.get("player") and not player and (has_own_details or lacks_player)
    # A name comes again in a further table, or in one that has a row for each skill.
    repeat_is_usual = row.cells.keys() != first.keys() or first.keys() & LEVEL_COLUMNS
    has_a_column_for_each_skill = first.keys() - OWN_COLUMNS.keys()
    if repeat_is_usual and not may_be_an_npc:
        return True
    if has_a_column_for_each_skill and not repeat_is_usual:
        return False
    doubt = f"{quoted(row['character'])} is named above too. Is this the same character?"
    options = {SAME: "The same character", ANOTHER: "Another of that name"}
    return row.ask(f"namesake {row['character']}", doubt, options) == SAME
