"""A large job must leave room on the disk, both for play and for its own undoing."""

import shutil
from pathlib import Path

from django.conf import settings

from rulebook.refusal import Refusal

RESERVE = 50 * 1024 * 1024


def spare_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free - RESERVE


def has_room(size: int = 0) -> bool:
    """Judged by the data folder's disk, which holds an SQLite database and all backups."""
    return size <= spare_bytes(settings.DATA_FOLDER)


def require_room(size: int = 0) -> None:
    if not has_room(size):
        raise Refusal("The server's disk is too full for that, so nothing was kept. Tell the host.")
