from campaign.models import EVERYONE, Campaign, Cover, Member, Picture, User
from campaign.services.deleting import delete_campaign
from campaign.services.permissions import acting_as_gm
from campaign.services.pictures import store_picture
from campaign.services.quotas import check_room_for_campaign
from campaign.services.writing import publish, writing
from campaign.signals import campaign_created
from rulebook.defined.files import text_to_store
from rulebook.defined.game import DefinedGame
from rulebook.games import game_named

COVER_SIDE = 1600


def create_campaign(user: User, name: str, game_key: str) -> Member:
    """Returns the new campaign's GM."""
    with writing(user):
        check_room_for_campaign(user)
        game = game_named(game_key)
        campaign = Campaign.objects.create(
            name=name,
            game_key=game_key,
            definition=text_to_store(game.definition) if isinstance(game, DefinedGame) else "",
            points=game.default_points,
        )
        campaign_created.send(Campaign, campaign=campaign)
        return Member.objects.create(
            campaign=campaign, user=user, name=user.username, role=Member.Role.GM
        )


def rename_campaign(gm: Member, name: str) -> None:
    with acting_as_gm(gm):
        gm.campaign.name = name
        gm.campaign.save(update_fields=["name"])
        publish(gm, EVERYONE)


def set_cover(gm: Member, picture: Picture | None) -> None:
    """`picture` is an unsaved one from `read_picture`, or None to remove the cover."""
    with acting_as_gm(gm):
        Cover.objects.filter(campaign=gm.campaign).delete()
        if picture:
            Cover.objects.create(campaign=gm.campaign, picture=store_picture(gm.campaign, picture))
        publish(gm, EVERYONE)


def set_archived(gm: Member, *, archived: bool) -> None:
    with acting_as_gm(gm, even_if_archived=True):
        gm.campaign.archived = archived
        gm.campaign.save(update_fields=["archived"])
        publish(gm, EVERYONE)


def delete_for_ever(gm: Member) -> None:
    with acting_as_gm(gm, even_if_archived=True):
        delete_campaign(gm.campaign)
