"""What every import does: read a text into rows, plan what they become, and store that."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

from django.db import IntegrityError
from django.template.defaultfilters import pluralize

from campaign.models import Campaign, Event, Member
from campaign.services.bulk import write_in_batches
from campaign.services.disk import require_room
from campaign.services.permissions import acting, require_gm
from campaign.services.quotas import count_import
from campaign.services.writing import after_commit
from campaign.text import fold
from characters.models import Subject
from characters.services.subjects import subject_named
from rulebook.refusal import Refusal
from transfer import limits
from transfer.services.reading.report import Report, Row

Record = dict[str, object]  # one row of an export, by column
Write = Callable[[], object]  # stores a few things, each of them whole
Item = TypeVar("Item")

# So many rows, with so many characters to a row, are stored in about ten milliseconds.
ROWS_IN_A_LOT, CHARACTERS_TO_A_ROW = 100, 500


class Importer(ABC):
    """Reads a text as it is made. Then call `preview`, or `run`."""

    columns: Sequence[str]
    list_columns: Sequence[str] = ()
    for_players = False
    is_stored = False

    def __init__(self, author: Member, text: str, answers: Mapping[str, str] | None = None) -> None:
        if not self.for_players:
            require_gm(author)
        self.author, self.campaign, self.game = author, author.campaign, author.campaign.game
        self.text, self.report = text, Report(text, answers)
        self.records: list[Record] = []  # what would be stored, as its export would give it
        self.rows: list[Row] = []
        self._writes: list[Write] = []
        self._planned_after: int | None = None  # the campaign's latest change by then
        # Reading is the slow part, so it is done before any lock is taken.
        with self.report.whole.checking():
            rows = self.read()
            self.report.check_every_line()
            self._check_amount(rows)
            self.rows = [row for row in rows if not row.left_out]

    def preview(self) -> None:
        with self.report.whole.checking():
            if self.rows and self._planned_after is None:
                self._planned_after = self._latest_change()
                self.plan()
                self.report.offer_every_difference()
                self._writes = [] if self.report.problems else list(self.writes())

    def run(self, shown: str = "") -> bool:
        """Stores everything, and says so. It stores nothing if there is any problem.

        `shown` is the `digest` of the preview that the person agreed to. Only the first write is
        part of a caller's transaction. The rest follow it in batches, so that other tables play on.
        """
        self.preview()
        with acting(self.author):
            if self._planned_after not in (None, self._latest_change()):
                raise Refusal("The campaign changed just then. Press Import again.")
            if shown not in ("", self.digest) and not self.report.problems:
                raise Refusal("That is not what was previewed. Check it, then press Import again.")
            if self.report.problems:
                return False
            if self.adds_something:
                size = len(self.text.encode())
                require_room(size)
                if self.author.is_gm and self.author.user:
                    count_import(self.author.user, self.campaign, size)
                first, *rest = self._writes
                first()
                after_commit(partial(self._write_in_batches, rest))
        self.is_stored = True
        return True

    @property
    def digest(self) -> str:
        """Changes with the text, with what would become of any line, and with what it replaces."""
        fates = [(row.left_out, row.skipped, row.differences) for row in self.report.rows]
        decided = (self.text.strip(), sorted(self.report.answers.items()), fates, self.effects)
        return hashlib.sha256(repr(decided).encode()).hexdigest()[:20]

    @property
    def adds_something(self) -> bool:
        return bool(self.records)

    @property
    def result_url(self) -> str:
        """If one thing is stored, its page. The first write must be enough to tell."""
        return ""

    @property
    def effects(self) -> list[str]:
        """What storing would do to things that are not in the text."""
        return []

    @property
    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def read(self) -> list[Row]: ...

    @abstractmethod
    def plan(self) -> None: ...

    @abstractmethod
    def writes(self) -> Iterator[Write]:
        """If they are cut short, a new plan of the same text must hold just what is missing."""

    def _write_in_batches(self, writes: list[Write]) -> None:
        try:
            write_in_batches(partial(acting, self.author), writes, lambda write: write())
        except (Refusal, IntegrityError) as error:
            cause = error if isinstance(error, Refusal) else "The campaign changed meanwhile."
            raise Refusal(f"Only part was imported. {cause} Import again for the rest.") from error

    def _latest_change(self) -> int:
        """A plain roll changes nothing that a plan depends on."""
        changes = Event.objects.filter(campaign=self.campaign).exclude(kind=Event.Kind.ROLLED)
        return changes.order_by("-id").values_list("id", flat=True).first() or 0

    def _check_amount(self, rows: list[Row]) -> None:
        if not rows and not self.report.problems:
            raise Refusal("There is nothing to import in that.")
        if len(rows) > limits.ROWS:
            raise Refusal(f"One import takes {limits.ROWS:,} rows at most. Split it up.")
        lists = (row[column] for row in rows for column in self.list_columns if row[column])
        if sum(1 + sum(map(cell.count, ",;\n")) for cell in lists) > limits.LISTED_IN_ALL:
            raise Refusal(
                f"The lists in one import hold {limits.LISTED_IN_ALL:,} items at most. Split it up."
            )


def sheet_that_fits(sheets: Mapping[str, str], read: Callable[[str], Importer]) -> list[str]:
    """The titles of the sheets that have a table of the right kind or, if none has, of all."""
    openings = {title: "\n".join(text.split("\n", 30)[:30]) for title, text in sheets.items()}
    fitting = [title for title, text in openings.items() if read(text).report.has_table]
    return fitting or list(sheets)


def without_repeats(rows: Iterable[Row]) -> Iterator[Row]:
    first_rows: dict[tuple[tuple[str, str], ...], Row] = {}
    for row in rows:
        first = first_rows.setdefault(tuple(row.cells.items()), row)
        if first is row:
            yield row
        else:
            row.skip(f"it repeats line {first.line}")


def in_lots(items: Iterable[Item], rows_in: Callable[[Item], int]) -> Iterator[list[Item]]:
    """As many together as one write can store without holding anybody up."""
    lot, rows = list[Item](), 0
    for item in items:
        lot.append(item)
        if (rows := rows + rows_in(item)) >= ROWS_IN_A_LOT:
            yield lot
            lot, rows = [], 0
    if lot:
        yield lot


def rows_for_text(*texts: str) -> int:
    return 1 + sum(map(len, texts)) // CHARACTERS_TO_A_ROW


def subjects_named(campaign: Campaign, names: Iterable[str], *, secret: bool) -> dict[str, Subject]:
    """As `subject_named`, for many names in a few queries."""
    folds = {name: fold(name) for name in names}
    held = Subject.objects.filter(campaign=campaign, folded__in=folds.values())
    stored, subjects, new = {subject.folded: subject for subject in held}, {}, []
    for name, folded in folds.items():
        if folded not in stored:
            stored[folded] = Subject(campaign=campaign, name=name, folded=folded, secret=secret)
            new.append(stored[folded])
        elif stored[folded].secret and not secret:
            stored[folded] = subject_named(campaign, name)
        subjects[name] = stored[folded]
    Subject.objects.bulk_create(new)
    return subjects


def as_table(columns: Sequence[str], records: Iterable[Record]) -> list[Sequence[object]]:
    return [columns, *([record.get(column) for column in columns] for record in records)]


def in_words(record: Record, columns: Iterable[str]) -> str:
    """The filled cells, a line each, as a preview shows them."""
    filled = (column for column in columns if record.get(column) not in (None, ""))
    return "\n".join(f"{label_of(column)}: {record[column]}" for column in filled)


def label_of(column: str) -> str:
    return {"dc": "DC", "gm_notes": "GM notes"}.get(column) or column.replace("_", " ").capitalize()


def counted(number: int, noun: str, endings: str = "s") -> str:
    return f"{number:,} {noun}{pluralize(number, endings)}"
