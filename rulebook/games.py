from rulebook.game import Game
from rulebook.gempunks.game import GEMPUNKS
from rulebook.xina.game import XINA

GAMES: dict[str, Game] = {game.key: game for game in (XINA, GEMPUNKS)}
