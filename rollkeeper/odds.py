"""`rollkeeper odds`, which needs no data folder and so does not start Django."""

import csv
import sys
from argparse import ArgumentParser, Namespace
from fractions import Fraction
from pathlib import Path

from rulebook.defined.definition import MOST_DICE
from rulebook.defined.files import LARGEST_FILE, read_file
from rulebook.defined.game import DefinedGame
from rulebook.game import Game
from rulebook.games import GAME_KEYS, game_named
from rulebook.numbers import parse_integer
from rulebook.refusal import Refusal

parser = ArgumentParser(
    "rollkeeper odds", description="Prints the exact chance of each degree as CSV, best first."
)
parser.add_argument("game", help=f"a game's TOML file, or one of: {', '.join(GAME_KEYS)}")
parser.add_argument("--level", type=int, required=True, help="with everything added in")
parser.add_argument("--against", metavar="X", help="a target, or the name of a difficulty")
parser.add_argument("--edge", type=int, default=0, help="steps for the roll or, below 0, against")
parser.add_argument("--push", action="store_true", help="push whenever the game allows it")


def main(arguments: list[str]) -> None:
    options = parser.parse_args(arguments)
    try:
        odds = _odds(_game(options.game), options)
    except Refusal as refusal:
        sys.exit(str(refusal))
    csv.writer(sys.stdout, lineterminator="\n").writerows([("degree", "chance"), *odds.items()])


def _game(named: str) -> Game:
    if named in GAME_KEYS:
        return game_named(named)
    try:
        with Path(named).open("rb") as file:
            return DefinedGame(read_file(file.read(LARGEST_FILE + 1)))
    except OSError as error:
        known = ", ".join(GAME_KEYS)
        raise Refusal(f"{named}: {error.strerror}. Give a file, or one of: {known}.") from None


def _odds(game: Game, options: Namespace) -> dict[str, Fraction]:
    added, dc = _difficulty(game, options.against)
    level, edge = options.level + added, options.edge
    if edge and not game.edges:
        raise Refusal(f"{game.name} has no edge.")
    if game.has_dice_pool and level > MOST_DICE:
        raise Refusal(f"{level} is too many dice. A pool is {MOST_DICE} at most.")
    if not options.push:
        return game.outcome_odds(level, dc, edge)
    if not (isinstance(game, DefinedGame) and game.can_push):
        raise Refusal(f"In {game.name}, a roll cannot be pushed.")
    return game.odds_with_push(level, dc, edge)


def _difficulty(game: Game, against: str | None) -> tuple[int, int | None]:
    """What it adds to the level, and its DC."""
    if against is None:
        if game.has_targets and game.assumed_dc is None:
            raise Refusal(f"A check in {game.name} needs a target. Give it with --against.")
        return 0, None
    named: dict[str, tuple[int, int | None]] = {name: (by, None) for name, by in game.difficulties}
    named |= {name: (0, dc) for name, dc in game.named_dcs.items()}
    for name, terms in named.items():
        if name.casefold() == against.casefold():
            return terms
    if game.has_targets and not against[:1].isalpha():
        return 0, parse_integer(against)
    if not (named or game.has_targets):
        raise Refusal(f"{game.name} has no difficulties, so leave --against out.")
    choices = ", ".join([*(["a number"] if game.has_targets else []), *named])
    raise Refusal(f"“{against}” is not a difficulty of {game.name}. Choose from: {choices}.")
