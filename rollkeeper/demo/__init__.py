"""Two lived-in sample campaigns, made through the product's own rules."""

from collections.abc import Sequence

from campaign.models import Campaign, User
from rollkeeper.demo import harrow_deep, salt_road
from rollkeeper.demo.stage import Stage

USUAL_ROLLS = 150
PLAYERS = ("player1", "player2", "player3")


def add_samples(gm: User, players: Sequence[User] = (), rolls: int = USUAL_ROLLS) -> list[Campaign]:
    """Without `players`, the seats have no accounts and the GM keeps their sheets."""
    campaigns = []
    for story in (salt_road, harrow_deep):
        stage = Stage(gm, story.NAME, story.GAME, players or PLAYERS)
        story.prepare(stage)
        stage.play(story.last_time, story.SCENES, rolls)
        campaigns.append(stage.campaign)
    return campaigns
