"""Reads one note of a folder, from another tool or from our export, and writes ours."""

import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

import yaml

from campaign import limits
from campaign.markdown import for_players
from campaign.markdown.marks import INLINE_PICTURE
from campaign.text import searchable
from characters.models import Page
from story.services.names import name_in

SCENE, HANDOUT, ADVENTURE = "scene", "handout", "adventure"
KINDS = (*Page.Kind.values, SCENE, HANDOUT, ADVENTURE)
# The property that marks a note as one of our own, and says what kind it is.
OURS = "rollkeeper"
PLAYERS_HEADING, GM_HEADING = "# What players read", "# For the GM"
PICTURE_PROPERTIES = ("picture", "portrait", "image", "img", "cover", "banner")
FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.{0,20000}?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
TITLE = re.compile(r"\A\s*# +(.+)\n*")
NOTION_ID = re.compile(r" [0-9a-f]{32}$")
# Under its title, a row of a Notion database has a `Name: value` line for each property.
NOTION_PROPERTIES = re.compile(r"(?:\w[^:\n]{0,60}: .*(?:\n|\Z))+(?=\n|\Z)")
NOTION_RELATION = re.compile(r" \((?:[^()\s]|\([^()\s]*\)){1,500}%20[0-9a-f]{32}\.md\)")

# By name: "name", "role", "other_names" (one on each line), "players_text" and "gm_text".
Words = dict[str, str]


@dataclass
class NoteFile:
    path: PurePosixPath
    name: str
    text: str  # all of another tool's note, or the GM's part of ours
    other_names: list[str] = field(default_factory=list)
    picture: str = ""  # its own, as the note names it
    remark: str = ""  # for the preview
    adventure: str = ""  # a scene's
    # Only our own notes have the rest.
    kind: str = ""
    role: str = ""
    players_text: str = ""
    lacks_headings: bool = False
    row_id: UUID | None = None
    version: str = ""  # the digest of its words when it was exported


def digest(words: Words) -> str:
    filled = sorted((name, text) for name, text in words.items() if text)
    return sha256(repr(filled).encode()).hexdigest()[:16]


def read_note(path: PurePosixPath, text: str, *, is_in_a_database: bool = False) -> NoteFile:
    front, properties, remark = FRONT_MATTER.match(text), {}, ""
    try:
        properties = _properties(front[1]) if front else {}
    except (yaml.YAMLError, RecursionError):
        remark = "Its properties are not valid YAML, so they are only text."
    names = [name for key in ("aliases", "alias") for name in _strings(properties.get(key))]
    pictures = (name for key in PICTURE_PROPERTIES for name in _strings(properties.get(key)))
    note = NoteFile(path, name_of(path), text.strip(), names, next(pictures, ""))
    note.remark = remark
    if front and (kind := _string(properties, OURS)) in KINDS:
        _read_ours(note, kind, properties, text[front.end() :])
    elif title := TITLE.match(text):
        # Notion cuts a file's name short, and gives the whole as its heading.
        if NOTION_ID.search(path.stem):
            note.other_names, note.name = [note.name], title[1]
        if searchable(title[1]) == searchable(note.name):
            note.text = _with_front_matter(text[title.end() :].strip(), is_in_a_database)
    _fit_names(note)
    return note


def _with_front_matter(text: str, is_in_a_database: bool) -> str:
    """Notion's properties become front matter, which players are never given."""
    lines = NOTION_PROPERTIES.match(text)
    if not (lines and (is_in_a_database or NOTION_RELATION.search(lines[0]))):
        return text
    return f"---\n{NOTION_RELATION.sub('', lines[0]).strip()}\n---\n{text[lines.end() :]}".strip()


def databases_among(paths: Iterable[PurePosixPath]) -> set[PurePosixPath]:
    """The folders that hold the rows of a Notion database, each of which has a CSV beside it."""
    stems = ((path, path.stem.removesuffix("_all")) for path in paths if path.suffix == ".csv")
    return {
        path.parent / name
        for path, stem in stems
        if NOTION_ID.search(stem)
        for name in (stem, NOTION_ID.sub("", stem))
    }


def name_of(path: PurePosixPath, *, is_numbered: bool = False) -> str:
    """Our export numbers the files of scenes, to keep them in order."""
    name = name_in(path.stem.replace("#", " "))
    return re.sub(r"^\d+ (?=\S)", "", name) if is_numbered else name


