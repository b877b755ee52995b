"""An import's preview: each line of the text beside what it becomes, with problems first."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.utils.text import Truncator, capfirst

from campaign.markdown import for_players
from transfer.presenters.differences import Piece, difference
from transfer.services.importing import Importer, label_of
from transfer.services.reading.report import LEAVE_OUT, Question, Report, Row

ROWS_PER_PAGE = 50
MOST_BUTTONS = 4  # more answers than this are a list to pick from
LONGEST_TEXT = 600
MOST_EFFECTS = 30


class Choice(NamedTuple):
    value: str
    label: str


@dataclass(frozen=True)
class ShownRow:
    key: str
    line: int
    source: str
    result: str  # the first line of what it becomes
    details: str  # the other lines, each after a line break
    players_read: list[tuple[str, str]]  # each label, with all of its text
    skipped: str
    problems: list[str]
    notes: list[str]
    buttons: list[Choice]
    lists: list[tuple[str, list[Choice]]]  # each with its title
    boxes: list[Question]  # whose answers are typed
    differences: list[tuple[str, list[Piece]]]
    new_skills: list[tuple[str, list[Choice]]]


@dataclass(frozen=True)
class Preview:
    summary: str  # empty if nothing would be stored
    problems: int
    effects: list[str]
    whole: ShownRow
    page: Page
    leave_all_out: str
    digest: str
    differs: bool


def preview_of(importer: Importer, page_number: object) -> Preview:
    report = importer.report
    rows = sorted(filter(_says_something, report.rows[1:]), key=_place)
    page: Page[Any] = Paginator(rows, ROWS_PER_PAGE).get_page(str(page_number))
    page.object_list = [_shown(importer, row) for row in page]
    droppable = [row for row in rows if row.problems and not (row.left_out or row.essential)]
    problems, effects = len(report.problems), importer.effects
    if len(effects) > MOST_EFFECTS:
        effects[MOST_EFFECTS:] = [f"And {len(effects) - MOST_EFFECTS} more."]
    return Preview(
        summary=importer.summary if not problems and importer.adds_something else "",
        problems=problems,
        effects=effects,
        whole=_shown(importer, report.whole),
        page=page,
        leave_all_out="\n".join(f"{row.key}={LEAVE_OUT}" for row in droppable[:2000])
        if len(droppable) > 1
        else "",
        digest=importer.digest,
        differs=any(row.differences for row in rows),
    )


def _says_something(row: Row) -> bool:
    return any((row.result, row.skipped, row.problems, row.notes, row.questions, row.left_out))


def _place(row: Row) -> tuple[bool, bool, int]:
    return (
        row.left_out or not row.problems,
        not (row.questions or row.differences or row.left_out),
        row.line,
    )


def _shown(importer: Importer, row: Row) -> ShownRow:
    source = _source(importer.report, row)
    if row.left_out:
        undo = [Choice(f"{row.key}=", "Put it back")]
        return ShownRow(
            row.key, row.line, source, "", "", [], "Left out", [], [], undo, [], [], [], []
        )
    questions = {question.key: question for question in reversed(row.questions)}.values()
    answered = [question for question in questions if question.answer]
    shown = answered if answered and not (row.problems or row.differences) else list(questions)
    choices = [(question.title, _choices(question)) for question in shown]
    buttons = [
        choice for _, answers in choices if len(answers) <= MOST_BUTTONS for choice in answers
    ]
    if row.problems and row.line and not row.essential:
        buttons.append(Choice(f"{row.key}={LEAVE_OUT}", "Leave it out"))
    missing = row.missing_skills[:3] if importer.author.is_gm else []
    types = importer.game.skill_types.items() or [("", "")]
    is_new = not (row.problems or row.skipped)
    players_read = [(label_of(c), text) for c, text in row.players_read.items() if text and is_new]
    result = row.result
    for label, text in players_read:
        result = result.replace(f"\n{label}: {text}", "")
    result = "" if row.problems else Truncator(result).chars(LONGEST_TEXT)
    first_line = result.partition("\n")[0]
    return ShownRow(
        key=row.key,
        line=row.line,
        source=source,
        result=first_line,
        details=result.removeprefix(first_line),
        players_read=[(label, for_players(text)) for label, text in players_read],
        skipped=row.skipped and f"Skipped: {row.skipped}",
        problems=[p.text if p.line == row.line else str(p) for p in row.problems[:10]],
        notes=[capfirst(note.text) for note in row.notes[:10]],
        buttons=buttons,
        lists=[(title, answers) for title, answers in choices if len(answers) > MOST_BUTTONS],
        boxes=[question for question in shown if not (question.options or question.answer)],
        differences=[(label_of(c), difference(old, new)) for c, old, new in row.differences],
        new_skills=[
            (name, [Choice(f"{code}={name}", words) for code, words in types]) for name in missing
        ],
    )


def _choices(question: Question) -> list[Choice]:
    if question.answer:
        return [
            Choice(
                f"{question.key}=",
                f"Undo: {question.options.get(question.answer, question.answer)}",
            )
        ]
    return [Choice(f"{question.key}={key}", words) for key, words in question.options.items()]


def _source(report: Report, row: Row) -> str:
    further = sorted(set(row.further_lines) - {row.line})[:30]
    text = "\n".join([row.source, *(report.lines[line - 1] for line in further)])
    return Truncator(text[: 2 * LONGEST_TEXT].replace("\u2028", "\n")).chars(LONGEST_TEXT)
