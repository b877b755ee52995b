from typing import NoReturn
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.web.access import find
from characters.models import Character


def readable(viewer: Member, character_id: UUID) -> Character:
    """For showing only: a player's copy has lost the GM's notes."""
    characters = Character.objects.readable_by(viewer).select_related("player", "character_class")
    character = characters.filter(id=character_id).first() or _refuse(viewer, character_id)
    character.campaign = viewer.campaign
    if not viewer.is_gm:
        character.gm_notes = ""
    return character


def controlled(viewer: Member, character_id: UUID) -> Character:
    character = _controlled.first(viewer, character_id) or _refuse(viewer, character_id)
    character.campaign = viewer.campaign
    return character


def require_offered(is_offered: object) -> None:
    """A page for something that the campaign's game lacks is not there."""
    if not is_offered:
        raise Http404


@prepared
def _controlled(viewer: Member, character_id: UUID) -> QuerySet[Character]:
    return Character.objects.controlled_by(viewer).filter(id=character_id).order_by()


def _refuse(viewer: Member, character_id: UUID) -> NoReturn:
    """A character whom the viewer may not know of is not there."""
    known = find(viewer, Character.objects.known_to(viewer), character_id)
    raise PermissionDenied(f"{known} is not your character.")
