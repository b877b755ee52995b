"""Tables: which row is a header, what its columns mean, and the rows below it."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from campaign.web.spreadsheets import unescape
from transfer import limits
from transfer.services.reading.cells import TOTALS
from transfer.services.reading.names import Names, bare
from transfer.services.reading.report import LEAVE_OUT, Line, Report, Row, quoted

# What a workbook's text has in place of a line break, a hidden cell and a formula with no value.
LINE_BREAK = "\u2028"
HIDDEN = "(hidden in the workbook)"
UNSAVED = "#UNSAVED!"
ERROR = re.compile(r"#(?:NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!|N/A)|Err:\d{3}")

ALIGNED = "  "  # as a separator: columns that are lined up with spaces
SEPARATORS = ("\t", ",", ";", "|", ALIGNED)
HEADER_SEARCH = 100  # filled lines
LONGEST_HEADER = 4_000
NUMBER = re.compile(r"[-+−–]?\d+")
RULE = re.compile(r"[\s|:=+-]*")


@dataclass(frozen=True)
class Columns:
    titles: Names[str]
    offered: Sequence[str]  # what the person can say that an unknown column holds


class Record(NamedTuple):
    line: int
    last_line: int
    cells: list[str]
    after_gap: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell and cell != HIDDEN]


def find_header(lines: list[str], columns: Columns) -> tuple[int, str] | None:
    """The index and separator of the first header of a CSV table, or of its like."""
    filled = [index for index, line in enumerate(lines) if re.search(r"\w", line)][:HEADER_SEARCH]
    for place, index in enumerate(filled):
        below = "".join(lines[index + 1 : index + 2])
        if "|" in lines[index] and "-" in below and "+" not in below and RULE.fullmatch(below):
            return None  # it is a Markdown table, and so this is Markdown
        following = "".join(lines[other] for other in filled[place + 1 : place + 2])
        known = {sep: _known(lines[index], following, sep, columns) for sep in SEPARATORS}
        separator = max(known, key=known.__getitem__)
        if known[separator] > 1 or (known[separator] and place < 5):
            return index, separator
    return None


def _known(line: str, following: str, separator: str, columns: Columns) -> int:
    """How many known titles a line has, if it could be a header."""
    cells = split(line[:LONGEST_HEADER], separator)
    filled = [cell for cell in cells if cell]
    known = sum(cell in columns.titles for cell in filled)
    if len(filled) < 2 or not known or any(map(NUMBER.fullmatch, filled)):
        return 0
    if known > 1:
        return known
    # One known word is weak evidence: `Name,Oswin` above `DX,13` is a label and not a title.
    below = split(following[:LONGEST_HEADER], separator)
    is_wordy = any(len(cell) > 25 or re.search(r"[\d:?(]", cell) for cell in filled)
    is_labelled = filled[0] in columns.titles and below[0] in columns.titles and len(filled) == 2
    return int(len(below) == len(cells) and not is_wordy and not is_labelled)


def split(line: str, separator: str) -> list[str]:
    if separator == ALIGNED:
        return re.split(r"\s{2,}", line.strip())
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), None) or [""]
    return [cell.strip() for cell in cells]


def delimited_records(report: Report, start: int, separator: str) -> Iterator[Record]:
    lines = (line + "\n" for line in report.lines[start:])
    if separator == ALIGNED:
        lines, separator = ("\t".join(split(line, ALIGNED)) for line in lines), "\t"
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    after_gap = False
    while (first := start + reader.line_num + 1) <= len(report.lines):
        try:
            cells = next(reader)
        except csv.Error:
            cells = _loosely(report, first, start + reader.line_num, separator)
        cells = [unescape(cell.replace(LINE_BREAK, "\n").strip()) for cell in cells]
        if not (is_empty := bool(RULE.fullmatch("".join(cells)))):
            yield Record(first, start + reader.line_num, cells, after_gap)
        after_gap = is_empty


def _loosely(report: Report, first: int, last: int, separator: str) -> list[str]:
    """A record that breaks CSV's rules for quotation marks, where it can mean only one thing."""
    line = report.lines[first - 1]
    if first == last and separator in "\t|":  # pasted tables do not double their marks
        return line.split(separator)
    padded = rf'(?:\s*+(?:"(?:[^"]|"")*+"\s*+|[^"{separator}]*+)(?:{separator}|$))++'
    if first == last and len(line) <= limits.TYPED_LINE and re.fullmatch(padded, line):
        return split(line, separator)
    row = report.row(first)
    report.extend(row, *range(first + 1, last + 1))
    row.problem(
        "A cell opens a quotation mark and does not end by closing it. "
        'Write a quotation mark inside a cell twice: "She said ""no""."'
    )
    return []


