"""Finds an adventure's parts: its title, its scenes, and each thing in them with its labels.

    # The adventure          ### Fact: A question?
    ## A scene               Answer: A label and its value
    Its notes.               ### Handout: A letter

A word processor's headings arrive as plain lines, and are then known by their words and place.
"""

import re
from bisect import bisect
from dataclasses import dataclass, field, replace

from campaign.markdown import marked_lines
from campaign.markdown.marks import COMMENT
from transfer.services.adventures.vocabulary import (
    ADVENTURE,
    CHECK,
    DECEPTIONS,
    FACT,
    HANDOUT,
    HAS_TEXT,
    LABELS,
    LINKED,
    LISTS,
    NPC,
    SCENE,
    TEXT,
    TEXTS,
    TRUTH,
    TYPED,
    TYPES,
    typed,
)
from transfer.services.reading.documents import (
    PROPERTIES,
    VERBATIM,
    read_markdown,
    skip_title,
    split_label,
)
from transfer.services.reading.labels import Labelled, is_labelled
from transfer.services.reading.report import Line, Report, Row, quoted
from transfer.services.sheets.grammar import Grammar

MOST_LINES = 200  # of one thing, in a document with no headings
# A letter or a bill can well begin a line with one of these.
EVERYDAY_LABEL = re.compile(r"(total|minutes|message|note)\b", re.IGNORECASE)
NAMED_IN_PROPERTIES = re.compile(r"(?:title|aliases): *\[?[\"']?([^\]\[,\"']+)")
BOLD = re.compile(r"\s*(\*\*|__)[^*_]+\1\s*")


@dataclass(eq=False)
class Section:
    type: str
    title: str
    labelled: Labelled
    scene: "Section | None" = None
    level: int = 0
    stretches: list[list[int]] = field(default_factory=list)  # the first and last lines of its text
    verbatim: str = ""
    said: tuple[tuple[str, str], ...] = ()  # each label below its heading, with its value

    @property
    def row(self) -> Row:
        return self.labelled.row

    @property
    def has_brackets(self) -> bool:
        """Ones that may hold skills. An export escapes those that are part of a question."""
        return "\\(" not in self.row.source


