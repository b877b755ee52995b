"""Backups of everything. Each engine has a module with the same few functions.

One that the host asks for is a single file. Those that the server makes for itself are folders,
which share their pictures.
"""

import sqlite3
import threading
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.template.defaultfilters import filesizeformat

from campaign.services.disk import spare_bytes
from rollkeeper.hosting.backups import folders, postgresql, sqlite
from rollkeeper.hosting.files import bytes_in, remove, written_whole

DAILY_BACKUPS_KEPT = 14
AFTER_PLAY_BACKUPS_KEPT = 7
# A version whose data lacks this migration can restore only a single file.
FIRST_WITH_FOLDERS = ("campaign", "0009_pages")

# Two at once would each write the newest pictures.
_one_at_a_time = threading.Lock()


def back_up(target: Path) -> Path:
    """To one new file."""
    if target.exists():
        raise CommandError(f"{target} already exists. Choose another name.")
    _write_file(target)
    return target


def own_path(name: str) -> Path:
    own_folder().mkdir(mode=0o700, exist_ok=True)
    return own_folder() / f"{name}{engine().SUFFIX}"


def own_folder() -> Path:
    return settings.DATA_FOLDER / "backups"


def own_backups() -> list[Path]:
    """The newest first."""
    modified = {}
    for path in own_folder().glob("[a-z]*"):
        with suppress(FileNotFoundError):
            modified[path] = path.stat().st_mtime
    return sorted(modified, key=modified.__getitem__, reverse=True)


def make_own(target: Path) -> None:
    """In a form that the version which stored the data can restore. It replaces any `target`."""
    with _one_at_a_time:
        if FIRST_WITH_FOLDERS in MigrationRecorder(connection).applied_migrations():
            _write_folder(target)
        else:
            _write_file(target)


def back_up_daily() -> None:
    _add_to_series("daily", f"{datetime.now(UTC):%Y-%m-%d}", DAILY_BACKUPS_KEPT)


def back_up_after_play() -> None:
    """A series of its own, so that it never replaces a daily backup from before some mistake."""
    _add_to_series("after-play", timestamp(), AFTER_PLAY_BACKUPS_KEPT)


def last_failure() -> str | None:
    """Why the server's latest backup of its own failed, if it did."""
    with suppress(FileNotFoundError):
        return _failure_note().read_text(encoding="utf-8") or "The disk may be full."
    return None


def restore(backup: Path) -> Path | None:
    """Returns where the data that it replaced is kept, if there was any."""
    files, database = [], backup
    if backup.is_dir():
        files, database = folders.checked_files(backup), folders.database_in(backup, engine())
    if not database.is_file():
        raise CommandError(f"There is no file at {database}.")
    applied = engine().migrations_in(database)
    if ("campaign", "0001_initial") not in applied:
        raise CommandError(f"{backup} is not a Rollkeeper backup.")
    refuse_if_newer(applied, str(backup))
    if not backup.is_dir() and FIRST_WITH_FOLDERS in applied and engine().lacks_pictures(backup):
        raise CommandError(f"{backup} is only part of a backup. Restore the folder that held it.")
    kept = _keep_live_data()
    if connection.vendor == "sqlite":
        _require_room(bytes_in(backup), settings.DATA_FOLDER, "Restoring")
    engine().load(database, folders.contents(backup, files) if backup.is_dir() else None)
    return kept


def refuse_if_newer(applied: set[tuple[str, str]], what: str) -> None:
    if applied - set(MigrationLoader(None).disk_migrations):
        raise CommandError(f"{what} comes from a newer Rollkeeper. Upgrade this one first.")


def engine() -> ModuleType:
    return sqlite if connection.vendor == "sqlite" else postgresql


def timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"


def _write_file(target: Path) -> None:
    _require_room(engine().size(), target.parent)
    with written_whole(target) as draft:
        engine().dump(draft)


def _write_folder(target: Path) -> None:
    earlier = [path for path in own_backups() if path.is_dir()]
    files = folders.picture_files(_query)
    new = sum(file.size for file in files if not folders.holder_of(file, earlier))
    require_room = partial(_require_room, folder=target.parent)
    require_room(max(0, engine().size() - sum(file.size for file in files)) + new)
    folders.write(target, engine(), earlier, require_room)


def _require_room(size: int, folder: Path, job: str = "A backup") -> None:
    """Play must be able to go on, so a backup may not use the disk's reserve."""
    if size > (spare := spare_bytes(folder)):
        raise CommandError(
            f"{job} needs about {filesizeformat(size)}, and the disk of {folder} has "
            f"{filesizeformat(max(0, spare))} to spare. Make room there."
        )


def _keep_live_data() -> Path | None:
    if not engine().has_data():
        return None
    kept = own_path(f"before-restore-{timestamp()}")
    try:
        make_own(kept)
    except (DatabaseError, sqlite3.DatabaseError):
        if connection.vendor != "sqlite":
            raise
        sqlite.copy_as_it_is(kept)  # it is damaged, which may be the reason for restoring
    return kept


def _add_to_series(series: str, label: str, kept: int) -> None:
    """Makes the backup if it is missing, and only then lets the oldest go."""
    try:
        newest = own_path(f"{series}-{label}")
        if newest.exists():
            return
        make_own(newest)
    except Exception as error:
        # In a file, because the pages that show it may be served by other processes.
        _failure_note().write_text(str(error), encoding="utf-8")
        raise
    _failure_note().unlink(missing_ok=True)
    # Any with a later date, from when the clock was wrong, must not push out the real ones.
    so_far = (path for path in newest.parent.glob(f"{series}-*{newest.suffix}") if path <= newest)
    for old in sorted(so_far)[:-kept]:
        remove(old)


def _failure_note() -> Path:
    return settings.DATA_FOLDER / "backup_failed"


def _query(sql: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()
