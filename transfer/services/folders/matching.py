"""Finds what each note of a folder already is here, and what importing it would change."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from uuid import UUID

from campaign.limits import LONG_TEXT, OTHER_NAMES
from campaign.text import searchable
from transfer.models import ImportedFile
from transfer.services.folders.notes import HANDOUT, SCENE, NoteFile, Words, digest, name_of
from transfer.services.folders.pictures import PictureFile, Pictures
from transfer.services.folders.stored import StoredNote, family_of


@dataclass
class Item:
    """One note, or one part of a long one, with what it will be."""

    key: str  # its path, by which the next import knows it
    kind: str
    words: Words  # only the fields that this note can change
    file_digest: str
    adventure: str = ""
    goes_before: UUID | None = None  # for a new scene, one that is here already
    picture: PictureFile | None = None
    remark: str = ""
    stored: StoredNote | None = None
    changes: Words = field(default_factory=dict)
    changes_picture: bool = False
    # Taking the changes would overwrite words that were written here.
    is_edited_here: bool = False

    @property
    def differs(self) -> bool:
        return bool(self.changes or self.changes_picture)

    @property
    def token(self) -> str:
        """Names a change as it was shown, so that it is not taken over a later edit."""
        return digest({"key": self.key, "stored": digest(self.stored.words if self.stored else {})})


def match(
    pairs: list[tuple[Item, NoteFile]],
    story: dict[UUID, StoredNote],
    records: dict[str, ImportedFile],
    pictures: Pictures,
) -> None:
    """By the id that we exported, by the path imported before, by its words, or by name."""
    paths, claimed = {item.key for item, _ in pairs}, set[UUID]()
    moved = {r.file_digest: r for path, r in records.items() if path not in paths}
    by_name = defaultdict(list)
    for stored in story.values():
        by_name[_named(stored.kind, stored.adventure, stored.words["name"])].append(stored)

    def claim(item: Item, row_id: UUID | None) -> bool:
        stored = story.get(row_id) if row_id and row_id not in claimed else None
        if stored and family_of(stored.kind) == family_of(item.kind):
            item.stored = stored
            claimed.add(stored.id)
        return item.stored is not None

    def is_copy(pair: tuple[Item, NoteFile]) -> tuple[bool, bool]:
        """A copy of an exported file has its id too, so the likelier original goes first."""
        item, note = pair
        stored = story.get(note.row_id) if note.row_id else None
        is_namesake = stored is not None and stored.words["name"] == item.words["name"]
        return digest(item.words) != note.version, not is_namesake

    for item, note in sorted(pairs, key=is_copy):
        record = records.get(item.key)
        if claim(item, note.row_id) or claim(item, record.row_id if record else None):
            _compare(item, note, record, pictures)
    for item, note in (pair for pair in pairs if pair[0].stored is None):
        record = moved.get(item.file_digest) if note.text else None
        namesakes = by_name[_named(item.kind, item.adventure, item.words["name"])]
        if claim(item, record.row_id if record else None):
            _compare(item, note, record, pictures, is_renamed=True)
        elif any(claim(item, stored.id) for stored in namesakes):
            _compare(item, note, None, pictures)
    _place_new_scenes([item for item, _ in pairs])


def _compare(
    item: Item,
    note: NoteFile,
    record: ImportedFile | None,
    pictures: Pictures,
    *,
    is_renamed: bool = False,
) -> None:
    """A note that is as it was last time changes nothing, whatever has been edited here."""
    assert item.stored
    stored, wanted = item.stored.words, dict(item.words)
    record = record if record and record.row_id == item.stored.id else None
    if not note.kind:
        _keep_what_was_added_here(wanted, stored, item.kind)
        wanted["name"] = wanted["name"] if is_renamed else stored["name"]
    if note.lacks_headings:
        wanted["players_text"] = stored["players_text"]
    is_as_exported = note.row_id == item.stored.id and digest(item.words) == note.version
    is_as_imported = record is not None and record.file_digest == item.file_digest
    if is_as_exported or is_as_imported:
        wanted = {"name": wanted["name"]} if is_renamed else {}
    item.changes = {name: text for name, text in wanted.items() if text != stored[name]}
    if item.picture and not (record and record.picture_digest == item.picture.digest):
        item.changes_picture = not pictures.is_same(item.picture, item.stored.picture_id)
    # Words that were added here in a field which the note lacks are in no danger.
    digests = {digest(stored), digest({name: stored[name] for name in item.words})}
    is_untouched = digests & {note.version, record and record.stored_digest}
    is_still_named = record and name_of(PurePosixPath(record.path)) == stored["name"]
    safe = () if note.kind else ("other_names", "name") if is_still_named else ("other_names",)
    overwritten = (stored[name] for name in item.changes if name not in safe)
    replaces_picture = item.changes_picture and item.stored.picture_id
    item.is_edited_here = bool(
        (any(overwritten) and not is_untouched)
        or (replaces_picture and not (record and record.picture_digest))
    )


def _keep_what_was_added_here(wanted: Words, stored: Words, kind: str) -> None:
    """Another tool's note adds to a page's other names, and to a handout's notes."""
    if "other_names" in wanted:
        known = {searchable(name): name for name in stored["other_names"].splitlines()}
        offered = {searchable(name): name for name in wanted["other_names"].splitlines()}
        offered.pop(searchable(stored["name"]), None)
        wanted["other_names"] = "\n".join(
            sorted([*(known | offered | known).values()][:OTHER_NAMES])
        )
    if kind == HANDOUT:
        added = "" if wanted["gm_text"] in stored["gm_text"] else wanted["gm_text"]
        wanted["gm_text"] = f"{stored['gm_text']}\n\n{added}".strip()[:LONG_TEXT]


def _named(kind: str, adventure: str, name: str) -> tuple[str, str, str]:
    return family_of(kind), searchable(adventure), searchable(name) or name


def _place_new_scenes(items: list[Item]) -> None:
    """Each joins its neighbours that are here already, whatever their adventure is now called."""
    adventures = defaultdict(list)
    for item in items:
        if item.kind == SCENE:
            adventures[item.adventure].append(item)
    for scenes in adventures.values():
        following: StoredNote | None = None
        last = next((item.stored for item in reversed(scenes) if item.stored), None)
        for item in reversed(scenes):
            if item.stored:
                following = item.stored
            elif neighbour := following or last:
                item.adventure = neighbour.adventure
                item.goes_before = following.id if following else None
