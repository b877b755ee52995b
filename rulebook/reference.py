"""What a game gives the Rules page: its chapters in our own words, and its charts."""

from collections.abc import Sequence
from typing import NamedTuple


class Chapter(NamedTuple):
    title: str
    rules: tuple[str, ...]
    rulings: tuple[str, ...]  # ours, where a game is silent or contradicts itself


class Chart(NamedTuple):
    title: str
    headings: list[str]
    rows: Sequence[Sequence[object]]


NEW_CHARACTERS = Chapter(
    "New characters",
    rules=(),
    rulings=(
        "A new sheet is a draft, which its player changes freely until the GM accepts it.",
        "A player's first character, if within budget, enters play by itself with its first roll "
        "in a session or at a fact. Where sheets are open, it must be an open roll. Later "
        "characters wait for the GM.",
        "A copy is a new draft, which must fit a new character's budget unless the GM agrees "
        "otherwise. It has its original's locks.",
        "In play, taking points out of a skill, or giving up a topic, needs the GM's approval.",
    ),
)
