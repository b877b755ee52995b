"""Characters' portraits, and who may see a picture."""

from uuid import UUID

from campaign.models import Member, Picture
from campaign.services.permissions import acting
from campaign.services.pictures import discard_if_unused, store_picture
from characters.models import Character, Page
from characters.services.editing import set_portrait
from characters.services.permissions import require_control
from rolls.models import JournalEntry
from story.services.attachments import is_in_a_page_shown_to


def replace_portrait(member: Member, character: Character, picture: Picture | None) -> None:
    """`picture` is an unsaved one from `read_picture`, or None to remove the portrait."""
    require_control(member, character)
    with acting(member):
        character.refresh_from_db(fields=["portrait"])
        earlier = character.portrait_id
        set_portrait(member, character, picture and store_picture(member.campaign, picture))
        discard_if_unused(earlier)


def may_see_picture(viewer: Member, picture_id: UUID) -> bool:
    """A player sees those on the pages that they know, and those in their own journals."""
    return (
        viewer.is_gm
        or Page.objects.known_to(viewer).filter(picture=picture_id).exists()
        or JournalEntry.objects.readable_by(viewer).filter(picture=picture_id).exists()
        or is_in_a_page_shown_to(viewer, picture_id)
    )
