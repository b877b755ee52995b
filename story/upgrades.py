"""Steps that both a database's migration and an old archive's import must take."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import Q, QuerySet

from campaign.markdown import split
from campaign.models import SearchTextField
from rolls.models.search import folded
from story.services.gm_text import add_to_notes, in_pieces

Rows = Callable[[str], QuerySet[Any]]  # by a model's label


def move_marked_text(rows: Rows) -> None:
    """Before 0.3.0, what a GM had marked as their own was stored with what players read."""
    # By campaign, so that the copies of a text add no further notes.
    kept: dict[object, set[str]] = defaultdict(set)
    for selected, fields, notes_field in _written_by_gms(rows):
        for row in _with_marks(selected, fields):
            parts = {name: _split(row, name) for name in fields}
            notes = [note for _, note in parts.values() if note]
            changed = {name: words for name, (words, _) in parts.items()}
            if notes and notes_field and add_to_notes(row, notes_field, "\n\n".join(notes)):
                changed[notes_field] = getattr(row, notes_field)
            else:
                new = "\n\n".join(note for note in notes if note not in kept[row.campaign_id])
                for text in in_pieces(new):
                    rows("story.NoteToSelf").create(campaign_id=row.campaign_id, text=text)
            kept[row.campaign_id].update(notes)
            _store(rows, row, changed)


def _written_by_gms(rows: Rows) -> Iterator[tuple[QuerySet[Any], tuple[str, ...], str]]:
    """Each with the fields that players read, and its field for the GM. Copies come last."""
    texts = ("answer", "clue", "lead", "falsehood", "no_idea")
    person = ("name", "role", "description")
    yield rows("story.Handout"), ("title", "text"), "notes"
    yield rows("rolls.Fact"), ("question", *texts), "notes"
    yield rows("rolls.Deception").filter(maker__player=None), ("question", "truth"), "notes"
    yield rows("characters.Character").filter(player=None), person, "gm_notes"
    yield rows("characters.Page").filter(character__player=None), person, "gm_notes"
    yield rows("characters.Skill"), ("description",), ""
    yield rows("characters.Request"), ("reason",), ""
    yield rows("characters.LedgerLine").filter(author__role="gm"), ("words",), ""
    yield rows("campaign.GameSession"), ("title", "summary"), "gm_notes"
    yield rows("story.PreparedCheck"), ("task", "action_cost"), ""
    yield rows("rolls.Call"), ("task", "action_cost"), ""
    yield rows("rolls.Void"), ("reason",), ""
    entries = rows("rolls.JournalEntry")
    # A retelling is in a player's own words, unless they passed the GM's on as they were.
    yield entries.filter(Q(heard_from="") | Q(altered=False) | Q(is_handout=True)), ("text",), ""
    yield entries, ("question",), ""
    attempted = rows("rolls.Attempt").exclude(roll=None).values("roll")
    asked = Q(author__role="gm") | Q(callee__isnull=False) | Q(id__in=attempted)
    yield rows("rolls.Roll").filter(asked), ("what", "about"), ""


def _with_marks(selected: QuerySet[Any], fields: tuple[str, ...]) -> Iterator[Any]:
    texts = selected.order_by().values_list("id", *fields).iterator()
    ids = [key for key, *values in texts if any(split(text)[0] != text for text in values)]
    return (selected.get(id=key) for key in ids)


def _split(row: Any, name: str) -> tuple[str, str]:
    is_drawn = name == "description" and hasattr(row, "gm_notes")
    words, note = split(getattr(row, name), keep_links=is_drawn)
    return words or ("" if row._meta.get_field(name).blank else "…"), note


def _store(rows: Rows, row: Any, changed: dict[str, str]) -> None:
    """Not by `save`, which for a character would keep its old name as one that players know."""
    vars(row).update(changed)
    searched = (field for field in row._meta.fields if isinstance(field, SearchTextField))
    changed |= {field.name: field.pre_save(row, add=False) for field in searched}
    rows(row._meta.label).filter(id=row.id).update(**changed)
    if row._meta.label in ("rolls.Roll", "rolls.Void"):
        roll = rows("rolls.Roll").filter(id=getattr(row, "roll_id", row.id))
        words = folded(*filter(None, roll.values_list("who", "what", "about", "void__reason")[0]))
        rows("rolls.RollText").filter(roll__in=roll).update(words=words)
