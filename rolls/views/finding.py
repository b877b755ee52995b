from uuid import UUID

from django.core.exceptions import PermissionDenied

from campaign.access import find
from campaign.models import Member
from characters.models import Character


def controlled_character(viewer: Member, character_id: UUID) -> Character:
    character = find(viewer, Character.objects.known_to(viewer), character_id)
    if not viewer.is_gm and character.player_id != viewer.id:
        raise PermissionDenied("That is not your character.")
    return character
