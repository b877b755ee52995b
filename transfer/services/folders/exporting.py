"""Writes the story as a folder that Obsidian can open, and that imports again unchanged."""

import re
from collections import Counter
from itertools import chain, count
from pathlib import PurePosixPath
from typing import IO
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from campaign.models import Member, Picture
from campaign.services.disk import require_room
from campaign.services.permissions import require_gm
from campaign.text import fold
from story.models import Attachment
from transfer.services.folders.notes import ADVENTURE, HANDOUT, SCENE, write_note
from transfer.services.folders.pictures import EXPORTED_TO
from transfer.services.folders.stored import StoredNote, stored_story

FOLDERS = {
    "person": "People",
    "place": "Places",
    "group": "Groups",
    "thing": "Things",
    "note": "Notes",
    HANDOUT: "Handouts",
}
# What Windows forbids in a file's name, and Obsidian in a link.
FORBIDDEN = re.compile(r'[\x00-\x1f<>:"/\\|?*#^\[\]]+')
LONGEST_FILE_NAME = 60  # characters, each of which may take four of a name's 255 bytes


def write_folder(gm: Member, file: IO[bytes]) -> None:
    require_gm(gm)
    require_room(Picture.objects.filter(campaign=gm.campaign_id).stored_bytes())
    attachments = dict(
        Attachment.objects.filter(campaign=gm.campaign).values_list("name", "picture")
    )
    taken, scenes = {fold(f"{EXPORTED_TO}/{name}") for name in attachments}, Counter[str]()
    with ZipFile(file, "w", ZIP_DEFLATED) as folder:
        for name, picture_id in attachments.items():
            parts = [part for part in PurePosixPath(name).parts if part not in ("/", "..")]
            _write_picture(folder, "/".join([EXPORTED_TO, *parts]), picture_id)
        for stored in stored_story(gm.campaign):
            if stored.is_played:
                continue
            stem, picture = _file_name(stored.words["name"]), ""
            if stored.picture_id:
                picture = _free(taken, f"{EXPORTED_TO}/{stem}", ".webp")
                _write_picture(folder, picture, stored.picture_id)
            scenes[stored.adventure] += stored.kind == SCENE
            properties = {"picture": picture, "adventure": stored.adventure, "id": stored.id.hex}
            path = _free(taken, _place(stored, stem, scenes[stored.adventure]), ".md")
            note = write_note(PurePosixPath(path), stored.kind, stored.words, **properties)
            folder.writestr(path, note)


def _place(stored: StoredNote, stem: str, number: int) -> str:
    if stored.kind == ADVENTURE:
        return f"Adventures/{stem}/{stem}"
    if stored.kind == SCENE:
        within = f"Adventures/{_file_name(stored.adventure)}" if stored.adventure else "Scenes"
        return f"{within}/{number:02} {stem}"
    return f"{FOLDERS[stored.kind]}/{stem}"


def _file_name(name: str) -> str:
    return " ".join(FORBIDDEN.sub(" ", name).split())[:LONGEST_FILE_NAME].strip(". ") or "Untitled"


def _free(taken: set[str], stem: str, suffix: str) -> str:
    """Some disks take names that differ only in their case for the same."""
    paths = chain([f"{stem}{suffix}"], (f"{stem} {number}{suffix}" for number in count(2)))
    path = next(path for path in paths if fold(path) not in taken)
    taken.add(fold(path))
    return path


def _write_picture(folder: ZipFile, path: str, picture_id: UUID) -> None:
    for content in Picture.objects.filter(id=picture_id).values_list("content", flat=True):
        folder.writestr(path, bytes(content), ZIP_STORED)
