"""Things typed as notes: a title, and lines such as `Answer: The Duke` below it."""

import re

from transfer.services.reading.documents import LABEL, VERBATIM, split_label
from transfer.services.reading.names import Names
from transfer.services.reading.report import Line, Report, Row, quoted

MORE = "more"


def is_labelled(line: Line, labels: Names[str]) -> bool:
    """A misspelt label counts."""
    label, colon, _ = line.text.partition(":")
    return bool(split_label(line.text, labels)[0] or (colon and labels.nearest(label[:40])))


class Labelled:
    """Gathers one row's cells from its lines. A label's value runs on to the paragraph's end."""

    def __init__(
        self,
        report: Report,
        row: Row,
        labels: Names[str],
        texts: tuple[str, ...],
        lists: tuple[str, ...],
        linked: tuple[str, ...] = (),
    ) -> None:
        self.report, self.row, self.labels = report, row, labels
        self.texts, self.lists = texts, lists  # the columns whose values can take several lines
        self.linked = linked  # and those that keep their `[[links]]`
        self.last_column, self.label_depth = "", 0
        self._pieces: dict[str, list[str]] = {}

    def add(self, line: Line, other_options: dict[str, str] | None = None) -> str:
        """Returns the person's answer, if they have chosen one of the other options for it."""
        column, words = (
            (None, "") if line.fence == VERBATIM else split_label(line.text, self.labels)
        )
        if column and self._pieces.get(column) and column not in self.lists:
            self.report.problem(line.number, f"{quoted(self.row.source)} has its {column} already.")
        elif column:
            self.put(line, column, words)
        elif self._continues(line):
            self.put(line, self.last_column, line.text, is_more=True)
        else:
            return self._ask(line, other_options or {})
        return ""

    def put(self, line: Line, column: str, words: str, *, is_more: bool = False) -> None:
        pieces = self._pieces.setdefault(column, [])
        if is_more and line.after_gap and pieces:
            pieces.append("")
        if column in self.linked and line.linked and words and line.text.endswith(words):
            words = line.linked[len(line.text) - len(words) :]
        if words:
            is_list_item = is_more and line.bulleted and column in self.texts
            pieces.append(f"- {words}" if is_list_item else words)
        if not is_more:
            self.last_column, self.label_depth = column, line.depth
        self.row.cell_lines.setdefault(column, line.number)
        self.report.extend(self.row, line.number)

    def takes(self, line: Line) -> bool:
        return is_labelled(line, self.labels) or self._continues(line)

    def has(self, column: str | None) -> bool:
        return column in self._pieces

    @property
    def awaits_value(self) -> bool:
        return bool(self.last_column) and not self._pieces[self.last_column]

    def finish(self) -> Row:
        self.row.cells |= {column: "\n".join(pieces) for column, pieces in self._pieces.items()}
        return self.row

    def _continues(self, line: Line) -> bool:
        if self.awaits_value or (
            self.last_column and line.depth > self.label_depth and line.bulleted
        ):
            return True
        looks_labelled = re.match(r"\w+(?: \w+)?:(?: |$)", line.text)
        runs_on = self.last_column in (*self.texts, *self.lists) and not line.bulleted
        return (
            runs_on and not looks_labelled and (not line.after_gap or line.depth > self.label_depth)
        )

    def _ask(self, line: Line, other_options: dict[str, str]) -> str:
        stray, label = self.report.row(line.number), LABEL.match(line.text)
        near = label and self.labels.nearest(label[1])
        columns = [self.labels.exact[near]] if near else self.texts
        free = (column for column in columns if not self._pieces.get(column))
        options = {column: f"It is the {column.replace('_', ' ')}" for column in free}
        if self.last_column in self.texts:
            options[MORE] = f"It is more of the {self.last_column.replace('_', ' ')}"
        hint = f"Did you mean {near}?" if near else "Say what it is, or begin it with a label."
        problem = f"{quoted(line.text)} has no label that is known. {hint}"
        answer = stray.ask(f"label {stray.key}", problem, options | other_options)
        if stray.left_out or not answer:
            return ""
        stray.result = (options | other_options)[answer]
        if answer == MORE:
            self.put(line, self.last_column, line.text, is_more=True)
        elif answer in options:
            self.put(line, answer, line.text[label.end() :] if label and near else line.text)
        return answer if answer in other_options else ""
