"""One table of each kind, saved in the ways that people and spreadsheets save it."""

import csv
import io
from unicodedata import normalize

import openpyxl
import pytest

from tests.transfer.bringing import read

TABLES = {
    "skills": [["Name", "Type", "Description"], ["Naïve Art", "MA", 'Bold; “flat”, "plain"']],
    "sheet": [["Skill", "Level", "Specialization"], ["DX", 12, ""], ["History", 11, "café wars"]],
    "facts": [["Question", "Modifier", "Answer"], ["Who is Zoë?", -2, "A spy;\nor two, at most"]],
}
EXPECTED = {
    "skills": {"name": "Naïve Art", "type": "MA", "description": 'Bold; “flat”, "plain"'},
    "sheet": {"skill": "History", "level": 11, "points": 8, "specialization": "café wars"},
    "facts": {"question": "Who is Zoë?", "modifier": -2, "answer": "A spy;\nor two, at most"},
}


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def padded(rows):
    return [[f" {cell}\u00a0" for cell in row] for row in rows]


def decorated(rows):
    return [["Our house list", "", ""], ["", "", ""], rows[0], [], *rows[1:], ["", "", ""]]


WAYS = {
    "pasted from a spreadsheet": lambda rows: as_text(rows, delimiter="\t"),
    "pasted from a chat": lambda rows: f"```csv\n{as_text(rows)}```",
    "UTF-8": lambda rows: as_text(rows, lineterminator="\n").encode(),
    "UTF-8 with a mark": lambda rows: as_text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: as_text(rows, delimiter="\t").encode("utf-16"),
    "Windows-1252": lambda rows: as_text(rows, delimiter=";").encode("cp1252"),
    "old Mac line ends": lambda rows: as_text(rows, lineterminator="\r", quoting=1).encode(),
    "accents apart, as macOS has them": lambda rows: normalize("NFD", as_text(rows)),
    "xlsx": as_workbook,
    "xlsx with a title": lambda rows: as_workbook(decorated(rows)),
    "a title and empty rows": lambda rows: as_text(decorated(rows)),
    "a row of totals": lambda rows: as_workbook([*rows, ["Total:", 23, ""]]),
    "spaces": lambda rows: as_text(padded(rows)),
    "capitals": lambda rows: as_text([[title.upper() for title in rows[0]], *rows[1:]]),
    "other column order": lambda rows: as_text([row[::-1] for row in rows]),
    "a typographic minus": lambda rows: as_text(rows).replace("-2", "−2"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_each_way_gives_the_same_result(xina, kind):
    expected, rows = EXPECTED[kind], TABLES[kind]
    options = {"player": xina.player} if kind == "sheet" else {}
    results = {
        way: read(xina, kind, save(rows), *expected, **options)[-1] for way, save in WAYS.items()
    }
    assert results == dict.fromkeys(WAYS, tuple(expected.values()))
