"""Characters' portraits, and who may see a picture."""

from django.db.models import Exists, OuterRef, QuerySet

from campaign.models import Member, Picture
from campaign.services.permissions import acting
from campaign.services.pictures import discard_if_unused, store_picture
from characters.models import Character
from characters.services.editing import set_portrait
from characters.services.permissions import require_control
from rolls.models import JournalEntry


def replace_portrait(member: Member, character: Character, picture: Picture | None) -> None:
    """`picture` is an unsaved one from `read_picture`, or None to remove the portrait."""
    require_control(member, character)
    with acting(member):
        character.refresh_from_db(fields=["portrait"])
        earlier = character.portrait_id
        set_portrait(member, character, picture and store_picture(member.campaign, picture))
        discard_if_unused(earlier)


def pictures_visible_to(viewer: Member) -> QuerySet[Picture]:
    """A player sees the portraits of those they may know, and what is in their own journals."""
    pictures = Picture.objects.filter(campaign=viewer.campaign_id)
    if viewer.is_gm:
        return pictures
    return pictures.filter(
        Exists(Character.objects.known_to(viewer).filter(portrait=OuterRef("id")))
        | Exists(JournalEntry.objects.readable_by(viewer).filter(picture=OuterRef("id")))
    )
