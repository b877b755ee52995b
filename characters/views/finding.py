from uuid import UUID

from campaign.access import find
from campaign.models import Member
from characters.models import Character


def readable(viewer: Member, character_id: UUID) -> Character:
    """For showing only: a player's copy has lost the GM's notes."""
    characters = Character.objects.readable_by(viewer).select_related("player", "character_class")
    character = find(viewer, characters, character_id)
    if not viewer.is_gm:
        character.gm_notes = ""
    return character


def controlled(viewer: Member, character_id: UUID) -> Character:
    return find(viewer, Character.objects.controlled_by(viewer), character_id)