class Outline:
    def __init__(self, report: Report, grammar: Grammar) -> None:
        self.report, self.grammar = report, grammar
        self.begun: set[tuple[str, str]] = set()
        self.parts: list[Section] = []
        self.scene: Section | None = None
        self.writing: Section | None = None  # the part whose text the line above was in
        self.marked: set[int] = set()  # the lines of the latest thing that are marked as the GM's

    def read(self) -> list[Section]:
        read_lines = read_markdown(self.report, self.report.lines)
        lines = [line for line in read_lines if isinstance(line, Line)]
        self.commented = _inside_comments(self.report.lines, lines)
        lines = [
            replace(line, heading=0) if line.number in self.commented else line for line in lines
        ]
        self.headings = [line.number for line in lines if line.heading]
        self._find_levels([line for line in lines if line.heading and not line.depth])
        self.lines = lines
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            if line.fence == PROPERTIES:
                skip_title(line, self.report)
            elif self._is_marked(line):
                self._keep_marked(line)
            elif begun := self._heading(line, following):
                self._begin(line, *begun)
            else:
                self._read_line(line)
        for part in self.parts:
            cells = part.labelled.finish().cells
            cells[TEXT] = part.verbatim or self._text_of(part)
            if part.type == NPC:
                cells["gm_notes"] = f"{part.row['gm_notes']}\n\n{cells.pop(TEXT)}".strip()
            part.said = tuple(sorted(c for c in cells.items() if c[1] and c[0] != "title"))
        if self.parts and not self.parts[0].title:
            self._name_untitled(self.parts[0])
        return self.parts

    def _name_untitled(self, adventure: Section) -> None:
        properties = (line.text for line in self.lines if line.fence == PROPERTIES)
        names = [named[1].strip() for named in map(NAMED_IN_PROPERTIES.match, properties) if named]
        first = next((line.text for line in self.lines if line.fence is None and line.text), "")
        if adventure.stretches and _could_be_a_title(first):
            names.append(first)
        scenes = (part.title for part in self.parts if part.type == SCENE)
        adventure.title = adventure.row.cells["title"] = [*names, *scenes, "Untitled"][0]
        adventure.row.note(
            f"The adventure has no title, so it is called {quoted(adventure.title)}."
        )

    def _find_levels(self, headings: list[Line]) -> None:
        """Scenes are the plain headings above those of things. The title is alone above them."""
        things = [
            line.heading for line in headings if typed(line.text)[0] not in ("", *HAS_TEXT[:2])
        ]
        plain = [line for line in headings if typed(line.text)[0] in ("", *HAS_TEXT[:2])]
        levels = [line.heading for line in plain]
        is_alone = plain and levels[0] < min(levels[1:], default=7)
        is_over_scenes = len(levels) > 1 and min(levels[1:]) < min(things, default=0)
        is_title = is_alone and (levels[0] == 1 or is_over_scenes)
        self.title = plain[0] if is_title or self._is_a_cover(plain) else None
        levels = levels[1:] if self.title else levels
        self.scene_level = max(min(levels), min(things, default=0) - 1) if levels else 0
        self.things_are_headed = bool(things)

    def _is_a_cover(self, headings: list[Line]) -> bool:
        """Whether the first has a Homebrewery page to itself, so that chapters share its level."""
        if len(headings) < 2 or headings[0].heading != 1:
            return False
        below = self.report.lines[headings[0].number : headings[1].number - 1]
        return "".join(below).strip() == "\\page"

    def _heading(self, line: Line, following: Line | None) -> tuple[str, str] | None:
        """The type and title of the part that the line begins, if it begins one."""
        kind, title = typed(line.text)
        if line.fence is not None or "\t" in line.text.partition(":")[0]:
            return None
        if kind == ADVENTURE and any(part.title for part in self.parts):
            kind = ""
        is_thing = self._is_headed_thing if line.heading else self._is_unheaded_thing
        if kind and is_thing(kind, line, following):
            return kind, title
        if line is self.title:
            return ADVENTURE, line.text
        if line.heading and not line.depth and line.heading <= self.scene_level:
            return SCENE, line.text
        if line.heading and not kind and TYPED.fullmatch(line.text):
            return self._ask_type(line)
        return None if self.scene_level else self._unheaded_scene(line)

    def _is_headed_thing(self, kind: str, line: Line, following: Line | None) -> bool:
        """A check or a lie needs its labels. Over prose, such a heading only heads that prose."""
        if kind not in (CHECK, *DECEPTIONS) or not following or following.heading:
            return True
        is_known = typed(line.text) in self.begun or bool(COMMENT.match(following.text))
        return is_known or is_labelled(following, LABELS[kind])

    def _is_unheaded_thing(self, kind: str, line: Line, following: Line | None) -> bool:
        part = self.parts[-1] if self.parts else None
        below = following and split_label(following.text, LABELS[kind])[0]
        if part and kind in part.labelled.labels and not self.writing:  # a label of the same word
            is_spoken_again = below == "maker" and part.labelled.has("maker")
            return kind == TRUTH and (is_spoken_again or part.labelled.has(TRUTH))
        is_in_prose = self.headings and kind not in (SCENE, ADVENTURE)
        return bool(below) or not (self.things_are_headed or line.bulleted or is_in_prose)

    def _unheaded_scene(self, line: Line) -> tuple[str, str] | None:
        is_short = _could_be_a_title(line.text)
        part = self.parts[-1] if self.parts else None
        if not is_short or line.bulleted or line.heading or (part and part.labelled.awaits_value):
            return None
        if part is None:
            return ADVENTURE, line.text
        if part.type == NPC and re.search(r"\d", line.text):
            return None
        is_bold = BOLD.fullmatch(self.report.lines[line.number - 1])
        if is_bold or part.type not in (SCENE, HANDOUT):
            return SCENE, line.text
        row = self.report.row(line.number)
        options = {SCENE: "It begins a scene", TEXT: "It is part of the text"}
        problem = f"{quoted(line.text)} may be a scene's title."
        # Only in a handout could a wrong guess show players the GM's words.
        answer = row.settle(f"scene {row.key}", problem, options, is_asked=part.type == HANDOUT)
        row.essential = True
        return (SCENE, line.text) if answer == SCENE else None

    def _ask_type(self, line: Line) -> tuple[str, str] | None:
        word, title = TYPED.findall(line.text)[0]
        if not ((near := TYPES.nearest(word)) or self.things_are_headed):
            return None
        row = self.report.row(line.number)
        kinds = [TYPES.exact[near]] if near else [FACT, NPC, CHECK, HANDOUT]
        options = {kind: f"{word} means {kind}" for kind in kinds} | {
            TEXT: "It is part of the notes"
        }
        problem = f"{quoted(word)} is not {TYPES.noun}, such as Fact, NPC, Lie, Check or Handout."
        is_a_slip = bool(near) and self.things_are_headed
        answer, row.essential = (
            row.settle(f"type {word}", problem, options, is_asked=is_a_slip),
            True,
        )
        return (answer, title) if answer in kinds else None

    def _begin(self, line: Line, kind: str, title: str) -> None:
        row = self.report.row(line.number, {"title": title})
        self.begun.add((kind, title))
        row.essential = kind in (ADVENTURE, SCENE)
        texts = tuple(column for column in TEXTS if column in LABELS[kind].exact)
        labelled = Labelled(self.report, row, LABELS[kind], texts, LISTS, LINKED)
        part = Section(kind, title, labelled, level=line.heading)
        if kind in (ADVENTURE, SCENE):
            self.scene = part if kind == SCENE else None
        part.scene, self.writing = self.scene, None
        if kind == ADVENTURE and self.parts:  # the text above its title is its own
            part.stretches = self.parts.pop().stretches
        self.parts.append(part)
        self._find_marked(part)

    def _find_marked(self, section: Section) -> None:
        """A label's value is read without its marks, so they are looked for in the typed lines."""
        self.marked = set() if section.type in HAS_TEXT else self._marked_below(section.row.line)

    def _marked_below(self, first: int) -> set[int]:
        following = self.headings[bisect(self.headings, first) :][:1] or [first + MOST_LINES]
        typed_lines = self.report.lines[first : following[0] - 1]
        return {first + number for number in marked_lines("\n".join(["", *typed_lines]))}

    def _is_marked(self, line: Line) -> bool:
        if not self.parts or line.fence == VERBATIM:
            return False
        if line.number not in self.marked:
            return line.number in self.commented
        is_quoted = self.report.lines[line.number - 1].lstrip().startswith(">")
        label = split_label(line.text, self.parts[-1].labelled.labels)[0] or typed(line.text)[0]
        return is_quoted or not label or line.number in self.commented

    def _keep_marked(self, line: Line) -> None:
        section = self.parts[-1]
        notes = section.labelled.labels.get("notes")
        if writing := self.writing or (section if section.type in HAS_TEXT else None):
            self._write(writing, line)
        elif notes or self.scene is None:
            words = line.text.replace("%%", "").removeprefix("<!--").removesuffix("-->").strip()
            section.labelled.put(line, notes or "notes", words)
        else:
            self._write(self.scene, line)
            self.writing = None

    def _read_line(self, line: Line) -> None:
        part = self.parts[-1] if self.parts else None
        around = self.scene or next((p for p in self.parts[:1] if p.type == ADVENTURE), None)
        is_beside = part and line.heading and (part.type != HANDOUT or line.heading <= part.level)
        if part and part.type == NPC and line.heading > part.level > 0:
            self._write(part, line)
        elif around and is_beside:
            self._write(around, line)
        elif self.writing and not self._follows_the_text(self.writing, line):
            self._write(self.writing, line)
        elif part is None:
            self._begin(line, ADVENTURE, "")
            self._write(self.parts[0], line)
        elif part.type in HAS_TEXT and not self._is_label(part, line):
            self._write(part, line)
        elif part.type == NPC and self._is_stat_line(part, line):
            part.labelled.put(line, "skills", line.text)
        elif not part.labelled.takes(line) and (writing := part if part.type == NPC else around):
            if writing is around:
                note = f"Kept in the notes of {quoted(writing.title)}, since it has no label."
                self.report.row(line.number).note(note)
            self._write(writing, line)
        elif part.labelled.add(line, {TEXT: "It is the scene's notes"} if around else {}):
            self._write(around or part, line)

    def _follows_the_text(self, part: Section, line: Line) -> bool:
        """A label below a handout's text is still the GM's, and must never be read out with it."""
        is_label = line.fence is None and split_label(line.text, part.labelled.labels)[0]
        if is_label and not self._is_its_own_line(part, line):
            self.writing = None
        return self.writing is None

    def _is_its_own_line(self, part: Section, line: Line) -> bool:
        """`Total: 40` is a label only among the labels of a handout that is forged or in code."""
        word = EVERYDAY_LABEL.match(line.text)
        if part.type == NPC:  # once its prose has begun, a label that it has already is more prose
            column = split_label(line.text, part.labelled.labels)[0]
            return self.writing is part and part.labelled.has(column)
        if part.type != HANDOUT or not word:
            # `GM notes:` is left in a handout's text, from which it takes all that it marks.
            return part.type == HANDOUT and line.number in self._marked_below(line.number - 1)
        if word[1].lower() == "note":
            return bool(self.writing or line.after_gap or not part.labelled.last_column)
        first = part.row.line
        end = [*self.headings[bisect(self.headings, first) :][:1], first + MOST_LINES][0]
        span = slice(
            *(bisect(self.lines, n, key=lambda other: other.number) for n in (first, end - 1))
        )
        labels = {split_label(line.text, part.labelled.labels)[0] for line in self.lines[span]}
        if labels & {"coded_by", "in_code"}:  # its message is its solution, wherever that stands
            return bool(self.writing) and word[1].lower() != "message"
        return bool(self.writing) or not labels & {"forged_by", "forged"}

    def _is_stat_line(self, npc: Section, line: Line) -> bool:
        is_more_text = npc.labelled.last_column in TEXTS and not line.after_gap
        is_taken = is_more_text or self._is_label(npc, line)
        first = next(self.grammar.entries(line.text[:300]), None)
        return bool(first and first.is_known and first.has_number) and not is_taken

    def _is_label(self, part: Section, line: Line) -> bool:
        """A misspelt one counts. Otherwise a forger's name could end up in what players read."""
        if part.labelled.awaits_value or line.fence is not None:
            return part.labelled.awaits_value
        if is_labelled(line, part.labelled.labels):
            return not self._is_its_own_line(part, line)
        # A handout's text may follow its labels at once, but a list or a later line is a value's.
        if part.type != HANDOUT or part.labelled.last_column not in TEXTS:
            return False
        is_close = line.depth or not line.after_gap
        is_more = is_close if part.stretches else line.depth and not line.after_gap
        return bool(is_more) and part.labelled.takes(line)

    def _write(self, part: Section, line: Line) -> None:
        if line.fence == VERBATIM and not part.stretches:
            part.verbatim = line.text
        elif part is self.writing and part.stretches:
            part.stretches[-1][1] = line.number
        else:
            part.stretches.append([line.number, line.number])
        self.writing = part

    def _text_of(self, part: Section) -> str:
        """The text as it was typed, with the rules and fences that the line reader skips."""
        texts, lines = [], self.report.lines
        for first, last in part.stretches:
            while first > 1 and re.match(r" *(?:```|~~~|\|[-:| ]*$)", lines[first - 2]):
                first -= 1
            while last < len(lines) and re.match(r" *(?:```|~~~|===|\|)", lines[last]):
                last += 1
            self.report.extend(part.row, *range(first, last + 1))
            texts.append("\n".join(lines[first - 1 : last]))
        return "\n\n".join(texts).strip("\n").rstrip()


def _could_be_a_title(text: str) -> bool:
    return len(text.split()) <= 8 and bool(re.fullmatch(r"[^\W_a-z][^:\t]*\w", text))


def _inside_comments(typed_lines: list[str], lines: list[Line]) -> set[int]:
    """The numbers of the lines that begin inside a comment, and so are no heading or label."""
    outside = list(typed_lines)
    for line in (line for line in lines if line.fence == VERBATIM):
        end = line.number + line.text.count("\n") + 1
        outside[line.number : end] = [""] * len(outside[line.number : end])
    text, numbers, number, place = "\n".join(outside), set[int](), 1, 0
    for comment in COMMENT.finditer(text):
        number, place = number + text.count("\n", place, comment.start()), comment.start()
        if comment[0].endswith(("%%", "-->")):
            numbers.update(range(number + 1, number + comment[0].count("\n") + 1))
    return numbers
