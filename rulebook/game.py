"""The one interface through which the apps ask about either game."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from rulebook.dice import Dice, Faces
from rulebook.levels import Level
from rulebook.skills import Build, CatalogueEntry, SkillRule, Training


@dataclass(frozen=True)
class Result:
    total: int
    target: int | None  # what the total was compared with, if anything
    margin: int | None  # zero or more succeeds
    outcome: str
    critical: bool = False

    @property
    def success(self) -> bool | None:
        return None if self.margin is None else self.margin >= 0

    @property
    def score(self) -> int:
        """What two opposed checks compare: Xina's margins, or Gempunks' totals."""
        return self.total if self.margin is None else self.margin


class Game(ABC):
    key: str
    name: str
    site: str
    dice: Dice
    level_name: str
    topic_name: str
    highest_level: int
    default_points: int
    catalogue: tuple[CatalogueEntry, ...]
    outcomes: tuple[str, ...]  # best first
    attributes: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    difficulties: tuple[tuple[str, int], ...] = ()
    usual_dcs: tuple[int, ...] = ()
    pool_is_per_player = False
    needs_practice = False
    has_battles = False
    has_deceptions = False

    @abstractmethod
    def cost(self, build: Build, skill: SkillRule, level: int) -> int | None:
        """Total points for a level, or None if it cannot be bought."""

    @abstractmethod
    def lowest_level(self, build: Build, skill: SkillRule) -> int:
        """The first level that points can buy."""

    @abstractmethod
    def level(self, build: Build, training: Training, *, on_topic: bool = False) -> Level | None:
        """What a check rolls at before difficulty, or None if the skill cannot be rolled."""

    @abstractmethod
    def resolve(self, level: int, faces: Faces, dc: int | None = None) -> Result: ...

    @abstractmethod
    def show(self, level: int) -> str:
        """A level as the game writes it."""

    @abstractmethod
    def explain_roll(self, level: Level, total: int, target: int | None) -> str:
        """The whole arithmetic of a check."""

    def effects(self, build: Build, training: Training) -> list[str]:
        """What having the skill does without a roll."""
        return []

    def topic_slots(self, level: int | None) -> int:
        """How many specializations or subfields a bought level allows."""
        return 0 if level is None else 1

    def bought_level(self, build: Build, training: Training) -> int | None:
        """The highest level that the points pay for, or None if they pay for none."""
        if training.typed_level is not None:
            return training.typed_level
        if not training.points:
            return None
        bought, level = None, self.lowest_level(build, training.skill)
        while (cost := self.cost(build, training.skill, level)) and cost <= training.points:
            bought, level = level, level + 1
        return bought

    def banked(self, build: Build, training: Training) -> int:
        """Points that wait in a skill for its next step."""
        level = self.bought_level(build, training)
        if level is None or not training.points:
            return training.points
        return training.points - (self.cost(build, training.skill, level) or 0)

    def chance(self, level: int, dc: int | None = None) -> Fraction | None:
        """The exact odds of success, or None if there is nothing to succeed against."""
        return _chance(self, level, dc)

    def explain(self, level: Level) -> str:
        """`Lockpicking 12, Complex −2 = 10`"""
        base, *modifiers = level.parts
        words = ", ".join([f"{base.label} {self.show(base.value)}", *map(str, modifiers)])
        return f"{words} = {self.show(level.value)}" if modifiers else words


@lru_cache(maxsize=1024)
def _chance(game: Game, level: int, dc: int | None) -> Fraction | None:
    odds = [
        (game.resolve(level, (total,), dc).success, chance)
        for total, chance in game.dice.distribution().items()
    ]
    if odds[0][0] is None:
        return None
    return sum((chance for success, chance in odds if success), Fraction())
