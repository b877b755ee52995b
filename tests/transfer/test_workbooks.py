"""workbooks/facts.xlsx was saved by LibreOffice, from the readable file beside it."""

import io
from pathlib import Path

import openpyxl
import pytest

from rolls.models import Fact
from tests.helpers import words
from tests.transfer.bringing import press, preview, problems, read

WORKBOOK = (Path(__file__).with_name("workbooks") / "facts.xlsx").read_bytes()


def saved(*rows, change=lambda sheet: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file)
    return file.getvalue()


def test_what_the_person_saw_is_stored_from_the_first_sheet_that_fits(gempunks):
    page = preview(gempunks, "facts", WORKBOOK)
    assert "Skipped: it is hidden in the workbook" in words(page)
    press(gempunks, page, "Import")
    assert [(f.question, str(f.skills.get()), f.answer) for f in Fact.objects.reverse()] == [
        ("What is the toll?", "History", "15%"),
        ("When was it set?", "History", "4 March 1987"),
        ("How many boats?", "Items", "42"),
    ]


def test_another_sheet_can_be_picked_and_its_problems_have_its_own_row_numbers(gempunks):
    page = press(gempunks, preview(gempunks, "facts", WORKBOOK), "Broken")
    broken = page.context["preview"].page[0]
    assert broken.line == 3
    assert "the error #NAME?" in broken.problems[0]
    assert broken.problems[1] == "Histery: did you mean History?"
    press(gempunks, press(gempunks, page, "Leave it out"), "Import")
    assert Fact.objects.get().answer == "One line,\nthen another."


def test_a_formula_that_was_never_worked_out_is_a_problem(xina):
    content = saved(["Question", "Answer"], ["How many?", "=6*7"])
    assert (
        "Line 2: The answer is a formula with no saved value" in problems(xina, "facts", content)[0]
    )


def test_a_hidden_column_is_left_out(xina):
    def hide(sheet):
        sheet.column_dimensions["B"].hidden = True

    content = saved(["Question", "Clue", "Answer"], ["Who?", "Old", "Ann"], change=hide)
    assert read(xina, "facts", content, "clue", "answer") == [("", "Ann")]


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (7, "000", "007"),
        (-7, "00.0", "-07.0"),
        (1234.5, "#,##0.00", "1,234.50"),
        (0.5, "# ?/?", "1/2"),
        (2.3125, "# ??/??", "2 5/16"),
        (1.5, "?/?", "3/2"),
    ],
)
def test_a_number_is_read_in_its_format(xina, value, pattern, shown):
    def formatted(sheet):
        sheet["C2"].number_format = pattern

    file = saved(
        ["question", "skills", "answer"], ["How many?", "History", value], change=formatted
    )
    assert read(xina, "facts", file, "answer") == [(shown,)]
