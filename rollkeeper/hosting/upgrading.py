"""An upgrade is one transaction, so one that is interrupted leaves the data as it was."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from rollkeeper.hosting import backups
from rollkeeper.hosting.files import written_whole

_to_stderr = partial(print, file=sys.stderr)


def bring_up_to_date(*, back_up: bool = True, say: Callable[[str], object] = _to_stderr) -> bool:
    """Migrates the database if it needs it, after a backup. Returns whether it did."""
    executor = MigrationExecutor(connection)
    applied = set(executor.loader.applied_migrations)
    backups.refuse_if_newer(applied, "The database")
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return False
    backup = _back_up(len(applied)) if applied and back_up else None
    where = f" As it was before, it is in {backup}" if backup else ""
    if applied:
        say(f"Upgrading the data.{where}")
    try:
        _migrate()
    except (DatabaseError, OSError) as error:
        raise CommandError(
            f"The upgrade failed, and changed nothing: {error}. "
            f"Check that the disk has room, and start again.{where}"
        ) from error
    _attempt_note().unlink(missing_ok=True)
    if applied:
        say(f"The data is upgraded.{where}")
    return True


def _back_up(migrations: int) -> Path:
    """Every attempt at one upgrade uses one name, which a note keeps until an attempt succeeds.

    Each makes the backup afresh, because people may have played on the old version in between.
    """
    note = _attempt_note()
    attempt = json.loads(note.read_text()) if note.exists() else {}
    if attempt.get("migrations") != migrations:
        attempt = {"migrations": migrations, "backup": f"before-upgrade-{backups.timestamp()}"}
        with written_whole(note) as draft:
            draft.write_text(json.dumps(attempt))
    backup = backups.own_path(attempt["backup"])
    try:
        backups.make_own(backup)
    except CommandError as error:
        earlier = f" An earlier attempt's is in {backup}" if backup.exists() else ""
        raise CommandError(
            f"The data was not upgraded, for want of a backup. {error}{earlier}"
        ) from error
    return backup


def _attempt_note() -> Path:
    return settings.DATA_FOLDER / "upgrading"


def _migrate() -> None:
    # SQLite cannot turn its foreign keys off inside a transaction. Each migration checks them.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command(_Migrate(), verbosity=0, skip_checks=True)


class _Migrate(migrate.Command):
    def migration_progress_callback(self, action: str, *arguments: Any, **options: Any) -> None:
        # PostgreSQL will not alter a table whose changed rows are still waiting to be checked.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()
