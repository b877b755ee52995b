"""Gathers rows under the characters that they are about.

A row has a skill or an attribute with its level, or details such as the name and the notes.
"""

import re
from dataclasses import dataclass, field

from rulebook.game import Game
from transfer.services.reading.names import attribute_names
from transfer.services.reading.report import Line, Report, Row
from transfer.services.reading.skill_names import SkillNames
from transfer.services.sheets.grammar import Grammar, StatEntry
from transfer.services.sheets.vocabulary import LABELS, OWN_COLUMNS

POINT_TOTAL = re.compile(r"(?: ?[(\[]|, )(-?\d+)(?: ?(?:points?|pts?\.?)[)\]]?|[)\]])$")


@dataclass
class Gathered:
    """One character's rows."""

    rows: list[Row] = field(default_factory=list)
    naming: Line | None = None  # the line that gave its name
    title: Row | None = None  # that line's row, if nothing but its place made it a name
    has_numbers: bool = False
    is_one_line: bool = False


class Gatherer:
    def __init__(self, report: Report, game: Game, skills: SkillNames) -> None:
        self.report, self.skills, self.attributes = report, skills, attribute_names(game)
        self.grammar = Grammar(skills.__contains__, self.attributes.__contains__, game.has_bonuses)
        self.current = Gathered()
        self.characters = [self.current]
        self.named: dict[tuple[str, str], Gathered] = {}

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
        has_levels = bool(cells.keys() & {"level", "points", "relative"})
        names_a_skill = has_levels and not cells.keys() & {"skill", "attribute"}
        if name := cells.pop("name", ""):
            cells["skill" if names_a_skill else "character"] = name
        cells["skill"] = row["skill"] or row["attribute"]
        if row["skill"] in LABELS and not self.skills.mentions(row["skill"]):
            cells[str(LABELS.get(cells.pop("skill")))] = cells.pop("level", "")
        if row["character"] and not row.left_out:
            self._turn_to(row)
        wide = [column for column in cells if column not in OWN_COLUMNS and row.word(column)]
        is_numbered = row["level"] or row["points"] or row["relative"]
        typed = "" if is_numbered or self.skills.mentions(row["skill"]) else cells.pop("skill", "")
        self.add(row)
        if not row.left_out:
            self.add_cell(row.line, "; ".join([*(f"{c} {row[c]}" for c in wide), typed]))

    def _turn_to(self, row: Row) -> None:
        """A table may name the character on each of its rows, or only on the first."""
        identity = (row["character"], row["sheet_number"])
        if identity not in self.named:
            self._begin_character()
            self.current.naming = Line(row.line, row["character"])
            self.named[identity] = self.current
        self.current = self.named[identity]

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
