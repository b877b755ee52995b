"""Opens a zipped folder, and keeps it between its preview and its import.

Nothing is ever unpacked to disk, and a zip that is damaged or too large is refused before any of
it is stored.
"""

import os
import posixpath
import shutil
import struct
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile, gettempdir
from time import time
from typing import IO
from uuid import UUID, uuid4
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.core.files import File

from campaign.models import Member
from campaign.services.disk import require_room
from rulebook.refusal import Refusal
from transfer import limits
from transfer.services.archives.format import MANIFEST
from transfer.services.archives.opening import UNREADABLE

NOTE_SUFFIXES = (".md", ".markdown", ".txt")
KEPT_FOR = timedelta(hours=3)
PREFIX = "folder-import-"
DAMAGED = "That is not a zip, or it is damaged or has a password. Zip the folder again."
TOO_LARGE = (
    f"A folder can be {limits.FOLDER_BYTES // limits.MEGABYTE} MB, zipped or not, and hold "
    f"{limits.FOLDER_FILES:,} files at most. Import it in parts."
)
# A zip ends with this record, which gives the size of its list of files.
END_OF_ZIP = struct.Struct("<4s8xL6x")
LONGEST_ZIP_COMMENT = 65_535
BYTES_TO_LIST_A_FILE = 400


class Folder:
    """A zip's files by their paths, without the one folder that may hold them all."""

    def __init__(self, file: IO[bytes]) -> None:
        self._zip = _open(file)
        files = {_path_of(info): info for info in self._zip.infolist() if not info.is_dir()}
        # Such as .obsidian and .git, and what macOS adds to every zip.
        self.hidden = sorted({hidden for path in files if (hidden := _hidden_part(path))})
        shown = [path for path in files if not _hidden_part(path)]
        root = PurePosixPath(
            posixpath.commonpath([str(path.parent) for path in shown] or [""])
        ).parts
        if len(root) > 1 and root[-1].casefold() == "scenes":
            root = root[:-1]  # its parent names the adventure
        self.name: str = root[-1] if root else ""
        self.files = {PurePosixPath(*path.parts[len(root) :]): files[path] for path in shown}

    def read(self, path: PurePosixPath) -> bytes:
        with refusing_damage():
            return self._zip.read(self.files[path])

    def open(self, path: PurePosixPath) -> IO[bytes]:
        return self._zip.open(self.files[path])

    def check(self) -> None:
        with refusing_damage():
            for path in self.files:
                with self.open(path) as file:
                    while file.read(limits.MEGABYTE):
                        pass


def keep_upload(gm: Member, upload: File) -> UUID:
    """Returns the key by which `kept_folder` opens it. It replaces this GM's earlier upload."""
    if upload.size > limits.FOLDER_BYTES:
        raise Refusal(TOO_LARGE)
    require_room(2 * upload.size)
    discard_upload(gm)
    key = uuid4()
    try:
        with _place(gm, key).open("w+b") as kept:
            _copy_as_zip(upload, kept)
            folder = Folder(kept)
            if PurePosixPath(MANIFEST) in folder.files and not any(map(is_note, folder.files)):
                raise Refusal("That is a campaign archive. Import it from the list of campaigns.")
            folder.check()
    except Refusal:
        discard_upload(gm)
        raise
    return key


@contextmanager
def kept_folder(gm: Member, key: UUID) -> Iterator[Folder]:
    try:
        file = _place(gm, key).open("rb")
    except FileNotFoundError as error:
        raise Refusal("That upload is no longer here. Choose the file again.") from error
    with file:
        yield Folder(file)


def discard_upload(gm: Member) -> None:
    for path in Path(gettempdir()).glob(f"{PREFIX}{gm.id}-*"):
        path.unlink(missing_ok=True)


def discard_old_uploads() -> None:
    """A chore, since one is kept even after its import, for a second press of the button."""
    for path in Path(gettempdir()).glob(f"{PREFIX}*"):
        if path.stat().st_mtime < time() - KEPT_FOR.total_seconds():
            path.unlink(missing_ok=True)


def is_note(path: PurePosixPath) -> bool:
    return path.suffix.lower() in NOTE_SUFFIXES


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (*UNREADABLE, NotImplementedError, struct.error) as error:
        raise Refusal(DAMAGED) from error


def _place(gm: Member, key: UUID) -> Path:
    return Path(gettempdir()) / f"{PREFIX}{gm.id}-{key}.zip"


def _copy_as_zip(upload: File, kept: IO[bytes]) -> None:
    """Google Docs gives one bare note, and Notion a zip inside a zip."""
    name = PurePosixPath(upload.name or "")
    if is_note(name):
        with ZipFile(kept, "w") as folder, folder.open(name.name, "w") as note:
            note.writelines(upload.chunks())
        return
    with TemporaryFile() as copy:
        copy.writelines(upload.chunks())
        outer = Folder(copy)
        copy.seek(0)
        if [path.suffix for path in outer.files] == [".zip"]:
            with refusing_damage(), outer.open(next(iter(outer.files))) as inner:
                shutil.copyfileobj(inner, kept)
        else:
            shutil.copyfileobj(copy, kept)


def _open(file: IO[bytes]) -> ZipFile:
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - END_OF_ZIP.size - LONGEST_ZIP_COMMENT))
    tail = file.read()
    with refusing_damage():
        # zipfile would first read the whole list into memory, however long it is.
        _, listing = END_OF_ZIP.unpack_from(tail, tail.rindex(b"PK\x05\x06"))
        if listing > limits.FOLDER_FILES * BYTES_TO_LIST_A_FILE:
            raise Refusal(TOO_LARGE)
        try:
            # macOS writes names in UTF-8 without saying so.
            opened = ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            opened = ZipFile(file)
    parts = opened.infolist()
    # zipfile bounds its memory only for these two.
    if any(p.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or p.header_offset < 0 for p in parts):
        raise Refusal(DAMAGED)
    if len(parts) > limits.FOLDER_FILES or sum(p.file_size for p in parts) > limits.FOLDER_BYTES:
        raise Refusal(TOO_LARGE)
    return opened


def _path_of(info: ZipInfo) -> PurePosixPath:
    path = PurePosixPath(unicodedata.normalize("NFC", info.filename).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0][1:] == ":":
        raise Refusal(f"That zip has a file outside its own folder: {str(path)[:100]}")
    return path


def _hidden_part(path: PurePosixPath) -> str:
    return next((part for part in path.parts if part.startswith((".", "__MACOSX"))), "")
