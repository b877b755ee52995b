"""Tells what each line of a stat block is: a name, a heading, some statistics or a note."""

import re
from bisect import bisect_right
from itertools import accumulate

from rulebook.game import Game
from transfer.services.reading.documents import PROPERTIES, is_prose, skip_title
from transfer.services.reading.report import Line, Report, Row
from transfer.services.reading.skill_names import SkillNames
from transfer.services.sheets.exporting import DETAILS
from transfer.services.sheets.gathering import Gatherer
from transfer.services.sheets.grammar import StatEntry
from transfer.services.sheets.vocabulary import ATTRIBUTES, LABELS, OTHER, SECTIONS, SKILLS

LABEL = re.compile(r"([^\W\d][^:\t,;=]{0,39}?) ?(::?|[\t,;=]| [-–—] |$)\s*")
RUN_ON = re.compile(r"(?<=[.;] )(?=(?:Skills|(?:Disa|A)dvantages|Traits|Quirks|Equipment):)")
FOOTNOTE = re.compile(r"[*†‡ ]*(?:includes?|including|conditional|bought|defaulted)\b", re.I)
SUBFIELDS = re.compile(r"Subfields?: (.+)", re.IGNORECASE)
DATE = re.compile(r"\b\d{1,4}[-/.]\d\d?[-/.]\d")
DICE = re.compile(r"\b\d+d\d*\b")
# Words that go on after a number, or small ones that no list of skills has.
SENTENCE = re.compile(
    r"\d (?-i:[a-z]{4})|\b(?:he|she|they|it|is|was|has|had|his|her)\b", re.IGNORECASE
)
UNFINISHED = re.compile(r"[-–,(\[]$|\([^)]*$|\[[^\]]*$")


