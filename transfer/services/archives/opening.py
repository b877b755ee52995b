"""Opens an archive, and refuses one that is too large before any row of it is read."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.db import IntegrityError

from rulebook.refusal import Refusal
from transfer import limits
from transfer.services.archives.format import FORMAT, MANIFEST, VERSION, tables
from transfer.services.archives.values import Damage

NOT_AN_ARCHIVE = (
    "That is not a Rollkeeper archive, or only part of one. "
    "Download one from a campaign's Settings."
)
TOO_LARGE = (
    f"An archive can be {limits.ARCHIVE_BYTES // limits.MEGABYTE} MB, unpack to "
    f"{limits.UNPACKED_ARCHIVE_BYTES // limits.MEGABYTE:,} MB and hold "
    f"{limits.ARCHIVE_ROWS:,} rows at most."
)
# What zipfile and json raise on bad bytes. RuntimeError covers passwords and deep nesting.
UNREADABLE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)
TEXT_FILES = (".jsonl", MANIFEST)
STORED_ROW_BYTES = 1_000  # about the least that a row takes, with its indexes


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, os.SEEK_END)
        if size > limits.ARCHIVE_BYTES:
            raise Refusal(TOO_LARGE)
        try:
            self._zip = ZipFile(file)
            self._check_parts()
            self._folder = self._find_folder()
            self.manifest = json.loads(self.open(MANIFEST).read(limits.ARCHIVE_ROW_BYTES))
        except (*UNREADABLE, OSError) as error:
            raise Refusal(NOT_AN_ARCHIVE) from error
        _check_manifest(self.manifest)
        self.counts: dict[str, int] = self.manifest["rows"]
        self._taken: set[str] = set()
        parts = self._zip.infolist()
        text = sum(part.file_size for part in parts if part.filename.endswith(TEXT_FILES))
        self.picture_bytes = sum(part.file_size for part in parts) - text
        # Most text is stored twice: as it is, and folded for searching.
        self.text_bytes = max(2 * text, STORED_ROW_BYTES * sum(self.counts.values()))
        self.stored_bytes = self.text_bytes + self.picture_bytes
        if self.stored_bytes > limits.ARCHIVE_ALLOWANCE + limits.ARCHIVE_GROWTH * size:
            raise Refusal(
                f"That archive would take over {limits.ARCHIVE_GROWTH} times its own size to "
                "store. If it is a real campaign, unzip it and zip it again with no compression."
            )

    @property
    def fingerprint(self) -> str:
        sums = [(part.filename, part.CRC) for part in self._zip.infolist()]
        return hashlib.sha256(ascii(sums).encode()).hexdigest()

    def open(self, name: str) -> IO[bytes]:
        # zipfile's own `readline` is written in Python, and is slow when it is given a limit.
        return BufferedReader(self._zip.open(self._folder + name))  # type: ignore[type-var]

    def take(self, name: str) -> bytes:
        """A file that one row owns. If rows could share one, they would multiply its size."""
        if name in self._taken or name.endswith(".jsonl"):
            raise Damage("its file belongs to something else")
        self._taken.add(name)
        content = self.open(name).read(limits.ARCHIVE_PICTURE_BYTES + 1)
        if len(content) > limits.ARCHIVE_PICTURE_BYTES:
            raise Damage("its file is too large")
        return content

    def _check_parts(self) -> None:
        parts = self._zip.infolist()
        # zipfile bounds its memory only for these two.
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise Refusal(NOT_AN_ARCHIVE)
        if any(part.header_offset < 0 for part in parts):
            raise Refusal(NOT_AN_ARCHIVE)
        if sum(part.file_size for part in parts) > limits.UNPACKED_ARCHIVE_BYTES:
            raise Refusal(TOO_LARGE)

    def _find_folder(self) -> str:
        """Some browsers unzip a download, and people then zip the folder that they find."""
        pattern = re.compile(rf"(.*/)?{re.escape(MANIFEST)}")
        return min(
            match[1] or "" for match in map(pattern.fullmatch, self._zip.namelist()) if match
        )


def _check_manifest(manifest: Any) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise Refusal(NOT_AN_ARCHIVE)
    version, counts = manifest.get("version"), manifest.get("rows")
    if type(version) is not int or version < 1:
        raise Refusal(NOT_AN_ARCHIVE)
    if version > VERSION:
        raise Refusal("That archive is from a newer Rollkeeper. Ask the host to upgrade this one.")
    if not isinstance(counts, dict) or any(type(n) is not int or n < 0 for n in counts.values()):
        raise Refusal(NOT_AN_ARCHIVE)
    with damage_in(MANIFEST):
        for name in counts.keys() - {table.name for table in tables()}:
            raise Damage(f"it lists an unknown table, {name[:100]!a}")
    if sum(counts.values()) > limits.ARCHIVE_ROWS:
        raise Refusal(TOO_LARGE)


@contextmanager
def damage_in(place: str | Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except (Damage, IntegrityError, *UNREADABLE) as error:
        reason = str(error) if isinstance(error, Damage) else "it cannot be read"
        if isinstance(error, IntegrityError):
            reason = "rows clash, or point to something that is not in the archive"
        where = place() if callable(place) else place
        raise Refusal(
            f"That archive is damaged, so nothing was imported. In {where}, {reason}."
        ) from error
