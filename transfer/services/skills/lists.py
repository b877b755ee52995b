"""Skills as people list them: `• Sign Language [People] (ME) – Talking with the hands.`"""

import re
from collections.abc import Iterator

from rulebook.defined.skill_lists import skills_in
from rulebook.game import Game
from rulebook.numbers import plain_dashes
from rulebook.skills import SkillRule
from transfer.services.reading.documents import PROPERTIES, is_prose, skip_title, split_label
from transfer.services.reading.labels import Labelled
from transfer.services.reading.names import Names
from transfer.services.reading.report import Line, Report, Row, quoted

LISTS = ("defaults", "caps", "subjects", "trademark_of", "subfields")
LABELS = ("type", "specialization", "description", *LISTS)
BREAK = re.compile(r" ?[–—] ?| -+ |::? |:$|\t")
BRACKETED = re.compile(r"\(([^()]{1,30})\)|\[([^\[\]]{1,30})\]")
# A comma or a semicolon that is outside any brackets.
SEPARATOR = re.compile(r"[,;](?![^()]{0,1000}\)) ?(?:and )?")
WITH_A_LIST = re.compile(r"([^()]+?) ?\(([^()]*[,;][^()]*)\)")
TITLE_WORD = re.compile(r"\b(?:skills?|list|catalogue)\b", re.IGNORECASE)
PUNCTUATION = " \t,;:|-–—−"
MOST_WORDS = 6  # in a skill's name
SKILL, DESCRIPTION, SUBFIELD = "skill", "description", "subfields"


def type_names(game: Game) -> Names[str]:
    """`PA` and `Physical, average`, and the spellings of games that it descends from: `DX/A`."""
    names = Names[str](f"a skill type ({', '.join(game.skill_types)})", [])
    for code, name in game.skill_types.items():
        family, _, grade = name.partition(", ")
        attribute = game.attribute_behind(SkillRule(None, "", type=code))
        for first in filter(None, (family, code[0], attribute)):
            names.add(f"{first}/{code[1:]}", code)
            names.add(f"{first}/{grade}", code)
        names.add(f"{grade} {family}", code)
        names.add(code, code)
    return names


