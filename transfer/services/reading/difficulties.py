"""A DC as a file gives it: a target, or the name of a difficulty that stands for one."""

import re

from rulebook.dice import LARGEST_MODIFIER
from rulebook.game import Game
from transfer.services.reading.names import Names
from transfer.services.reading.report import Row


def read_dc(row: Row, game: Game, column: str) -> int | None:
    if labelled := re.fullmatch(r"DC ?(\d+)", row.word(column), re.IGNORECASE):
        row.cells[column] = labelled[1]
    typed = row.word(column)
    if typed and game.named_dcs and (typed[0].isalpha() or not game.has_targets):
        names = Names(
            f"a difficulty of {game.name} ({', '.join(game.named_dcs)})", game.named_dcs.items()
        )
        return row.find(names, row[column], column)
    return row.number(column, -LARGEST_MODIFIER, LARGEST_MODIFIER)
