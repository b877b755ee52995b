"""A workbook's sheets as tab-separated text that shows what the spreadsheet showed.

One row is one line, so that a problem's line number is the sheet's own row number.
"""

import csv
import io
import re
import warnings
from dataclasses import dataclass, field
from datetime import date, datetime, time
from fractions import Fraction
from typing import IO, Any
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse
from django.utils.dateformat import format as format_date
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from rulebook.refusal import Refusal
from transfer import limits
from transfer.services.reading.tables import HIDDEN, LINE_BREAK, UNSAVED

Place = tuple[int, int]  # a row and a column, from 1

# A spreadsheet's codes for the parts of a date, and Django's.
DATE_CODES = {
    **{"yyyy": "Y", "yy": "y", "mmmm": "F", "mmm": "M", "mm": "m", "m": "n"},
    **{"dddd": "l", "ddd": "D", "dd": "d", "d": "j", "hh": "H", "h": "G", "ss": "s"},
}
LOCAL_DATE = "mm-dd-yy"  # shown in whatever order the reader's own computer uses


@dataclass
class Layout:
    """What openpyxl's fast reader leaves out. Its full one makes a cell for each merged place."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    last_filled_row: int = 0
    unsaved: set[Place] = field(default_factory=set)
    merged_down: dict[Place, int] = field(default_factory=dict)  # the last row of each


def sheets_as_text(content: bytes) -> dict[str, str]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that are not read
            return _filled_sheets(content)
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise Refusal(limits.UNREADABLE) from error


def _filled_sheets(content: bytes) -> dict[str, str]:
    parts = ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in parts.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
        raise Refusal(limits.TOO_LARGE)
    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
    reader.read_manifest()
    reader.read_workbook()
    paths = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
    if len(set(paths.values())) < len(paths) or len(paths) > limits.WORKBOOK_SHEETS:
        raise Refusal(f"A workbook can have {limits.WORKBOOK_SHEETS} sheets at most.")
    reader.read()
    texts, room, rows = {}, limits.FILE_BYTES, 0
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            layout = _layout(parts.open(paths[sheet.title]))
            if (rows := rows + max(layout.last_filled_row, 0)) > limits.LINES:
                raise Refusal(limits.TOO_LARGE)
            texts[sheet.title] = _text(sheet, layout, room)
            room -= len(texts[sheet.title])
    return {title: text for title, text in texts.items() if text.strip()}


def _layout(xml: IO[bytes]) -> Layout:
    layout = Layout()
    for _, element in iterparse(xml):
        tag, hidden = element.tag.rpartition("}")[2], element.get("hidden") in ("1", "true")
        if tag == "c" and element.find("{*}f") is not None:
            if not element.findtext("{*}v") and element.get("t") != "str":
                layout.unsaved.add(coordinate_to_tuple(element.get("r")))
        elif tag == "col" and hidden:
            last = min(int(element.get("max")), limits.COLUMNS + 1)
            layout.hidden_columns.update(range(max(int(element.get("min")), 1), last + 1))
        elif tag == "mergeCell":
            left, top, _, bottom = range_boundaries(element.get("ref"))
            layout.merged_down[top or 1, left or 1] = bottom or 1
        elif tag == "row":
            layout.hidden_rows.update([int(element.get("r"))] if hidden else [])
            if any(len(cell) for cell in element):
                layout.last_filled_row = int(element.get("r") or layout.last_filled_row + 1)
            element.clear()
    return layout


def _text(sheet: Any, layout: Layout, room: int) -> str:
    sheet.reset_dimensions()  # some programs record them wrongly
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    merged: dict[int, tuple[int, str]] = {}  # by column: down to which row, and what it shows
    rows = sheet.iter_rows(max_row=max(layout.last_filled_row, 1), max_col=limits.COLUMNS + 1)
    for row, cells in enumerate(rows, start=1):
        shown = {c: words for c, (last, words) in merged.items() if row <= last}
        for column, cell in enumerate(cells, start=1):
            if cell.value is not None or (row, column) in layout.unsaved:
                shown[column] = UNSAVED if cell.value is None else _shown(cell)
                if last := layout.merged_down.get((row, column)):
                    merged[column] = last, shown[column]
        hidden = shown.keys() if row in layout.hidden_rows else shown.keys() & layout.hidden_columns
        shown |= dict.fromkeys(hidden, HIDDEN)
        writer.writerow(shown.get(column + 1, "") for column in range(max(shown, default=0)))
        if text.tell() > room:  # one long shared string can fill every cell
            raise Refusal(limits.TOO_LARGE)
    return text.getvalue().rstrip("\n")


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"\r\n?|\n", LINE_BREAK, value)
    if isinstance(value, bool):
        return str(value).upper()
    pattern = re.sub(r'\[[^\[\]]*\]|[\\"]', "", cell.number_format[:100].split(";")[0])
    if isinstance(value, date | time):
        return _date(value, pattern.lower())
    if not isinstance(value, int | float):
        return str(value)
    if fraction := re.fullmatch(r"(# )?\?+/(\?{1,3})", pattern):
        return _fraction(value, len(fraction[2]), is_mixed=bool(fraction[1]))
    digits = re.search(r"[#,]*0+(?:\.(0+))?", pattern)
    if not digits or "E" in pattern:
        return f"{value:.15g}"
    grouping, decimals = "," if "," in digits[0] else "", len(digits[1] or "")
    width = (value < 0) + len(digits[0].lstrip("#,"))
    number = f"{value * (100 if '%' in pattern else 1):0{width}{grouping}.{decimals}f}"
    before, after = (re.sub("[_*].", "", part) for part in pattern.split(digits[0], 1))
    return f"{before}{number}{after}" if value >= 0 else f"{number}{after}"


def _fraction(value: float, places: int, *, is_mixed: bool) -> str:
    """A spreadsheet keeps a typed 1/2 as 0.5, with so many `places` for what is under the line."""
    nearest = Fraction(abs(value)).limit_denominator(10**places - 1)
    whole, part = divmod(nearest, 1) if is_mixed else (0, nearest)
    return "-" * (value < 0) + (" ".join(str(each) for each in (whole, part) if each) or "0")


def _date(value: date | time, pattern: str) -> str:
    moment = datetime.combine(date.min, value) if isinstance(value, time) else value
    pattern = "yyyy-mm-dd" if pattern == LOCAL_DATE else pattern
    codes = DATE_CODES | ({"hh": "h", "h": "g", "am/pm": "A"} if "am/pm" in pattern else {})
    codes |= {":mm": ":i", "mm:": "i:"}  # beside a colon, these are minutes
    parts = re.findall("|".join([*sorted(codes, key=len, reverse=True), "."]), pattern)
    return format_date(moment, "".join(codes.get(part, "\\" + part) for part in parts))
