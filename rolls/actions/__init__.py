"""Checks with rules of their own, offered on the rows of the skills that they belong to."""

from rolls.actions import gempunks, xina
from rolls.actions.action import Action
from rulebook.game import Game

_ACTIONS = {"xina": xina.ACTIONS, "gempunks": gempunks.ACTIONS}


def actions_in(game: Game) -> dict[str, Action]:
    """By the slug in their URL."""
    return _ACTIONS[game.key]
