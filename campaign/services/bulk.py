"""Long writes, made so that other tables play on: SQLite has one write lock for them all."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from time import monotonic
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

from campaign.models import SearchTextField

Item = TypeVar("Item")

BATCH_SECONDS = 0.025
ROWS_TOGETHER = 200
# Both databases' drivers take these values as they are.
PLAIN = (
    models.CharField,
    models.TextField,
    models.IntegerField,
    models.BooleanField,
    models.FloatField,
)
PRAGMAS_FOR_LOADING = {
    # Random ids scatter each batch over every index, which the usual 2 MB cannot hold.
    "cache_size": -32000,
    # A batch need not wait for the disk. The first ordinary commit after it makes it durable.
    "synchronous": "NORMAL",
    # Batches change the same pages again and again, so several are copied to the file at once.
    "wal_autocheckpoint": 8000,
}


def write_in_batches(
    begin: Callable[[], AbstractContextManager[object]],
    items: Iterable[Item],
    write: Callable[[Item], object],
) -> None:
    """Writes each item in order, and lets other writers have their turn every few milliseconds.

    `begin` opens a `writing` block, as in `partial(acting_as_gm, gm)`. Call this outside any other
    such block, which would hold the lock throughout. Each item is stored whole, but a failure
    leaves the earlier batches stored: check everything first, and make the job safe to run again.
    """
    waiting = deque(items)
    while waiting:
        with begin():
            deadline = monotonic() + BATCH_SECONDS
            write(waiting.popleft())
            while waiting and monotonic() < deadline:
                write(waiting.popleft())


@contextmanager
def tuned_for_loading() -> Iterator[None]:
    """For batches that nobody can see until a later commit says that they are all there."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor, ExitStack() as afterwards:
        for name, value in PRAGMAS_FOR_LOADING.items():
            (usual,) = cursor.execute(f"PRAGMA {name}").fetchone()
            afterwards.callback(cursor.execute, f"PRAGMA {name} = {usual}")
            cursor.execute(f"PRAGMA {name} = {value}")
        yield


class BulkInsert:
    """Inserts a great many rows. `bulk_create` spends most of its time building SQL for each value.

    It has two steps so that only `execute`, the quick one, needs the write lock.
    """

    def __init__(self, model: type[models.Model]) -> None:
        self.connection = connection = connections[DEFAULT_DB_ALIAS]
        fields = [f for f in model._meta.concrete_fields if not isinstance(f, models.AutoField)]
        self.searched = [field for field in fields if isinstance(field, SearchTextField)]
        self.values_of = attrgetter(*(field.attname for field in fields))
        self.adapters = [
            (i, self._adapter(f)) for i, f in enumerate(fields) if not isinstance(f, PLAIN)
        ]
        quote = connection.ops.quote_name
        self.sql = (
            f"INSERT INTO {quote(model._meta.db_table)} "
            f"({', '.join(quote(str(field.column)) for field in fields)}) VALUES "
        )
        self.row_sql = f"({', '.join(['%s'] * len(fields))})"

    def prepare(self, rows: Iterable[Any]) -> list[list[Any]]:
        """Takes instances, or anything else with an attribute for each column."""
        prepared = []
        for row in rows:
            for field in self.searched:
                field.pre_save(row, add=True)
            values = list(self.values_of(row))
            for place, adapt in self.adapters:
                if values[place] is not None:
                    values[place] = adapt(values[place])
            prepared.append(values)
        return prepared

    def execute(self, prepared: list[list[Any]]) -> None:
        with self.connection.cursor() as cursor:
            cursor.executemany(self.sql + self.row_sql, prepared)

    def execute_together(self, prepared: list[list[Any]]) -> None:
        """For a table with a full-text index, which SQLite flushes after every statement."""
        with self.connection.cursor() as cursor:
            for start in range(0, len(prepared), ROWS_TOGETHER):
                rows = prepared[start : start + ROWS_TOGETHER]
                cursor.execute(self.sql + ", ".join([self.row_sql] * len(rows)), [*chain(*rows)])

    def _adapter(self, field: models.Field) -> Callable[[Any], Any]:
        adapt = partial(field.get_db_prep_save, connection=self.connection)
        return lru_cache(4096)(adapt) if field.is_relation else adapt