class SkillList:
    """A line begins a skill, or says more about the one above it, or is a title."""

    def __init__(self, report: Report, game: Game, columns: Names[str], stored: Names) -> None:
        self.report, self.stored, self.types = report, stored, type_names(game)
        self.game, self.has_types = game, bool(game.skill_types) and not game.is_editable
        labels = ((title, c) for title, c in columns.exact.items() if c in LABELS)
        self.labels, self.columns = Names("a label", labels), columns
        codes = "|".join(game.skill_types) if self.has_types else "(?!)"
        # Without brackets a code must end its phrase, or "me" in a sentence would be one.
        self.bare_type = re.compile(
            rf"(?<=[\s,;:|-])(?:{codes})\b|(?<=[\s,;:|-])(?i:{codes})(?= ?(?:[,;:|.\t-]|$))"
            r"|(?<=[\s,;:|-])\w+/(?:Very )?\w+"
        )
        self.skills: list[Labelled | Row] = []
        self.skill: Labelled | None = None
        self.opening = Line(0, "")  # the line that began it

    def read(self, parts: list[Line | Row]) -> list[Row]:
        lines = [part for part in parts if isinstance(part, Line) and part.fence != PROPERTIES]
        self.has_bullets = any(line.bulleted and not self._label(line) for line in lines)
        self.has_described = any(not line.heading and self._is_described(line) for line in lines)
        self.is_tight = any(not line.after_gap for line in lines)
        self.first = lines[0] if lines else None
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            if isinstance(part, Row):
                self.skills.append(part)
                self.skill = None
            else:
                self._read_line(part, following if isinstance(following, Line) else None)
        return [skill if isinstance(skill, Row) else skill.finish() for skill in self.skills]

    def _read_line(self, line: Line, following: Line | None) -> None:
        column, words = split_label(line.text, self.columns)
        if column == "name" and words and line.fence != PROPERTIES:
            self._begin(line, words)
        elif self.skill and (self._label(line) or self._continues(line)):
            self.skill.add(line)
        elif line.fence == PROPERTIES or self._is_title(line, following):
            self._skip_title(line)
        elif self._label(line):
            self.report.problem(line.number, f"{quoted(line.text)} has no skill above it.")
        elif self.skill and self._describes(line):
            self.skill.put(line, DESCRIPTION, line.text, is_more=self.skill.has(DESCRIPTION))
        elif self._is_doubtful(line, following):
            self._ask(line)
        else:
            self._begin(line, line.text)

    def _skip_title(self, line: Line) -> None:
        """A bare first line may as well be a skill, so the person can say so."""
        self.skill, is_first = None, line is self.first
        about, is_bare = (
            f"title {line.text}",
            is_first and not (line.heading or is_prose(line.text)),
        )
        if is_bare and self.report.answer_about(about) == SKILL:
            self._begin(line, line.text)
        else:
            skip_title(line, self.report, is_first=is_first or _is_group(line))
        if is_bare:
            self.report.rows[-1].offer(about, {SKILL: "It is a skill"})

    def _label(self, line: Line) -> str | None:
        return split_label(line.text, self.labels)[0]

    def _continues(self, line: Line) -> bool:
        """The items of a list whose label stands alone on its line."""
        assert self.skill
        return self.skill.awaits_value or (
            self.skill.last_column in LISTS and line.depth > self.skill.label_depth
        )

    def _is_described(self, line: Line) -> bool:
        name, description = _split(line.text)
        return bool(description) and not self._label(line) and not _is_wordy(name)

    def _is_skill(self, line: Line) -> bool:
        """Whether it has the form of one: a name, and then a type or a description."""
        if WITH_A_LIST.fullmatch(_split(line.text)[0]) and SUBFIELD in self.labels:
            return not _is_wordy(line.text.partition("(")[0])
        if self._has_marks(line.text) and not _is_wordy(_split(line.text)[0].partition("(")[0]):
            return True
        if mark := self._type_mark(line.text):
            return not _is_wordy(_split(line.text[: mark.start()])[0])
        is_known = not self.has_types or _split(line.text)[0] in self.stored
        return is_known and self._is_described(line)

    def _is_title(self, line: Line, following: Line | None) -> bool:
        if self._is_skill(line) and (self.has_types or not line.above_table):
            return False
        if line.above_table or line.text in self.columns or _is_group(line):
            return True
        if line.heading or (line.text.endswith(":") and not line.bulleted):
            return not self._heads_a_skill(line, following)
        if line is not self.first or line.bulleted or not following:
            return False
        if self._heads_a_skill(line, following) or line.text in self.stored:
            return False
        stands_apart = following.after_gap and (
            self.has_types or self.has_described or self.is_tight
        )
        return self.has_bullets or stands_apart or bool(TITLE_WORD.search(line.text))

    def _heads_a_skill(self, line: Line, following: Line | None) -> bool:
        if following and self._label(following):
            return True
        if self.has_types or line.text.lower().endswith("skills"):
            return False
        if not following or following.heading:  # as the skill above it did, with nothing to add
            return bool(line.heading) and line.heading == self.opening.heading
        is_phrase = line.heading and not following.bulleted and re.search(" [a-z]", following.text)
        return bool(is_phrase or is_prose(following.text)) and not self._is_skill(following)

    def _describes(self, line: Line) -> bool:
        if self._is_skill(line) and not (self.opening.heading and not line.heading):
            return False
        if line.heading or (line.bulleted and not self.opening.heading):
            return False
        is_wrapped = line.text[0].islower() and not line.after_gap and not self._lists_names()
        is_sentence = is_prose(line.text) and not self._is_described(line)
        return is_wrapped or is_sentence or bool(self.opening.heading and not self._has_type(line))

    def _lists_names(self) -> bool:
        return not (self.skill and self.skill.has(DESCRIPTION))

    def _has_type(self, line: Line) -> bool:
        return bool(self._type_mark(line.text)) and self._is_skill(line)

    def _is_doubtful(self, line: Line, following: Line | None) -> bool:
        if self.skill and line.depth > max(self.opening.depth, 1):
            return not self._has_type(line)
        if self._is_skill(line):
            return False
        if is_prose(line.text) and not _is_name_list(line.text):
            return True
        # Among described skills, a bare line above a paragraph may head some other matter.
        heads_prose = following and is_prose(following.text) and not self._is_skill(following)
        return bool(self.has_described and heads_prose and not self.has_types)

    def _ask(self, line: Line) -> None:
        row, options = self.report.row(line.number), {SKILL: "It is a skill"}
        if self.skill:
            name = self.skill.row["name"]
            options[DESCRIPTION] = f"It describes {name}"
            options |= {SUBFIELD: f"It is a subfield of {name}"} if SUBFIELD in self.labels else {}
        problem = (
            f"{quoted(line.text)} does not look like a skill. Say what it is, or leave it out."
        )
        answer = row.ask(f"line {row.key}", problem, options)
        row.result = options.get(answer, "")
        if answer == SKILL and not row.left_out:
            self._begin(line, line.text)
        elif answer and self.skill and not row.left_out:
            self.skill.put(line, answer, line.text, is_more=self.skill.has(answer))
        elif not line.depth:
            self.skill = None

    def _begin(self, line: Line, text: str) -> None:
        pieces = [
            (piece, cells) for piece in self._several(text) for cells in self._skills_in(piece)
        ]
        for piece, cells in pieces:
            description = cells.pop(DESCRIPTION)
            row = self.report.row(line.number, cells, piece if len(pieces) > 1 else "")
            self.skill = Labelled(self.report, row, self.labels, (DESCRIPTION,), LISTS)
            self.skills.append(self.skill)
            if description:
                self.skill.put(line, DESCRIPTION, description)
        self.opening = line

    def _skills_in(self, text: str) -> list[dict[str, str]]:
        if not self.game.is_editable:
            return [self._cells(text)]
        return [
            {
                "name": s.name,
                "type": s.attribute,
                "base": str(s.base or ""),
                DESCRIPTION: s.description,
            }
            for s in skills_in(text, self.game.skill_types)
        ]

    def _several(self, text: str) -> Iterator[str]:
        """`Glaive (PA), Halberd (PA)`, or `Seafaring, Brewing, Mining`"""
        pieces = re.split(r"(?<=[)\]*])[,;] ?(?:and )?", text.rstrip(".,; "))
        if self.has_types and all(self._type_mark(piece) for piece in pieces):
            yield from pieces if len(pieces) > 1 else [text]
        elif (
            not self.has_types
            and not self._has_marks(text)
            and _is_name_list(text)
            and text not in self.stored
        ):
            yield from filter(None, SEPARATOR.split(text.rstrip(".")))
        else:
            yield text

    def _has_marks(self, text: str) -> bool:
        """Whether it gives a skill of a defined game an attribute or a base."""
        skills = skills_in(text, self.game.skill_types) if self.game.is_editable else ()
        return any(skill.attribute or skill.base for skill in skills)

    def _type_mark(self, text: str) -> re.Match[str] | None:
        brackets = list(BRACKETED.finditer(text[:300]))
        marks = [mark for mark in brackets if _inside(mark) in self.types]
        bare = self.bare_type.finditer(plain_dashes(text[:300]))
        marks += (mark for mark in bare if mark[0] in self.types)
        # A mistyped code is still a skill's line, and gets a better message than a title would.
        marks += (m for m in brackets if re.fullmatch(r"[A-Z]{1,4}|\w+/\w+", m[1] or ""))
        return marks[0] if marks else None

    def _cells(self, text: str) -> dict[str, str]:
        mark = self._type_mark(text)
        if not mark or not (self.has_types or mark.start() < len(_split(text)[0])):
            name, description = _split(text)
            listed = WITH_A_LIST.fullmatch(name)
            if listed and SUBFIELD in self.labels and name not in self.stored:
                return {"name": listed[1], SUBFIELD: listed[2], DESCRIPTION: description}
            return {"name": name, DESCRIPTION: description}
        name, rest = text[: mark.start()].strip(PUNCTUATION), text[mark.end() :].strip()
        if late_mark := re.match(r"[*†]|\[[^\[\]]*\]", rest):
            name, rest = name + late_mark[0], rest[late_mark.end() :]
        name, description = _split(name)
        description = " ".join(filter(None, [description, rest.lstrip(PUNCTUATION + ".")]))
        return {"name": name, "type": _inside(mark), DESCRIPTION: description, "typed": "yes"}


def _is_group(line: Line) -> bool:
    return not line.bulleted and bool(re.fullmatch(r"(?:\w+ ){1,3}skills", line.text, re.I))


def _split(text: str) -> tuple[str, str]:
    name, *description = BREAK.split(text, maxsplit=1)
    return name.strip(), "".join(description).strip()


def _inside(mark: re.Match[str]) -> str:
    return mark[0].strip("()[]")


def _is_wordy(name: str) -> bool:
    return len(name.split()) > MOST_WORDS or ". " in name


def _is_name_list(text: str) -> bool:
    names = SEPARATOR.split(text.rstrip(".,;"))
    alike = all(name[:1].isupper() for name in names) or not text.endswith(".")
    return (
        len(names) > 1
        and alike
        and all(len(name.partition("(")[0].split()) < 4 for name in names)
        and not (BREAK.search(text))
    )
