from collections.abc import Iterator
from functools import partial

from rolls.models import Fact
from transfer.services.facts.exporting import COLUMNS, LISTS, fact_record, fact_records, own_labels
from transfer.services.facts.lists import TITLES, read_facts
from transfer.services.facts.planning import FactPlanner
from transfer.services.importing import Importer, Record, Write, counted, without_repeats
from transfer.services.reading.documents import read_document
from transfer.services.reading.report import Row, differences
from transfer.services.reading.skill_names import SkillNames
from transfer.services.reading.tables import Columns


class FactImporter(Importer):
    """A fact that is there already is left as it is, unless the GM takes the file's version."""

    columns = tuple(COLUMNS)
    list_columns = LISTS

    @property
    def summary(self) -> str:
        words = [counted(len(self.records), "fact")] if self.records else []
        if self.updates:
            words.append(f"changes to {counted(len(self.updates), 'fact')}")
        return ", ".join(words)

    @property
    def adds_something(self) -> bool:
        return bool(self.records or self.updates)

    def read(self) -> list[Row]:
        self.updates: list[Write] = []
        return read_facts(read_document(self.report, Columns(TITLES, self.columns)), self.report)

    def plan(self) -> None:
        self.planner = FactPlanner(self.author, SkillNames.of(self.campaign))
        stored = {
            row: fact for row in without_repeats(self.rows) if (fact := self.planner.plan(row))
        }
        self.records = [fact_record(*new) for new in self.planner.new]
        records = fact_records(Fact.objects.filter(id__in=[fact.id for fact in stored.values()]))
        for row, fact in stored.items():
            self._compare(row, fact, records[fact.id])

    def writes(self) -> Iterator[Write]:
        yield from self.planner.writes()
        yield from self.updates

    def _compare(self, row: Row, stored: Fact, record: Record) -> None:
        # A question with nothing beside it only names what is stored.
        if any(cell for column, cell in row.cells.items() if column != "question"):
            new = self.planner.read(row)
            row.differences = differences(record, own_labels(fact_record(*new)))
            if row.differences and row.is_replaced(f"update {row.key}"):
                row.result = f"Changes {stored}"
                self.updates.append(partial(new.replace_stored, self.author, stored))
                return
        row.skip("the campaign has that question already")
