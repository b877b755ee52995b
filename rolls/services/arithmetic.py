"""A check's arithmetic in words. Each function takes a roll's columns by name."""

from collections.abc import Mapping
from typing import Any

from rolls.models import Roll
from rulebook.game import Game
from rulebook.levels import Level, Part


def level_of(parts: list[Any]) -> Level:
    return Level(tuple(Part(*part) for part in parts))


def arithmetic_of(game: Game, roll: Mapping[str, Any]) -> dict[str, str]:
    level, target, edge = level_of(roll["parts"]), roll["target"], roll.get("edge", 0)
    dc = target if game.has_targets else roll.get("dc")
    if roll["kind"] == Roll.Kind.REGIMENT:
        arithmetic = game.explain(level) + (f"; {game.dc_words(target)}" if target else "")
    else:
        arithmetic = game.explain_roll(level, roll["total"], target, dc, edge)
    base, *modifiers = level.parts
    terms = [game.show(base.value), *map(str, modifiers), game.edge_words(edge)]
    return {
        "terms": ", ".join(filter(None, terms)),
        "dc": "" if dc is None or dc == game.assumed_dc else game.dc_words(dc),
        "arithmetic": arithmetic,
    }


def open_arithmetic_of(game: Game, roll: Mapping[str, Any]) -> dict[str, Any]:
    """What a player who sees only the dice could add up for themselves."""
    level, total = Level.of(roll["what"], roll["known_level"]), roll["total"]
    if game.has_bonuses:
        total += level.value - level_of(roll["parts"]).value
    edge = roll.get("edge", 0)
    terms = [game.show(level.value), game.edge_words(edge), "before anything hidden"]
    return {
        "total": total,
        "terms": ", ".join(filter(None, terms)),
        "arithmetic": f"{game.explain_roll(level, total, None, edge=edge)}, before anything hidden",
    }


def wording_to_keep(game: Game, roll: Roll) -> dict[str, Any]:
    """For `Roll.wording`, so that editing the game changes nothing that a past roll says."""
    wording = {"whole": arithmetic_of(game, vars(roll))}
    if roll.known_level is not None:
        wording["open"] = open_arithmetic_of(game, vars(roll))
    return wording
