"""Facts typed as notes: each question on a line, with labelled lines such as `Answer:` below."""

import re
from dataclasses import replace

from transfer.services.facts.exporting import COLUMNS, LISTS, TEXTS
from transfer.services.reading.documents import PROPERTIES, skip_title, split_label
from transfer.services.reading.labels import Labelled
from transfer.services.reading.names import titles
from transfer.services.reading.report import Line, Report, Row, quoted

TITLES = titles("a column", COLUMNS)
# A question, and perhaps its skills in brackets, or a labelled line run on after it.
QUESTION = re.compile(r"(.*?\?[\"”’']?)(?: ?[(\[](.*)[)\]]|(?:[\s–—-]++|$)(\w+:.*)?)")


def read_facts(parts: list[Line | Row], report: Report) -> list[Row]:
    facts: list[Labelled | Row] = []
    fact: Labelled | None = None
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        if isinstance(part, Row):
            facts.append(part)
            fact = None
        elif part.fence != PROPERTIES and _is_question(part, following, fact):
            facts.append(fact := _begin(part, report))
        elif fact and not part.heading and not (part.above_table and part.after_gap):
            fact.add(part)
        elif fact and part.heading and part.text in TITLES:
            fact.add(replace(part, text=f"{part.text.rstrip(':')}:"))
        elif split_label(part.text, TITLES)[0] and not part.text.endswith(":") and not part.fence:
            report.problem(part.number, f"{quoted(part.text)} has no question above it.")
        else:
            fact = None
            skip_title(part, report, is_first=part is parts[0] and "?" not in part.text)
    return [fact if isinstance(fact, Row) else fact.finish() for fact in facts]


def _is_question(line: Line, following: Line | Row | None, fact: Labelled | None) -> bool:
    column, words = split_label(line.text, TITLES)
    if column:
        return column == "question" and bool(words)
    if fact and fact.awaits_value:
        return False
    below = split_label(following.text, TITLES)[0] if isinstance(following, Line) else None
    has_labels = below not in (None, "question")
    stands_apart = line.after_gap or line.heading or not fact
    if not QUESTION.fullmatch(line.text):
        is_heading = line.heading and line.text in TITLES
        is_new = line.heading or not fact or (line.after_gap and fact.has(below))
        return bool(has_labels and is_new and not is_heading)
    if stands_apart or line.bulleted or not fact or fact.last_column not in TEXTS:
        return True
    # Directly below an answer, it may be that answer's last line.
    return bool(has_labels and (fact.has(below) or below in ("kind", "skills", "answer")))


def _begin(line: Line, report: Report) -> Labelled:
    words = split_label(line.text, TITLES)[1]
    asked = QUESTION.fullmatch(words)
    row = report.row(line.number, {"question": asked[1] if asked else words})
    fact = Labelled(report, row, TITLES, TEXTS, LISTS)
    if asked and asked[2]:
        row.cells["bracketed"] = asked[2]
    elif asked and asked[3]:
        fact.add(replace(line, text=asked[3]))
    return fact