class StatBlocks:
    def __init__(self, report: Report, game: Game, skills: SkillNames) -> None:
        self.report, self.skills, self.gatherer = report, skills, Gatherer(report, game, skills)
        self.attributes, self.grammar = self.gatherer.attributes, self.gatherer.grammar
        # A section that has a heading of its own lasts past empty lines. A label's does not.
        self.section, self.section_is_headed = "", False

    def read(self, parts: list[Line | Row]) -> list[list[Row]]:
        """The rows of each character."""
        at = 0
        while at < len(parts):
            part, at = parts[at], at + 1
            if isinstance(part, Row):
                self.gatherer.add_table_row(part)
                self.section = ""
                continue
            lines = [part]
            while isinstance(more := _part_at(parts, at), Line) and self._wraps(lines, more):
                lines, at = [*lines, more], at + 1
            self._read_lines(lines, _part_at(parts, at))
        return [character.rows for character in self.gatherer.characters if character.rows]

    def _wraps(self, lines: list[Line], more: Line) -> bool:
        """Whether a line only carries on from the one above, as in text copied from a page."""
        last = lines[-1].text
        if more.after_gap or more.bulleted or more.heading or lines[0].heading or len(lines) > 50:
            return False
        if self._label(more.text)[0] or self._label(lines[0].text)[0] in (OTHER, *DETAILS):
            return False
        is_in_a_name = re.search(r"\d[^,;]*[,;] [^\d,;]+$", last) and not last.endswith(".")
        is_level = re.match(r"-?\d+(?:[;,. ]|$)|[(\[]", more.text) and not last[-1].isdigit()
        return bool(UNFINISHED.search(last[-300:]) or is_in_a_name or is_level)

    def _label(self, text: str) -> tuple[str, str]:
        """The detail or section that a line's label names, and the rest of the line."""
        label = re.match(r"(Skills|Attributes)( )(?=\w)", text) or LABEL.match(text)
        if not label or label[1] in self.skills or label[1] in self.attributes:
            return "", text
        sections = (name for name, words in SECTIONS.items() if words.fullmatch(label[1]))
        kind = LABELS.get(label[1]) or next(sections, "")
        is_sentence = label[2] in (",", ";") and kind not in ("character", "class")
        return (kind, text[label.end() :]) if kind and not is_sentence else ("", text)

    def _read_lines(self, lines: list[Line], following: Line | Row | None) -> None:
        line, text = lines[0], " ".join(line.text for line in lines)
        starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
        if line.heading or (line.after_gap and not self.section_is_headed):
            self.section = ""
        first_row, offset = len(self.report.rows), 0
        for part in RUN_ON.split(text) if self._label(text)[0] not in DETAILS else [text]:
            for row, start in self._read_text(line, part, following):
                row.line = lines[bisect_right(starts, offset + start) - 1].number
            offset += len(part)
        if len(self.report.rows) > first_row:
            self.report.account_for(line.number for line in lines)

    def _read_text(
        self, line: Line, text: str, following: Line | Row | None
    ) -> list[tuple[Row, int]]:
        """Returns any rows of skills, each with where in the text it starts."""
        kind, words = self._label(text)
        if kind and not words:
            self._begin_section(line, kind)
        elif kind == "character":
            self._name(line, words)
        elif kind in DETAILS:
            # Notes can run on over the following lines. Any other detail ends with its line.
            self.section = kind if kind.endswith("notes") else ""
            self.section_is_headed = False
            self.gatherer.add(self.report.row(line.number, {kind: words}))
        elif line.fence == PROPERTIES and not any(e.is_known for e in self.grammar.entries(text)):
            skip_title(line, self.report)
        elif (topics := SUBFIELDS.fullmatch(text)) and (skill := self._last_skill):
            skill.cells["specialization"] = topics[1].rstrip(".")
            self.report.extend(skill, line.number)
        elif FOOTNOTE.match(text):
            self.gatherer.add_note(line.number, text)
        elif kind == OTHER:
            self.section, self.section_is_headed = kind, False
            self.gatherer.add_note(line.number, text)
        else:
            self.section = kind or self.section
            self.section_is_headed &= not kind
            rows = self._read_statistics(
                line, self._paired(words), following, is_labelled=bool(kind)
            )
            return [(row, start + len(text) - len(words)) for row, start in rows]
        return []

    def _begin_section(self, line: Line, kind: str) -> None:
        self.section, self.section_is_headed = kind, True
        if kind == OTHER:
            self.gatherer.add_note(line.number, line.text)
        else:
            self.report.skip(line.number, "it is a heading")

    @property
    def _last_skill(self) -> Row | None:
        rows = (row for row in self.gatherer.current.rows[-1:] if not row["specialization"])
        return next((row for row in rows if row["skill"] in self.skills), None)

    def _paired(self, text: str) -> str:
        """A table that has lost its lines: `ST DX` and then `10 13`."""
        words = text.split()
        names, numbers = words[: len(words) // 2], words[len(words) // 2 :]
        is_table = len(names) == len(numbers) > 1 and all(map(str.isdigit, numbers))
        if not (is_table and any(name in self.attributes for name in names)):
            return text
        return ", ".join(map(" ".join, zip(names, numbers, strict=True)))

    def _read_statistics(
        self, line: Line, text: str, following: Line | Row | None, *, is_labelled: bool
    ) -> list[tuple[Row, int]]:
        entries = list(self.grammar.entries(text))
        known = [e for e in entries if e.is_known and (e.has_number or e.is_statistic)]
        label, colon, rest = text.partition(": ")
        if colon and known and not entries[0].is_known and not is_labelled and len(label) < 60:
            return self._read_one_liner(line, label, rest)
        in_notes = self.section not in ("", SKILLS, ATTRIBUTES)
        is_attack = DICE.search(text) and not any(e.name in self.attributes for e in known)
        if not is_labelled and not known and self._is_name(line, text, entries, following):
            self._name(line, text, is_bare=True)
        elif in_notes and (self.section_is_headed or len(known) < len(entries)):
            column = self.section if self.section in DETAILS else "character_notes"
            self.gatherer.add(self.report.row(line.number, {column: text}))
        elif is_attack and not is_labelled:
            self.gatherer.add_note(line.number, text)
        elif line.above_table and not known and (line.heading or DATE.search(text)):
            skip_title(line, self.report)
        elif known or is_labelled or self._looks_like_skills(text, entries):
            return self._add_entries(line.number, entries)
        elif (line.above_table and not self.gatherer.current.has_numbers) or line.text.endswith(
            ":"
        ):
            skip_title(line, self.report)
        else:
            self.gatherer.add_note(line.number, text)
        return []

    def _read_one_liner(self, line: Line, label: str, text: str) -> list[tuple[Row, int]]:
        """`Orrin: Bluff +4, People +2`. Within a character, the label only groups its skills."""
        entries = list(self.grammar.entries(text))
        is_unnamed = not self.gatherer.current.has_numbers and (
            self.gatherer.current.title or not self.gatherer.current.naming
        )
        if self.gatherer.current.is_one_line or is_unnamed:
            self._name(line, label, source=label)
            self.gatherer.current.is_one_line = True
        return self._add_entries(line.number, entries)

    def _looks_like_skills(self, text: str, entries: list[StatEntry]) -> bool:
        """Then a name that is not known is a problem, and never a note."""
        if is_prose(text) and SENTENCE.search(text.partition("(")[0]):
            return False
        if self.section == SKILLS or (entries and entries[0].name in self.skills):
            return not (is_prose(text) and not any(e.has_number for e in entries))
        return any(entry.has_number and len(entry.name.split()) < 4 for entry in entries)

    def _is_name(
        self, line: Line, text: str, entries: list[StatEntry], following: Line | Row | None
    ) -> bool:
        numbered = [entry for entry in entries if entry.level]
        if is_prose(text) or len(numbered) > 1 or re.search(r"\+\d|:", text) or text in self.skills:
            return False
        if numbered and not line.heading and self.skills.nearest(numbered[0].name):
            return False
        if line.bulleted or text.startswith("sep="):
            return False
        naming = self.gatherer.current.naming
        if not self.gatherer.current.has_numbers:
            is_title = line.above_table and not line.heading and not self._has_numbers(following)
            is_deeper = naming and line.heading > naming.heading > 0
            stands_apart = line.after_gap and self._has_numbers(following)
            is_replaced = self.gatherer.current.title and (is_deeper or stands_apart)
            return not is_title and bool(not naming or is_replaced)
        if line.heading:
            return not (naming and 0 < naming.heading < line.heading)
        starts_again = isinstance(following, Line) and self._repeats_an_attribute(following)
        return starts_again or (line.after_gap and self._has_numbers(following))

    def _has_numbers(self, part: Line | Row | None) -> bool:
        if not isinstance(part, Line):
            return False
        kind, words = self._label(part.text)
        if kind in (SKILLS, ATTRIBUTES, "class", "role"):
            return True
        return any(e.is_known and e.has_number for e in self.grammar.entries(words))

    def _repeats_an_attribute(self, line: Line) -> bool:
        first = next(self.grammar.entries(self._label(line.text)[1]), None)
        given = {self.attributes.get(row["skill"]) for row in self.gatherer.current.rows[:20]} - {
            None
        }
        return bool(first and self.attributes.get(first.name) in given)

    def _name(self, line: Line, name: str, *, is_bare: bool = False, source: str = "") -> None:
        self.gatherer.add_name(line, name, is_bare=is_bare, source=source)
        self.section = ""

    def _add_entries(self, line: int, entries: list[StatEntry]) -> list[tuple[Row, int]]:
        return self.gatherer.add_entries(line, entries, are_attributes=self.section == ATTRIBUTES)


def _part_at(parts: list[Line | Row], index: int) -> Line | Row | None:
    return parts[index] if index < len(parts) else None
