from itertools import islice
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model, QuerySet

from campaign.models import Picture, User
from rollkeeper.hosting.data_folder import holding, note_move_to_postgresql
from rollkeeper.hosting.upgrading import bring_up_to_date

SOURCE = "sqlite"
ROWS_PER_BATCH = 200


class Command(BaseCommand):
    """Row for row, because `dumpdata` rounds off the times by which rolls are ordered."""

    help = "Copies the data folder's SQLite database into the empty one that DATABASE_URL names."

    def handle(self, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the new PostgreSQL database first.")
        with holding(settings.DATA_FOLDER):
            _open_source()
            bring_up_to_date()
            _refuse_unless_ready()
            count = _copy_everything()
            note_move_to_postgresql(settings.DATA_FOLDER)
            _execute(["ANALYZE"])  # or queries would be planned as if every table were tiny
        self.stdout.write(f"Copied {count:,} rows. The SQLite file is as it was.")


def _open_source() -> None:
    if not settings.SQLITE["NAME"].exists():
        raise CommandError(f"There is no SQLite database in {settings.DATA_FOLDER}.")
    configured = connections.configure_settings({"default": settings.SQLITE})
    connections.settings[SOURCE] = configured["default"]


def _refuse_unless_ready() -> None:
    if User.objects.exists():
        raise CommandError("The PostgreSQL database has accounts already. Use an empty one.")
    old, new = (MigrationRecorder(connections[alias]) for alias in (SOURCE, "default"))
    if set(old.applied_migrations()) != set(new.applied_migrations()):
        raise CommandError("Run serve once without DATABASE_URL, to bring the data up to date.")


@transaction.atomic
def _copy_everything() -> int:
    """Foreign keys are checked at the commit, so the order of the tables does not matter."""
    models = apps.get_models(include_auto_created=True)
    tables = [model._meta.db_table for model in models]
    _execute(connection.ops.sql_flush(no_style(), tables))  # migrating makes a few rows
    count = sum(map(_copy, models))
    _execute(connection.ops.sequence_reset_sql(no_style(), models))
    return count


def _copy(model: type[Model]) -> int:
    table: QuerySet[Model] = QuerySet(model)
    size = 1 if model is Picture else ROWS_PER_BATCH
    rows = table.using(SOURCE).order_by().iterator(chunk_size=size)
    while batch := list(islice(rows, size)):
        table.bulk_create(batch)
    return table.count()


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