def write_note(path: PurePosixPath, kind: str, words: Words, **properties: str) -> str:
    # The name is a property only if the file's cannot say it, so renaming the file renames it.
    is_named = name_of(path, is_numbered=kind == SCENE) == words["name"]
    name = "" if is_named else words["name"]
    named: dict[str, Any] = {OURS: kind, "name": name, "role": words.get("role")}
    named |= {"aliases": words.get("other_names", "").splitlines(), **properties}
    named["version"] = digest(words)
    filled = {key: value for key, value in named.items() if value}
    front = yaml.safe_dump(filled, allow_unicode=True, sort_keys=False, width=1000)
    parts = [words["gm_text"]]
    if "players_text" in words:
        parts = [PLAYERS_HEADING, words["players_text"], GM_HEADING, *parts]
    return "\n\n".join(filter(None, [f"---\n{front}---", *parts])) + "\n"


def take_inline_pictures(path: PurePosixPath, text: str) -> tuple[str, dict[str, str]]:
    """The text with each as an ordinary embed, and their labels by the name that each is given."""
    labels = {
        f"{path.stem} {picture[1]}.{picture[2]}": picture[1]
        for picture in INLINE_PICTURE.finditer(text)
    }
    if not labels:
        return text, {}
    names = {label: name for name, label in labels.items()}

    def embed(image: re.Match[str]) -> str:
        return f"![[{names[image[1]]}]]" if image[1] in names else image[0]

    return re.sub(r"!\[[^\[\]\n]*\]\[([\w-]+)\]", embed, INLINE_PICTURE.sub("", text)), labels


def inline_picture(text: str, label: str) -> bytes:
    encoded = next(match[3] for match in INLINE_PICTURE.finditer(text) if match[1] == label)
    return b64decode(encoded.rstrip("=")[: len(encoded) - (len(encoded) % 4 == 1)] + "==")


def in_parts(text: str, longest: int, spare: int) -> Iterator[str]:
    """Cuts a text that is too long before a heading if it can, and otherwise between lines.

    If it is cut at all, each part has `spare` characters left.
    """
    if len(text) > longest:
        longest -= spare
    start = 0
    while len(text) - start > longest:
        cuts = (
            text.rfind(gap, start + longest // 2, start + longest) for gap in ("\n#", "\n", " ")
        )
        end = next((cut for cut in cuts if cut > 0), start + longest)
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()


def _properties(front_matter: str) -> dict[str, Any]:
    """Every value stays a string, so that an NPC called No is not False."""
    loaded = yaml.load(front_matter, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    if not isinstance(loaded, dict):
        return {}
    return {key.lower(): value for key, value in loaded.items() if isinstance(key, str)}


def _strings(value: Any, depth: int = 0) -> list[str]:
    """YAML takes a bare `[[link]]` for a list in a list."""
    if isinstance(value, list) and depth < 2:
        return [text for item in value[: limits.OTHER_NAMES] for text in _strings(item, depth + 1)]
    words = " ".join(value.replace("\0", "").split()) if isinstance(value, str) else ""
    return [words] if words else []


def _string(properties: dict[str, Any], key: str) -> str:
    return next(iter(_strings(properties.get(key))), "")


def _read_ours(note: NoteFile, kind: str, properties: dict[str, Any], body: str) -> None:
    note.kind, note.text = kind, body.strip()
    note.name = _string(properties, "name") or name_of(note.path, is_numbered=kind == SCENE)
    note.role = _string(properties, "role")[: limits.NAME]
    note.adventure = _string(properties, "adventure")[: limits.LINE]
    note.version = _string(properties, "version")
    if re.fullmatch(r"[0-9a-f]{32}", row_id := _string(properties, "id")):
        note.row_id = UUID(row_id)
    if kind in (SCENE, ADVENTURE):
        return
    first, gm_heading, rest = f"\n{note.text}\n".partition(f"\n{GM_HEADING}\n")
    above, players_heading, players_text = f"{first}\n".partition(f"\n{PLAYERS_HEADING}\n")
    if gm_heading and players_heading:
        note.players_text = players_text.strip()
        note.text = f"{above.strip()}\n\n{rest.strip()}".strip()
    else:  # it is then all the GM's, which is the safe mistake
        note.lacks_headings = True
        note.remark = "One of its two headings is gone, so all of it is taken as the GM's text."


def _fit_names(note: NoteFile) -> None:
    """A name that has to change stays as another name, so that links to it still work."""
    typed = " ".join(note.name.split())
    longest = limits.LINE if note.kind in (SCENE, HANDOUT, ADVENTURE) else limits.NAME
    note.name = (typed if note.kind else for_players(typed))[:longest].strip() or "Untitled"
    names = {
        searchable(name): name for name in (*note.other_names, typed) if len(name) <= limits.NAME
    }
    useless = ("", searchable(note.name))
    note.other_names = [name for key, name in names.items() if key not in useless][
        : limits.OTHER_NAMES - 2
    ]
