"""The points that a player has yet to spend, with one thing that they would buy."""

from typing import NamedTuple

from campaign.models import Member
from campaign.web.pages import url_in
from characters.models import Character
from characters.services.advancement.budgets import budgets, pool_of
from characters.services.advancement.plans import Permissions, identity
from characters.services.sheets import Sheet, load_sheets
from rulebook.game import Feature

MOST_POOLS = 3


class Spendable(NamedTuple):
    name: str
    left: int
    within_reach: str
    url: str


def spendable(player: Member) -> list[Spendable]:
    """One for each pool with points left. Where characters share one, the one in play leads."""
    if not player.campaign.game.has(Feature.POINTS):
        return []
    own = Character.objects.controlled_by(player).active().order_by("-playing", "created_at")
    by_pool: dict[object, Character] = {}
    for character in own:
        character.campaign = player.campaign
        by_pool.setdefault(pool_of(character), character)
    pools = budgets(player.campaign, map(pool_of, by_pool.values()))
    left = {by_pool[pool]: budget.left for pool, budget in pools.items() if budget.left > 0}
    return [
        Spendable(
            name=sheet.character.name,
            left=left[sheet.character],
            within_reach=_dearest_step(sheet, left[sheet.character]),
            url=url_in(player, "characters:plan", sheet.character.id),
        )
        for sheet in load_sheets(player.campaign, list(left)[:MOST_POOLS])
    ]


def _dearest_step(sheet: Sheet, points: int) -> str:
    """The costliest next level of a skill on the sheet that needs nobody's approval."""
    game, permissions, steps = sheet.game, Permissions(sheet), []
    for line in sheet.lines.values():
        training, skill = line.training, line.training.skill
        needs_study = (
            permissions.needs_practice
            and identity(skill.id, training.subject) not in permissions.practised
        )
        if skill.retired or needs_study:
            continue
        for level in range(
            game.lowest_level(sheet.build, skill), game.highest_trained(sheet.build) + 1
        ):
            price = (game.cost(sheet.build, skill, level) or 0) - training.points
            if price > 0:
                steps.append((price, f"{training.name} {game.show_trained(sheet.build, level)}"))
                break
    return max((step for step in steps if step[0] <= points), default=(0, ""))[1]


def with_ticks(player: Member) -> list[Character]:
    """The player's characters who have a skill to roll for, in a game with ticks."""
    if not player.campaign.game.has(Feature.TICKS):
        return []
    own = Character.objects.controlled_by(player).active()
    return list(own.filter(practice__skill__retired=False).distinct())
