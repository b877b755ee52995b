"""A backup as a folder: the database without its pictures' bytes, and a file for each picture.

A picture never changes, so a file that an earlier backup has is a hard link to that one. The disk
holds it once, and yet every folder is whole, and can be copied or deleted by itself.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from uuid import UUID

from django.core.management import CommandError

from rollkeeper.hosting.files import flush, folder_written_whole

Query = Callable[[str], list[Any]]

TABLE = "campaign_picture"
BYTE_COLUMNS = ("content", "preview")
PICTURES = "pictures"
INDEX = "pictures.json"


class BackedUpPicture(NamedTuple):
    id: str
    column: str
    size: int

    def under(self, backup: Path) -> Path:
        return backup / PICTURES / f"{self.id}.{self.column}.webp"

    def is_whole_in(self, backup: Path) -> bool:
        path = self.under(backup)
        return path.is_file() and path.stat().st_size == self.size


def database_in(backup: Path, engine: ModuleType) -> Path:
    return backup / f"database{engine.SUFFIX}"


def picture_files(query: Query) -> list[BackedUpPicture]:
    lengths = ", ".join(f"length({column})" for column in BYTE_COLUMNS)
    return [
        BackedUpPicture(UUID(str(picture_id)).hex, column, size)
        for picture_id, *sizes in query(f"SELECT id, {lengths} FROM {TABLE}")
        for column, size in zip(BYTE_COLUMNS, sizes, strict=True)
        if size
    ]


def holder_of(file: BackedUpPicture, backups: list[Path]) -> Path | None:
    return next((backup for backup in backups if file.is_whole_in(backup)), None)


def write(
    target: Path, engine: ModuleType, earlier: list[Path], check: Callable[[int], None]
) -> None:
    """`check` is told the size of each picture that must be written, and may refuse it."""
    with (
        folder_written_whole(target) as draft,
        engine.dumped_without_pictures(database_in(draft, engine)) as query,
    ):
        (draft / PICTURES).mkdir()
        files = picture_files(query)
        for file in files:
            if not _link(file, earlier, draft):
                check(file.size)
                ((content,),) = query(f"SELECT {file.column} FROM {TABLE} WHERE id = '{file.id}'")
                file.under(draft).write_bytes(content)
                flush(file.under(draft))
        (draft / INDEX).write_text(json.dumps(files))
        for path in draft.iterdir():
            if path.is_file():
                flush(path)


def checked_files(backup: Path) -> list[BackedUpPicture]:
    """Refuses a folder that was not copied whole."""
    try:
        files = [BackedUpPicture(*entry) for entry in json.loads((backup / INDEX).read_bytes())]
        files = [file._replace(id=UUID(file.id).hex) for file in files]
    except (FileNotFoundError, ValueError, TypeError) as error:
        raise CommandError(f"{backup} is not a whole Rollkeeper backup: {error}.") from error
    for file in files:
        if file.column not in BYTE_COLUMNS or not file.is_whole_in(backup):
            raise CommandError(
                f"{backup} is not a whole Rollkeeper backup: "
                f"{file.under(backup)} is missing or cut short."
            )
    return files


def contents(backup: Path, files: list[BackedUpPicture]) -> Iterator[tuple[BackedUpPicture, bytes]]:
    return ((file, file.under(backup).read_bytes()) for file in files)


def columns_without_bytes(columns: list[str], empty: str) -> str:
    """What to select from the pictures' table, with the SQL for no bytes in place of the bytes."""
    return ", ".join(empty if name in BYTE_COLUMNS else f'"{name}"' for name in columns)


def _link(file: BackedUpPicture, earlier: list[Path], draft: Path) -> bool:
    if holder := holder_of(file, earlier):
        with suppress(OSError):  # FAT and some network drives have no hard links
            file.under(draft).hardlink_to(file.under(holder))
            return True
    return False
