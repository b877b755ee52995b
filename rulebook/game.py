"""The one interface through which the apps ask about a game."""

from enum import StrEnum

from rulebook.advancement import Advancement
from rulebook.knowledge import Knowledge
from rulebook.reference import Chapter, Chart
from rulebook.resolution import Resolution, Result

__all__ = ["Feature", "Game", "Result"]


class Feature(StrEnum):
    """The optional parts of Rollkeeper. A game names those that it has.

    Python asks `game.has(Feature.HEALING)`, and a template `"healing" in game.features`.
    """

    # Skills are bought with points. Otherwise every level is typed in, as an NPC's always is.
    POINTS = "points"
    # Points belong to the player, whose characters share them. Otherwise each has its own.
    SHARED_POOL = "shared_pool"
    # In play, a skill rises only between sessions, and only if it was practised or studied.
    PRACTICE = "practice"
    # An open success ticks the skill, and between sessions a roll may raise it.
    TICKS = "ticks"
    # One sheet can stand for several identical minions.
    REGIMENTS = "regiments"

    # A skill takes a topic that the player types, or is bought separately for each subject.
    SPECIALIZATIONS = "specializations"
    # A skill takes topics from a list that the catalogue holds.
    SUBFIELDS = "subfields"
    # A house rule opens and renames some subfields.
    CYBERGEMS = "cybergems"
    # A player may invent a very narrow skill, which rolls higher than it was bought.
    USELESS_SKILLS = "useless_skills"
    # A skill can default to an attribute or another skill, and be capped by one.
    DEFAULTS = "defaults"
    # A skill can have a base, which is its level for anyone who is not trained in it.
    BASE_LEVELS = "base_levels"
    # Some skills are marked as weapons, which other skills' mechanics build on.
    COMBAT_SKILLS = "combat_skills"

    # Someone who lacks a skill may roll a related one, at a penalty.
    RELATED_SKILLS = "related_skills"
    # Healing skills work once a battle, in the version that a house rule picks.
    HEALING = "healing"
    # A lie keeps its maker's check, for others to roll against.
    DECEPTIONS = "deceptions"
    # So do disguises, forgeries and codes, and any handout can be examined.
    FORGERIES = "forgeries"
    # A character can frighten others, and only the highest scare counts.
    SCARES = "scares"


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
