"""A player's Table: what is asked of them, their skills, and the latest rolls."""

from typing import Any

from django.db.models import QuerySet

from campaign.models import Member
from campaign.models.statements import prepared
from characters.models import Character
from characters.presenters.avatars import avatar_of, party_colours
from characters.services.sheets import load_sheet
from rolls.presenters import log
from rolls.presenters.blocks import latest_blocks
from rolls.presenters.calls import asked_of
from rolls.presenters.knowledge import journal
from rolls.presenters.roller import choices_for
from table.presenters.tracking import tracked_for

LOG_LENGTH = 10
MOST_UNREAD = 1  # so that the card is whole, and the skills stay in reach


def player_table(viewer: Member, chosen_id: str) -> dict[str, Any]:
    own = _own_characters(viewer)
    character = max(own, key=lambda candidate: _preference(candidate, chosen_id), default=None)
    sheet = None
    if character:
        character.campaign = viewer.campaign
        sheet = load_sheet(character)
    sheets = [sheet] if sheet else []
    return {
        "asks": journal.asks(viewer, sheets),
        "held": journal.awaiting_words(viewer),
        "unread": journal.told_all(viewer, journal.unread(viewer, limit=MOST_UNREAD)),
        "sheet": sheet,
        "avatar": character and avatar_of(character, party_colours(viewer)),
        "others": [(other.id, other.name) for other in own if other != character],
        "choices": choices_for(viewer),
        "tracked": tracked_for(viewer, [character.id] if character else []),
        "calls": asked_of(viewer, sheets),
        **strip_of(viewer),
    }


@prepared
def _own_characters(viewer: Member) -> QuerySet[Character]:
    return Character.objects.controlled_by(viewer).active()


def strip_of(viewer: Member) -> dict[str, Any]:
    """The player's own latest roll stays in the strip, so that the next roller cannot hide it."""
    blocks = latest_blocks(viewer, LOG_LENGTH)
    own = log.latest_entry(viewer, by="player", row_id=viewer.id)
    rolled = [line.entry for block in blocks for line in block.lines if line.entry]
    latest = max(rolled, key=lambda entry: entry.known_since, default=None)
    since = latest if own and latest and latest.known_since > own.known_since else None
    also = _other_answers(own, rolled) if own else []
    return {"blocks": blocks, "entry": own or latest, "since": since, "also": also}


def _other_answers(own: log.Entry, rolled: list[log.Entry]) -> list[log.Entry]:
    """What the player's other characters rolled in the same call."""
    mine = (entry for entry in rolled if entry.is_own and entry.id != own.id)
    return [entry for entry in mine if own.call_id and entry.call_id == own.call_id]


def _preference(character: Character, chosen_id: str) -> tuple[bool, bool, bool, float]:
    in_play = character.status == Character.Status.IN_PLAY
    chosen = str(character.id) == chosen_id
    return chosen, character.playing, in_play, -character.created_at.timestamp()
