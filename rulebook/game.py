"""The one interface through which the apps ask about a game."""

from rulebook.advancement import Advancement
from rulebook.features import Feature
from rulebook.knowledge import Knowledge
from rulebook.reference import Chapter, Chart
from rulebook.resolution import Resolution, Result

__all__ = ["Feature", "Game", "Result"]


class Game(Resolution, Advancement, Knowledge):
    """A game says what it has, so that shared code never needs to ask which game it is."""

    key: str
    name: str
    summary: str  # a sentence for someone who is choosing a game
    site = ""
    is_editable = False  # whether it is made from a definition, which its GM can change
    features: frozenset[Feature] = frozenset()
    chapters: tuple[Chapter, ...] = ()

    def has(self, feature: Feature) -> bool:
        return feature in self.features

    def charts(self) -> list[Chart]:
        """The tables on the Rules page."""
        return []
