"""Finds the files that a folder's notes show, and the name under which each will be stored."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote, unquote
from uuid import UUID

from django.db.models.functions import Length

from campaign import limits
from campaign.markdown.marks import WEB_ADDRESS
from campaign.models import Campaign, Picture
from campaign.text import fold
from story.models import Attachment
from transfer.models import ImportedFile

EXPORTED_TO = "Pictures"
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".heic", ".heif", ".avif")
# The three ways to show a picture. Parsing thousands of notes to find them would take a minute.
EMBED = re.compile(
    r"!\[\[(?P<wiki>[^\[\]|#\n]{1,300}?)\\?(?=[|#\]])"
    r"|!\[[^\[\]\n]{0,300}\]\(<?(?P<link>(?:[^()<>\n\"]|\([^()\n]{0,50}\)){1,600}?)>?(?=\)| +\")"
    r"|<img\b[^<>]{0,300}?\bsrc=[\"'](?P<tag>[^\"'<>]{1,600})"
)


@dataclass(eq=False)
class PictureFile:
    path: PurePosixPath
    size: int
    digest: str
    read: Callable[[], bytes]
    is_used: bool = False
    name: str = ""  # of its attachment, if a text shows it
    is_stored: bool = False  # that attachment is this very picture already
    replaces: bool = False  # that attachment is an earlier version of this file


class Pictures:
    def __init__(
        self,
        campaign: Campaign,
        files: list[PictureFile],
        records: dict[str, ImportedFile],
        *,
        is_export: bool,
    ) -> None:
        """In our own export, each picture has its stored name under `EXPORTED_TO`."""
        self.files, self.records, self.is_export = files, records, is_export
        self.missing: dict[str, None] = {}  # the sources for which there is no file
        self._by_path = {fold(str(file.path)): file for file in files}
        self._by_name: dict[str, list[PictureFile]] = defaultdict(list)
        for file in sorted(files, key=lambda file: len(file.path.parts)):
            self._by_name[fold(file.path.name)].append(file)
        attachments = Attachment.objects.filter(campaign=campaign)
        self._stored = {row[0]: row[1:] for row in attachments.values_list("name", "id", "picture")}
        pictures = Picture.objects.filter(campaign=campaign)
        self._sizes = dict(pictures.values_list("id", Length("content")))
        self._taken: set[str] = set()

    def find(self, source: str, note: PurePosixPath) -> PictureFile | None:
        """Beside the note, then from the top, then anywhere, as Obsidian looks."""
        source = source.strip("![] ").partition("|")[0]
        beside = posixpath.normpath(f"{note.parent}/{source}")
        name, ending = fold(posixpath.basename(source)), fold(f"/{source}")
        anywhere = self._by_name.get(name, [])
        candidates = [
            self._by_path.get(fold(f"{EXPORTED_TO}/{source}")) if self.is_export else None,
            *(self._by_path.get(fold(path)) for path in (beside, source.lstrip("/"))),
            *(file for file in anywhere if fold(str(file.path)).endswith(ending)),
            *anywhere,
        ]
        if file := next(filter(None, candidates), None):
            file.is_used = True
        elif name.endswith(SUFFIXES) and name not in self._stored and not WEB_ADDRESS.match(source):
            self.missing[source] = None
        return file

    def first_in(self, text: str, note: PurePosixPath) -> PictureFile | None:
        files = (self.find(_source(embed), note) for embed in EMBED.finditer(text))
        return next(filter(None, files), None)

    def attach_those_in(self, text: str, note: PurePosixPath) -> str:
        """Returns the text, changed only where a picture's name would mean another picture."""

        def attach(embed: re.Match[str]) -> str:
            source = _source(embed)
            if WEB_ADDRESS.match(source) or not (file := self.find(source, note)):
                return embed[0]
            file.name = file.name or self._name_for(file, source)
            if file.name in (fold(source), fold(posixpath.basename(source))):
                return embed[0]
            before = embed[0][: embed.start(embed.lastgroup or 0) - embed.start()]
            after = embed[0][embed.end(embed.lastgroup or 0) - embed.start() :]
            return f"{before}{file.name if embed['wiki'] else quote(file.name)}{after}"

        return EMBED.sub(attach, text)

    def is_same(self, file: PictureFile, picture_id: UUID | None) -> bool:
        """Whether it was exported from this picture. Different ones rarely have the same size."""
        return bool(picture_id) and self._sizes.get(picture_id) == file.size

    def _name_for(self, file: PictureFile, source: str) -> str:
        record = self.records.get(str(file.path))
        is_unique = len(self._by_name[fold(file.path.name)]) == 1
        options = [file.path.name] if is_unique else []
        if self.is_export and file.path.is_relative_to(EXPORTED_TO):
            options.insert(0, str(file.path.relative_to(EXPORTED_TO)))
        if not source.startswith((".", "/")) and ("/" in source or is_unique):
            options.append(source)
        for option in (*options, str(file.path), f"{file.digest}/{file.path.name}"):
            name = fold(option)[-limits.LINE :]
            attachment_id, picture_id = self._stored.get(name, (None, None))
            is_its_own = record is not None and record.row_id == attachment_id
            file.is_stored = self.is_same(file, picture_id) or (
                is_its_own and record is not None and record.file_digest == file.digest
            )
            file.replaces = is_its_own and not file.is_stored
            if name not in self._taken and (attachment_id is None or is_its_own or file.is_stored):
                break
        self._taken.add(name)
        return name


def _source(embed: re.Match[str]) -> str:
    return (embed["wiki"] or unquote(embed["link"] or embed["tag"])).strip()