def read_table(records: list[Record], columns: Columns, report: Report) -> Iterator[Line | Row]:
    """The first record is a header. A later one begins another table, with its own columns."""
    starts = [
        0,
        *(i for i in range(1, len(records)) if _is_header(records[i], records[0], columns)),
    ]
    for start, end in zip(starts, [*starts[1:], len(records)], strict=True):
        header, *body = records[start:end]
        meanings = _meanings(header, body, columns, report)
        for record in body:
            lone = record.filled[0] if len(record.filled) == 1 else ""
            is_labelled = len(record.cells) == 1 and ": " in lone
            if not record.filled:
                report.skip(record.line, "it is hidden in the workbook")
            elif record is body[-1] and _is_totals(record):
                report.skip(record.line, "it is a row of totals")
            elif lone and (record.after_gap or is_labelled) and record.line == record.last_line:
                # A title, a remark or a footer, as likely as a row.
                is_title = record is body[-1] and end < len(records)
                yield Line(record.line, lone, after_gap=True, above_table=is_title)
            else:
                yield _row(record, meanings, report)


def _is_totals(record: Record) -> bool:
    words = [cell for cell in record.filled if not NUMBER.fullmatch(cell)]
    return len(words) == 1 and len(record.filled) > 1 and bare(words[0]) in TOTALS


def _is_header(record: Record, first: Record, columns: Columns) -> bool:
    filled = record.filled
    if record.cells == first.cells or len(filled) < 2:
        return record.cells == first.cells
    if record.after_gap and not any(map(NUMBER.fullmatch, filled)):
        return 2 * sum(cell in columns.titles for cell in filled) > len(filled)
    return all(cell in columns.titles for cell in filled)


def _meanings(header: Record, body: list[Record], columns: Columns, report: Report) -> list[str]:
    """Each column's name. It is "" for one that is left out."""
    row = report.skip(header.line, "")
    report.extend(row, *range(header.line + 1, header.last_line + 1))
    row.essential = report.has_table = True
    if len(header.cells) > limits.COLUMNS and any(header.cells[limits.COLUMNS :]):
        row.problem(f"A table has {limits.COLUMNS} columns at most. Delete the others.")
    used = {place for record in body for place, cell in enumerate(record.cells) if cell}
    meanings: list[str] = []
    for place, title in enumerate(header.cells[: limits.COLUMNS]):
        meaning = columns.titles.get(title) or ""
        if title == HIDDEN:
            row.note(f"Column {place + 1} is hidden in the workbook, so it is left out.")
        elif meaning in meanings or not meaning:
            free = [name for name in columns.offered if name not in meanings]
            meaning = _ask_meaning(row, place, title, free, columns) if place in used else ""
        meanings.append(meaning)
    row.result = f"Columns: {', '.join(filter(None, meanings))}"
    return meanings


def _ask_meaning(row: Row, place: int, title: str, free: list[str], columns: Columns) -> str:
    name = title or str(place + 1)
    if title in columns.titles:
        name, problem = str(place + 1), f"Two columns hold {columns.titles.get(title)}."
    elif title:
        near = columns.titles.nearest(title)
        problem = f"Column {quoted(title)} is not known."
        if near:
            problem += f" Did you mean {near}?"
    else:
        problem = f"Column {name} has no title."
    options = {LEAVE_OUT: f"Leave out column {name}"}
    options |= {column: f"{name} holds {column.replace('_', ' ')}" for column in free}
    answer = row.ask(
        f"column {name}",
        f"{problem} Say what it holds, or leave it out.",
        options,
        title=f"Column {name}",
    )
    return "" if answer == LEAVE_OUT else answer


def _row(record: Record, meanings: list[str], report: Report) -> Row:
    row = report.row(record.line)
    report.extend(row, *range(record.line + 1, record.last_line + 1))
    for column, cell in zip_longest(meanings, record.cells):
        cell = "" if cell in (None, HIDDEN) else cell
        if column is None and cell:
            row.problem(
                f"{quoted(cell)} is past the last column. Give its column a title, or put "
                "quotation marks round a cell that holds the separator."
            )
            break
        if column and (cell == UNSAVED or ERROR.fullmatch(cell)):
            fault = "with no saved value" if cell == UNSAVED else f"that shows the error {cell}"
            row.problem(f"The {column} is a formula {fault}. Type what it should say.")
        elif column:
            row.cells[column] = cell
    return row
