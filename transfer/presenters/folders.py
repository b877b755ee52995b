"""What importing a folder would do, in words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.text import Truncator

from campaign.markdown import plain_text
from campaign.text import names_in_words
from story.services.names import name_in
from transfer.presenters.differences import Piece, difference
from transfer.services.folders.matching import Item
from transfer.services.folders.notes import HANDOUT
from transfer.services.folders.planning import Plan

MOST_CHANGES, MOST_HANDOUTS, MOST_NAMED = 100, 50, 300
READ_LENGTH = 600
PLURALS = {"person": "people"}
LABELS = {
    "name": "Name",
    "role": "In a few words",
    "other_names": "Other names",
    "players_text": "What players read",
    "gm_text": "For the GM",
}


class ShownChange(NamedTuple):
    token: str
    name: str
    is_taken: bool
    is_edited_here: bool
    changes_picture: bool
    differences: list[tuple[str, list[Piece]]]


def preview_of(plan: Plan, taken: Sequence[Item]) -> dict[str, Any]:
    tokens = {item.token for item in taken}
    changed = _doubtful_first(plan.changed)
    unlisted = changed[MOST_CHANGES:]
    handouts = [item for item in plan.new if item.kind == HANDOUT]
    return {
        "summary": summary_of(plan, taken),
        "unchanged": len(plan.items) - len(plan.new) - len(changed),
        "shelves": [
            {
                "key": shelf.key,
                "path": "/".join(map(name_in, shelf.path.parts or [plan.folder.name])) or "The top",
                "kind": shelf.kind,
                "count": len(shelf.notes),
                "names": ", ".join(note.name for note in shelf.notes[:6]),
                "is_ours": all(note.kind for note in shelf.notes),
            }
            for shelf in plan.shelves
        ],
        "changes": [_change(item, item.token in tokens) for item in changed[:MOST_CHANGES]],
        "more_taken": sum(not item.is_edited_here for item in unlisted),
        "more_left": sum(item.is_edited_here for item in unlisted),
        "replaced": [str(file.path) for file in plan.attachments if file.replaces][:MOST_NAMED],
        "handouts": [(item.words["name"], _opening(item)) for item in handouts[:MOST_HANDOUTS]],
        "remarks": [(item.key, item.remark) for item in plan.new if item.remark][:MOST_NAMED],
        "left_out": [
            (reason, len(names), names_in_words(names, MOST_NAMED))
            for reason, names in plan.left_out.items()
            if names
        ],
    }


def summary_of(plan: Plan, changed: Sequence[Item]) -> str:
    """Such as "3 people, 1 place and 2 pictures". It is empty if there is nothing to do."""
    counts = Counter(item.kind for item in plan.new)
    own_pictures = {item.picture for item in plan.new if item.picture}
    counts["picture"], counts["change"] = len({*plan.attachments, *own_pictures}), len(changed)
    return names_in_words(
        [
            f"{count:,} {kind if count == 1 else PLURALS.get(kind, f'{kind}s')}"
            for kind, count in counts.items()
            if count
        ],
        most=len(counts),
    )


def _opening(handout: Item) -> str:
    text = plain_text(handout.words["players_text"][: 4 * READ_LENGTH], for_players=True)
    return Truncator(text).chars(READ_LENGTH)


def _doubtful_first(changed: list[Item]) -> list[Item]:
    return sorted(changed, key=lambda item: not item.is_edited_here)


def _change(item: Item, is_taken: bool) -> ShownChange:
    assert item.stored
    stored = item.stored.words
    return ShownChange(
        item.token,
        stored["name"],
        is_taken,
        item.is_edited_here,
        item.changes_picture,
        [(LABELS[name], difference(stored[name], text)) for name, text in item.changes.items()],
    )
