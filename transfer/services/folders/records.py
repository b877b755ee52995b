"""Decides which records of earlier imports are about the folder in hand.

Two adventures can each have a `map.png` and an `Intro.md`, so a shared path does not show that
one is an edit of the other. Nor does the zip's name, which changes with every export. The notes'
words do.
"""

from collections.abc import Mapping
from itertools import pairwise
from uuid import UUID

from campaign.models import Campaign
from transfer.models import ImportedFile
from transfer.services.folders.notes import NoteFile, digest
from transfer.services.folders.pictures import PictureFile
from transfer.services.folders.stored import StoredNote


def records_for(
    campaign: Campaign,
    notes: list[NoteFile],
    pictures: list[PictureFile],
    stored: Mapping[UUID, StoredNote],
) -> dict[str, ImportedFile]:
    """By path. In another folder, a file is a stranger to whatever had its path before."""
    records = {record.path: record for record in ImportedFile.objects.filter(campaign=campaign)}
    if _is_an_edit(notes, records, stored):
        return records
    strangers = {str(note.path) for note in notes} | {
        path
        for file in pictures
        if (path := str(file.path)) in records and records[path].file_digest != file.digest
    }
    # The later parts of a long note have "#2" and so on after its path.
    return {
        path: record
        for path, record in records.items()
        if strangers.isdisjoint({path, path.rpartition("#")[0]})
    }


def _is_an_edit(
    notes: list[NoteFile], records: dict[str, ImportedFile], stored: Mapping[UUID, StoredNote]
) -> bool:
    """Whether it has notes at paths imported before, and at least half read much as they did."""
    known = [(note, records[str(note.path)]) for note in notes if str(note.path) in records]
    alike = [
        _resembles(note, row)
        for note, record in known
        # A row that was edited here no longer shows what its file said.
        if (row := stored.get(record.row_id)) and digest(row.words) == record.stored_digest
    ]
    return bool(known) and 2 * sum(alike) >= len(alike)


def _resembles(note: NoteFile, row: StoredNote) -> bool:
    """By pairs of words, since any two texts in one language share many single words."""
    texts = (
        f"{note.players_text} {note.text}",
        f"{row.words.get('players_text', '')} {row.words['gm_text']}",
    )
    new, old = (set(pairwise(text.split())) for text in texts)
    return 2 * len(new & old) >= min(len(new), len(old))
