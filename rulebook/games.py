from rulebook.defined.files import PRESET_KEYS, preset
from rulebook.game import Game
from rulebook.gempunks.game import GEMPUNKS
from rulebook.xina.game import XINA

GAMES: dict[str, Game] = {game.key: game for game in (XINA, GEMPUNKS)}
GAME_KEYS = (*GAMES, *PRESET_KEYS)


def game_named(key: str) -> Game:
    """One of the two games that are written in Python, or a preset as it ships."""
    return GAMES.get(key) or preset(key)


def game_names() -> dict[str, str]:
    """By key. As a function, it can be a field's choices without being frozen in a migration."""
    return {key: game_named(key).name for key in GAME_KEYS}
