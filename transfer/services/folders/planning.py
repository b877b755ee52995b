"""Works out what importing a folder would add and change. It stores nothing."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from zlib import crc32

from campaign import limits as field_limits
from campaign.limits import LONG_TEXT
from campaign.markdown import split
from campaign.models import Member
from campaign.services.pictures import MOST_MEGABYTES
from campaign.text import search_words, searchable, sort_key
from rulebook.refusal import Refusal
from story.services.names import name_in
from transfer import limits
from transfer.models import ImportedFile
from transfer.services.folders import notes
from transfer.services.folders.matching import Item, match
from transfer.services.folders.namesakes import Whereabouts, telling_apart
from transfer.services.folders.notes import ADVENTURE, HANDOUT, SCENE, NoteFile, Words, digest
from transfer.services.folders.pictures import SUFFIXES, PictureFile, Pictures
from transfer.services.folders.records import records_for
from transfer.services.folders.stored import family_of, page_words, stored_story
from transfer.services.folders.zips import Folder, is_note
from transfer.services.reading.files import decoded

LEFT_OUT = "nothing"
# What a folder's notes become unless the GM says otherwise, by a word in its name.
GUESSES = {
    word: kind
    for kind, words in {
        "person": ("npc", "npcs", "people", "persons", "characters", "villains"),
        "place": (
            "places",
            "locations",
            "settlements",
            "regions",
            "cities",
            "towns",
            "atlas",
            "pois",
        ),
        "group": ("groups", "factions", "organisations", "organizations", "guilds"),
        "thing": ("things", "items", "objects", "artifacts", "artefacts", "treasure"),
        SCENE: ("scenes",),
        HANDOUT: ("handouts",),
        LEFT_OUT: ("templates", "template"),
    }.items()
    for word in words
}
MOST_FOLDERS = 60  # with more, the deepest take their parent's choice
ROOM_FOR_A_LINK = 200  # from one part of a long note to the next
TOO_MUCH_TEXT = (
    f"A folder can hold {limits.FOLDER_NOTES:,} notes, with "
    f"{limits.FOLDER_TEXT_BYTES // limits.MEGABYTE} MB of text. Import it in parts."
)


@dataclass
class Shelf:
    """The notes of one folder, which all become the same kind of thing."""

    path: PurePosixPath
    kind: str
    notes: list[NoteFile]

    @property
    def key(self) -> str:
        return digest({"folder": str(self.path)})


class Plan:
    def __init__(self, gm: Member, folder: Folder, choices: dict[str, str]) -> None:
        """`choices` has a kind, or `LEFT_OUT`, by the key of a shelf."""
        self.gm, self.folder = gm, folder
        self.left_out: dict[str, list[str]] = defaultdict(list)  # names, by the reason
        self.text_bytes = 0
        self._databases = notes.databases_among(folder.files)
        read, files = self._read()
        story = {stored.id: stored for stored in stored_story(gm.campaign)}
        self.records = records_for(gm.campaign, read, files, story)
        is_export = any(note.kind for note in read)
        self.pictures = Pictures(gm.campaign, files, self.records, is_export=is_export)
        self.shelves = self._shelves(read, choices)
        pairs = list(self._items())
        match(pairs, story, self.records, self.pictures)
        self.items = [item for item, _ in pairs]
        for reason, names in (
            ("Settings and other hidden files", folder.hidden),
            ("Pictures that no note shows", [str(f.path) for f in files if not f.is_used]),
            ("Pictures that a note shows, but that are not in the zip", self.pictures.missing),
        ):
            self.left_out[reason] += names

    @property
    def new(self) -> list[Item]:
        return [item for item in self.items if item.stored is None]

    @property
    def changed(self) -> list[Item]:
        return [item for item in self.items if item.differs]

    @property
    def handout_shelves(self) -> list[str]:
        return [shelf.key for shelf in self.shelves if shelf.kind == HANDOUT]

    @property
    def attachments(self) -> list[PictureFile]:
        return [file for file in self.pictures.files if file.name and not file.is_stored]

    def _read(self) -> tuple[list[NoteFile], list[PictureFile]]:
        read, files, folder = [], [], self.folder
        if sum(map(is_note, folder.files)) > limits.FOLDER_NOTES:
            raise Refusal(TOO_MUCH_TEXT)
        for path in sorted(folder.files, key=lambda path: [sort_key(part) for part in path.parts]):
            info, is_picture = folder.files[path], path.suffix.lower() in SUFFIXES
            if len(str(path)) > ImportedFile.LONGEST_PATH - 10:
                self.left_out["Files whose path is too long"].append(path.name)
            elif not (is_picture or is_note(path)):
                self.left_out["Files that are neither Markdown nor a picture"].append(str(path))
            elif info.file_size > MOST_MEGABYTES * limits.MEGABYTE:
                self.left_out[f"Files of over {MOST_MEGABYTES} MB"].append(str(path))
            elif is_picture:
                content = partial(folder.read, path)
                files.append(PictureFile(path, info.file_size, f"{info.CRC:08x}", content))
            elif note := self._read_note(path, files):
                read.append(note)
        return read, files

    def _read_note(self, path: PurePosixPath, files: list[PictureFile]) -> NoteFile | None:
        whole = decoded(self.folder.read(path))
        text, inline = notes.take_inline_pictures(path, whole)
        self.text_bytes += len(text)
        if self.text_bytes > limits.FOLDER_TEXT_BYTES or len(inline) > limits.LIST_ITEMS:
            raise Refusal(TOO_MUCH_TEXT)
        if "\0" in text or path.stem.endswith(".excalidraw"):
            self.left_out["Files that are not text"].append(str(path))
            return None
        for name, label in inline.items():
            content = notes.inline_picture(whole, label)
            read = partial(self._inline_picture, path, label)
            files.append(
                PictureFile(path.parent / name, len(content), f"{crc32(content):08x}", read)
            )
        return notes.read_note(path, text, is_in_a_database=path.parent in self._databases)

    def _inline_picture(self, path: PurePosixPath, label: str) -> bytes:
        return notes.inline_picture(decoded(self.folder.read(path)), label)

    def _shelves(self, read: list[NoteFile], choices: dict[str, str]) -> list[Shelf]:
        parents = {note.path.parent.parts for note in read}
        depth = max(map(len, parents), default=0)
        while depth and len({parts[:depth] for parts in parents}) > MOST_FOLDERS:
            depth -= 1
        by_path = defaultdict(list)
        for note in read:
            by_path[PurePosixPath(*note.path.parent.parts[:depth])].append(note)
        shelves = [Shelf(path, self._guess(path, held), held) for path, held in by_path.items()]
        for shelf in shelves:
            shelf.kind = choices.get(shelf.key, shelf.kind)
        return shelves

    def _guess(self, path: PurePosixPath, held: list[NoteFile]) -> str:
        """What they were last time, or else what the nearest folder's name suggests."""
        paths = (str(note.path) for note in held if not note.kind)
        earlier = (self.records[path].kind for path in paths if path in self.records)
        words = [word for part in (self.folder.name, *path.parts) for word in search_words(part)]
        guesses = [GUESSES[word] for word in reversed(words) if word in GUESSES]
        guesses = [SCENE] if any(note.kind == SCENE for note in held) else guesses
        return next(earlier, LEFT_OUT if LEFT_OUT in guesses else next(iter(guesses), "note"))

    def _items(self) -> Iterator[tuple[Item, NoteFile]]:
        kept = [(n, shelf.kind) for shelf in self.shelves for n in shelf.notes]
        self.left_out["Notes in a folder that is left out"] += [
            str(note.path) for note, kind in kept if kind == LEFT_OUT
        ]
        kept = [(note, note.kind or kind) for note, kind in kept if kind != LEFT_OUT]
        pages = {note.path: note.name for note, kind in kept if family_of(kind) == "page"}
        namesakes = telling_apart(pages)
        adventures = self._adventures({note.path.parent for note, kind in kept if kind == SCENE})
        exported = {note.path.parent: note.adventure for note, _ in kept if note.kind == SCENE}
        for note, kind in kept:
            if not note.kind and note.path in namesakes:
                note = _told_apart(note, namesakes[note.path])
            if not note.kind and kind == SCENE and note.path.parent in exported:
                name = notes.name_of(note.path, is_numbered=True)[: field_limits.LINE]
                note = replace(note, name=name, adventure=exported[note.path.parent])
            elif not note.kind and kind == SCENE:
                note = replace(note, adventure=adventures[note.path.parent])
            yield from self._parts(note, kind)

    def _adventures(self, folders: set[PurePosixPath]) -> dict[PurePosixPath, str]:
        """A title for each folder of scenes. One called just "Scenes" takes its parent's."""
        named = {}
        for folder in folders:
            path = self.folder.name / folder
            is_bare = searchable(name_in(path.name)) == "scenes" and path.parent.name
            named[folder] = path.parent if is_bare else path
        titles = {path: name_in(path.name) for path in named.values()}
        for path, where in telling_apart(titles).items():
            titles[path] = where.added_to(titles[path], field_limits.LINE)
        return {folder: titles[path][: field_limits.LINE] for folder, path in named.items()}

    def _parts(self, note: NoteFile, kind: str) -> Iterator[tuple[Item, NoteFile]]:
        pictures, path = self.pictures, note.path
        picture = pictures.find(note.picture, path) if note.picture and kind != ADVENTURE else None
        players, gm = note.players_text, note.text
        if kind == HANDOUT and not note.kind:
            picture = picture or pictures.first_in(split(gm, to_draw=True).for_players, path)
            players, gm = split(gm)
        players, gm = (pictures.attach_those_in(text, path) for text in (players, gm))
        longest = field_limits.PAGE_TEXT if family_of(kind) == "page" else LONG_TEXT
        parts = [list(notes.in_parts(text, longest, ROOM_FOR_A_LINK)) for text in (players, gm)]
        for number in range(count := max(map(len, parts))):
            texts = ["".join(pieces[number : number + 1]) for pieces in parts]
            if number + 1 < count:
                texts[1] += f"\n\nContinued in [[{_continued(note, number + 2).name}]]."
            part = _continued(note, number + 1) if number else note
            words, own = _words(part, kind, *texts), None if number else picture
            # Without the name, so that a file which was only renamed is known again.
            content = (
                words | {"picture": own.digest if own else ""} | ({} if note.kind else {"name": ""})
            )
            item = Item(
                str(part.path), kind, words, digest(content), picture=own, remark=part.remark
            )
            item.adventure = note.adventure
            if count > 1 and not number:
                item.remark = f"It is too long for one, so it comes in {count} parts."
            yield item, part


def _words(note: NoteFile, kind: str, players: str, gm: str) -> Words:
    if family_of(kind) != "page":
        return {
            "name": note.name,
            **({"players_text": players} if kind == HANDOUT else {}),
            "gm_text": gm,
        }
    words = page_words(note.name, note.role, note.other_names, players, gm)
    return (
        words if note.kind else {name: words[name] for name in ("name", "other_names", "gm_text")}
    )


def _told_apart(note: NoteFile, where: Whereabouts) -> NoteFile:
    """What a link would call it joins its other names, so that the link finds the right one."""
    is_notions = notes.NOTION_ID.search(note.path.stem)
    target = note.path.stem if is_notions else "/".join([*where.folders, note.name])
    name = where.added_to(note.name, field_limits.NAME)
    added = [n for n in (note.name, target) if n != name and len(n) <= field_limits.NAME]
    return replace(note, name=name, other_names=[*note.other_names, *dict.fromkeys(added)])


def _continued(note: NoteFile, number: int) -> NoteFile:
    name, path = f"{note.name[: field_limits.NAME - 12]}, part {number}", f"{note.path}#{number}"
    return replace(
        note, path=PurePosixPath(path), name=name, other_names=[], row_id=None, remark=""
    )
