"""Checks with rules of their own, offered on the rows of the skills that they belong to."""

from rolls.forms.actions import deceptions, gempunks, xina
from rolls.forms.actions.action import Action
from rulebook.game import Game

_ACTIONS = {"xina": xina.ACTIONS, "gempunks": gempunks.ACTIONS}


def actions_in(game: Game) -> dict[str, Action]:
    """By the slug in their URL. A game need not have any."""
    return _ACTIONS.get(game.key, {}) | {kind: deceptions.ACTIONS[kind] for kind in game.contests}
