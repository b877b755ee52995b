from django.db import transaction

from campaign.models import Campaign, Member, User
from campaign.signals import campaign_created
from rulebook.games import GAMES


@transaction.atomic
def create_campaign(user: User, name: str, game_key: str) -> Member:
    """Returns the new campaign's GM."""
    points = GAMES[game_key].default_points
    campaign = Campaign.objects.create(name=name, game_key=game_key, points=points)
    campaign_created.send(Campaign, campaign=campaign)
    return Member.objects.create(
        campaign=campaign, user=user, name=user.username, role=Member.Role.GM
    )
