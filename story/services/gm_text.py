"""What a GM marks as their own never reaches a field that players read.

Every such field is listed here, and its marked text is moved as the row is stored, so the rule
holds for forms, imports and the Table alike. What a player types is left as it is.
"""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Model
from django.utils.text import Truncator

from campaign import limits
from campaign.markdown import split, split_links
from campaign.models import GameSession, Member
from campaign.services.writing import acting_gm
from characters.models import Character, Counter, LedgerLine, Page, Request, Skill
from rolls.models import Call, Deception, Fact, JournalEntry, Roll, Void
from rulebook.knowledge import Band
from rulebook.refusal import Refusal
from story.models import Handout, Note, NoteToSelf, PreparedCheck
from story.services.improvising import write_note_to_self


class PlayersRead(NamedTuple):
    fields: tuple[str, ...]
    # The row's own field for the GM. If it has none, marked text becomes a note to self.
    notes: str = ""
    # These are always drawn `for_players`, so their links and pictures can stay as typed. If one
    # is also `shared`, players see it as typed when they edit it, so only plain links can stay.
    drawn: tuple[str, ...] = ()
    # Players write in these too, so a mark that was there already may well be theirs.
    shared: tuple[str, ...] = ()


PLAYERS_READ: dict[type[Model], PlayersRead] = {
    Handout: PlayersRead(("title", "text"), "notes"),
    Fact: PlayersRead(("question", *(band.value for band in Band)), "notes"),
    Deception: PlayersRead(("question", "truth"), "notes", shared=("question", "truth")),
    Character: PlayersRead(
        ("name", "role", "description", "status_line", "notes"),
        "gm_notes",
        drawn=("description",),
        shared=("name", "role", "description", "status_line", "notes"),
    ),
    Page: PlayersRead(("name", "role", "description"), "gm_notes", drawn=("description",)),
    Note: PlayersRead(("text",), drawn=("text",), shared=("text",)),
    JournalEntry: PlayersRead(("question", "text")),
    PreparedCheck: PlayersRead(("task", "action_cost")),
    Call: PlayersRead(("task", "action_cost")),
    Roll: PlayersRead(("what", "about")),
    Void: PlayersRead(("reason",)),
    GameSession: PlayersRead(("title", "summary"), "gm_notes"),
    Counter: PlayersRead(("name",)),
    Skill: PlayersRead(("description",)),
    LedgerLine: PlayersRead(("words",)),
    Request: PlayersRead(("reason",)),
}


def before_saving(
    sender: type[Model], instance: Model, update_fields: Collection[str] | None, **kwargs: Any
) -> None:
    if gm := acting_gm():
        _move_marked_text(gm, instance, update_fields)


def before_storing_in_bulk(rows: Iterable[Model], **kwargs: Any) -> None:
    if gm := acting_gm():
        for row in rows:
            _move_marked_text(gm, row)


def _move_marked_text(gm: Member, row: Any, saved: Collection[str] | None = None) -> None:
    read, notes = PLAYERS_READ[type(row)], []
    if isinstance(row, Page) and row.character_id:
        return  # it copies a character, which has been through this
    for name in (name for name in read.fields if saved is None or name in saved):
        typed = getattr(row, name)
        for_players, for_gm = _split_field(row, name, read)
        if for_players == typed:
            continue
        if not for_players and _needs_words(row, name):
            raise Refusal(
                f"Players would read nothing of “{Truncator(typed).chars(60)}”, because all of it "
                "is marked as the GM's own. Add some words for them, or take the mark away."
            )
        setattr(row, name, for_players)
        notes.append(for_gm)
    if note := "\n\n".join(filter(None, notes)):
        _keep(gm, row, note, saved)


def _split_field(row: Any, name: str, read: PlayersRead) -> tuple[str, str]:
    typed, keep_links = getattr(row, name), name in read.drawn
    for_players, for_gm = split(typed, keep_links=keep_links)
    if name not in read.shared or split(typed).for_players == typed:
        return for_players, for_gm
    if stored := _as_stored(row, name):
        for_players, for_gm = _split_new_lines(typed, stored, keep_links)
    if keep_links and not (isinstance(row, Character) and row.is_npc):
        for_players, targets = split_links(for_players, sparing=stored)
        for_gm = f"{for_gm}\n\n{targets}".strip()
    return for_players, for_gm


def _as_stored(row: Any, name: str) -> str:
    return type(row).objects.filter(id=row.id).values_list(name, flat=True).first() or ""


def _split_new_lines(typed: str, stored: str, keep_links: bool) -> tuple[str, str]:
    """Where the stored text has marks of its own, only the lines that the GM adds are looked at."""
    if not split(stored, keep_links=keep_links).for_gm:
        return split(typed, keep_links=keep_links)
    old_lines, kept, notes = set(stored.split("\n")), [], []
    for is_old, lines in groupby(
        typed.split("\n"), key=lambda line: bool(line) and line in old_lines
    ):
        text = "\n".join(lines)
        for_players, for_gm = (text, "") if is_old else split(text, keep_links=keep_links)
        kept.append(for_players)
        notes.append(for_gm)
    return "\n".join(kept), "\n\n".join(filter(None, notes))


def _needs_words(row: Model, name: str) -> bool:
    if isinstance(row, JournalEntry):
        return name == "text" and not row.is_handout
    return not row._meta.get_field(name).blank  # type: ignore[union-attr]


def _keep(gm: Member, row: Any, note: str, saved: Collection[str] | None) -> None:
    field = PLAYERS_READ[type(row)].notes
    holder = (
        row if saved is None or field in saved or not field else type(row).objects.get(id=row.id)
    )
    if not (field and add_to_notes(holder, field, note)):
        keep_as_notes_to_self(gm, f"{note}\n\n(From “{Truncator(_about(row)).chars(60)}”)")
    elif holder is not row:
        holder.save(update_fields=[field])
        setattr(row, field, getattr(holder, field))


def _about(row: Any) -> str:
    words = (getattr(row, name) for name in PLAYERS_READ[type(row)].fields)
    return " ".join(next(filter(None, words), row._meta.verbose_name).split())


def add_to_notes(row: Any, field: str, note: str) -> bool:
    """Adds the note if there is room, and returns whether there was. The caller saves the row."""
    notes = getattr(row, field)
    if note not in notes:
        notes = f"{notes}\n\n{note}".strip()
    if fits := len(notes) <= (row._meta.get_field(field).max_length or limits.TEXT):
        setattr(row, field, notes)
    return fits


def in_pieces(note: str) -> list[str]:
    """Each short enough for one note to self."""
    return [note[start : start + limits.TEXT] for start in range(0, len(note), limits.TEXT)]


def keep_as_notes_to_self(gm: Member, note: str) -> None:
    """Skips repeats, since the same telling is saved once for each of its hearers."""
    for text in in_pieces(note):
        if not NoteToSelf.objects.filter(campaign=gm.campaign, text=text, done=False).exists():
            write_note_to_self(gm, text)
