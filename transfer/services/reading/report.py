"""Accounts for every line of a text: it is stored, or plainly no data, or a problem."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from campaign import limits as field_limits
from campaign.markdown import parse, split
from campaign.text import names_in_words
from rulebook.numbers import parse_integer
from rulebook.refusal import Refusal
from transfer import limits
from transfer.services.reading.cells import NO, NOTHING, YES, split_list
from transfer.services.reading.names import Names

Thing = TypeVar("Thing")
LEAVE_OUT = "leave out"
MOST_OFFERED = 12
EVERY_DIFFERENCE, REPLACE = "every difference", "replace"


@dataclass(frozen=True)
class Line:
    number: int
    text: str  # without bullets and Markdown's marks
    heading: int = 0  # its level, if it is one
    depth: int = 0  # how many lists it is inside
    bulleted: bool = False
    after_gap: bool = False  # it begins a paragraph
    above_table: bool = False
    fence: str | None = None  # the language of the fenced block that it is in
    linked: str = ""  # the text with its `[[links]]` as they were typed, if it has any


class Remark(NamedTuple):
    line: int  # 0 for the file as a whole
    text: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.text}" if self.line else self.text


class Difference(NamedTuple):
    column: str
    stored: str
    wanted: str


@dataclass(frozen=True)
class Question:
    """Something that only the person can settle. Its key outlives edits elsewhere in the text."""

    key: str
    options: Mapping[str, str]  # each answer, with the words on its button
    answer: str = ""
    title: str = ""  # of its list of answers or, with no `options`, of a box to type one in


class Report:
    def __init__(self, text: str = "", answers: Mapping[str, str] | None = None) -> None:
        self.lines = text.split("\n")
        self.answers = answers or {}
        self.whole = Row(self, 0, "", "")  # for what concerns no one line
        self.rows = [self.whole]
        self.has_table = False
        self._accounted: set[int] = set()
        self._repeats: Counter[str] = Counter()

    def row(self, line: int, cells: dict[str, str] | None = None, source: str = "") -> "Row":
        """Accounts for a line or, with a `source`, for that part of it."""
        source = source or self.lines[line - 1]
        self._repeats[source] += 1
        key = key_for(f"{source} {self._repeats[source]}")
        self.rows.append(Row(self, line, source, key, cells or {}))
        self._accounted.add(line)
        return self.rows[-1]

    def extend(self, row: "Row", *lines: int) -> None:
        """Accounts for further lines of a row."""
        row.further_lines += lines
        self.account_for(lines)

    def account_for(self, lines: Iterable[int]) -> None:
        self._accounted.update(lines)

    def skip(self, line: int, reason: str) -> "Row":
        row = self.row(line)
        row.skip(reason)
        return row

    def problem(self, line: int, text: str) -> None:
        self.row(line).problem(text)

    def answer_about(self, about: str) -> str:
        return self.answers.get(key_for(about), "")

    @property
    def takes_every_difference(self) -> bool:
        return self.answer_about(EVERY_DIFFERENCE) == REPLACE

    def offer_every_difference(self) -> None:
        if self.takes_every_difference or sum(bool(row.differences) for row in self.rows) > 1:
            words = "Use the file's version of all that differs"
            self.whole.offer(EVERY_DIFFERENCE, {REPLACE: words})

    def check_every_line(self) -> None:
        """The net under every reader, so that no line can be dropped in silence."""
        for number, line in enumerate(self.lines, start=1):
            if number not in self._accounted and re.search(r"[^\W_]", line):
                self.problem(number, f"{quoted(line)} could not be read.")

    @property
    def problems(self) -> list[Remark]:
        problems = (problem for row in self.rows if not row.left_out for problem in row.problems)
        return sorted(problems, key=lambda problem: problem.line)

    @property
    def notes(self) -> list[Remark]:
        notes = []
        for row in self.rows:
            if reason := "left out" if row.left_out else row.skipped:
                notes.append(Remark(row.line, f"Skipped {quoted(row.source)}: {reason}."))
            notes += [] if row.left_out else row.notes
        return sorted(notes, key=lambda note: note.line)


@dataclass(eq=False)
class Row:
    """One thing in the text: what it says, by column, and what becomes of it.

    A cell that cannot be read adds a problem and gives an empty value, so that the row's other
    problems are found too.
    """

    report: Report = field(repr=False)
    line: int
    source: str
    key: str
    cells: dict[str, str] = field(default_factory=dict)
    further_lines: list[int] = field(default_factory=list)
    cell_lines: dict[str, int] = field(default_factory=dict)  # for a cell on a line of its own
    essential: bool = False  # other rows depend on it, so it cannot be left out
    result: str = ""  # what it becomes, in words
    skipped: str = ""  # or why it becomes nothing
    players_read: dict[str, str] = field(default_factory=dict)  # those of its cells that they will
    differences: list[Difference] = field(default_factory=list)  # from the stored thing
    problems: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    missing_skills: list[str] = field(default_factory=list)

    @property
    def left_out(self) -> bool:
        return not self.essential and self.report.answers.get(self.key) == LEAVE_OUT

    def problem(self, text: str, column: str = "") -> None:
        self.problems.append(Remark(self.cell_lines.get(column, self.line), text))

    def note(self, text: str) -> None:
        self.notes.append(Remark(self.line, text))

    def skip(self, reason: str) -> None:
        self.skipped = reason

    @contextmanager
    def checking(self, column: str = "") -> Iterator[None]:
        """Records a refusal as this row's problem."""
        try:
            yield
        except Refusal as refusal:
            self.problem(str(refusal), column)

    def offer(self, about: str, options: Mapping[str, str], title: str = "") -> str:
        """The person's choice, or "" if they have made none. With no `options`, they type it."""
        answer = self.report.answer_about(about).strip()
        answer = answer if answer in options or not options else ""
        self.questions.append(Question(key_for(about), options, answer, title))
        return answer

    def ask(
        self,
        about: str,
        problem: str,
        options: Mapping[str, str],
        column: str = "",
        title: str = "",
    ) -> str:
        """As `offer`, but it is a problem until they choose."""
        if not (answer := self.offer(about, options, title)):
            self.problem(problem, column)
        return answer

    def settle(self, about: str, doubt: str, options: Mapping[str, str], *, is_asked: bool) -> str:
        """For a line of doubtful meaning. Unless it `is_asked`, it stays as text until they say."""
        answer = self.ask(about, doubt, options) if is_asked else self.offer(about, options)
        self.result = options.get(answer, "")
        if not (answer or is_asked):
            self.note(f"{doubt} It is kept as text.")
        return answer

    def is_replaced(self, about: str, words: str = "Use the file's version") -> bool:
        return self.report.takes_every_difference or bool(self.offer(about, {REPLACE: words}))

    def find(self, names: Names[Thing], name: str, column: str = "") -> Thing | None:
        if (named := names.get(name)) is not None:
            return named
        about = f"{names.noun} {name}"
        if (chosen := self.report.answer_about(about)) in names.exact:
            offered = [chosen]
        elif nearest := names.nearest(name):
            offered = [nearest]
        else:
            offered = list(names.exact) if len(names.exact) <= MOST_OFFERED else []
        if len(offered) == 1:
            problem = f"{name[: field_limits.NAME]}: did you mean {offered[0]}?"
        else:
            choices = f" Choose from: {'; '.join(offered)}." if offered else ""
            problem = f"{quoted(name)} is not {names.noun}.{choices}"
        options = {other: f"Use {other}" for other in offered}
        if not options:
            self.problem(problem, column)
        elif taken := self.ask(about, problem, options, column, f"In place of {quoted(name)}"):
            if self[column] == name:
                self.cells[column] = taken
            return names.exact[taken]
        return None

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def keep_marked_text(self, notes: str, *columns: str, keep_links: bool = False) -> None:
        """Players will read these columns, so what the GM has marked goes to the `notes` column."""
        for column in (column for column in columns if self[column]):
            for_players, for_gm = split(self[column], keep_links=keep_links)
            self.cells[column] = self.players_read[column] = for_players
            if not for_gm:
                continue
            self.cells[notes] = f"{self[notes]}\n\n{for_gm}".strip()
            self.note_marked_text(for_gm)

    def note_marked_text(self, text: str) -> None:
        self.note(f"Marked as the GM's, so moved to the GM notes: {quoted(text)}.")
        self.note_missing_pictures(text)

    def note_missing_pictures(self, text: str) -> None:
        pictures = parse(text).pictures if "![" in text or "<img" in text else ()
        if names := [quoted(picture.source) for picture in pictures]:
            count = f"{len(names)} pictures were" if names[1:] else "A picture was"
            self.note(f"{count} not supplied: {names_in_words(names)}.")

    def word(self, column: str) -> str:
        """For a column where a dash can only mean that there is nothing."""
        return "" if self[column].casefold() in NOTHING else self[column]

    def text(self, column: str, longest: int = field_limits.TEXT) -> str:
        if len(self[column]) > longest:
            self._wrong(column, f"has more than {longest:,} characters. Shorten it.")
        return self[column]

    def name(self, column: str, longest: int = field_limits.NAME) -> str:
        """A text that is kept on one line."""
        return " ".join(self.text(column, longest).split())

    def number(self, column: str, lowest: int, highest: int) -> int | None:
        if not self.word(column):
            return None
        try:  # a spreadsheet may write 12.00, and a book [4]
            number = parse_integer(re.sub(r"[.,]00?$", "", self[column].strip("[]")))
        except Refusal as refusal:
            self._wrong(column, f"is {quoted(self[column])}. {refusal}")
            return None
        if lowest <= number <= highest:
            return number
        self._wrong(column, f"is {number}, but can be {lowest} to {highest:,}.")
        return None

    def flag(self, column: str) -> bool:
        answer = self.word(column).casefold()
        if answer and answer not in YES | NO:
            self._wrong(column, f"is {quoted(self[column])}. Write yes or no.")
        return answer in YES

    def items(self, column: str, known: Callable[[str], bool] = lambda name: False) -> list[str]:
        """A list, in which a comma separates unless it is part of a name that is `known`."""
        with self.checking(column):
            return split_list(self.word(column), known, limits.LIST_ITEMS)
        return []

    def _wrong(self, column: str, how: str) -> None:
        self.problem(f"The {column.replace('_', ' ')} {how}", column)


def differences(stored: Mapping[str, object], wanted: Mapping[str, object]) -> list[Difference]:
    """In the columns that `wanted` has. Spacing is no difference."""
    pairs = (
        Difference(column, *("" if v is None else str(v) for v in (stored.get(column), value)))
        for column, value in wanted.items()
    )
    return [pair for pair in pairs if pair.stored.split() != pair.wanted.split()]


def quoted(text: str) -> str:
    words = " ".join(text[:1000].split()).strip(",;|\t ")
    return f"“{words if len(words) <= 60 else words[:59] + '…'}”"


def key_for(text: str) -> str:
    """Under which the answer about a row or a question is kept."""
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
