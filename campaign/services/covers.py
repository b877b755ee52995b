from campaign.models import EVERYONE, Cover, Member, Picture
from campaign.services.events import publish
from campaign.services.permissions import acting_as_gm
from campaign.services.pictures import store_picture

COVER_SIDE = 1600


def set_cover(gm: Member, picture: Picture | None) -> None:
    """`picture` is an unsaved one from `read_picture`, or None to remove the cover."""
    with acting_as_gm(gm):
        Cover.objects.filter(campaign=gm.campaign).delete()
        if picture:
            Cover.objects.create(campaign=gm.campaign, picture=store_picture(gm.campaign, picture))
        publish(gm, EVERYONE)
