"""How a game turns a level and a throw of its dice into a result."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from rulebook.dice import Dice, Faces
from rulebook.levels import Level

Verdict = TypeVar("Verdict", bound=Hashable)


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
        """What two opposed checks compare: the margins if there are any, or else the totals."""
        return self.total if self.margin is None else self.margin


class Resolution(ABC):
    dice: Dice
    outcomes: tuple[str, ...]  # best first
    # A check is made harder by a named modifier or by a number to reach. A game lists either.
    difficulties: tuple[tuple[str, int], ...] = ()
    usual_dcs: tuple[int, ...] = ()

    @abstractmethod
    def resolve(self, level: int, faces: Faces, dc: int | None = None) -> Result:
        """`faces` holds every die that was thrown, kept or not."""

    @abstractmethod
    def show(self, level: int) -> str:
        """A level as the game writes it."""

    @abstractmethod
    def explain_roll(self, level: Level, total: int, target: int | None) -> str:
        """The whole arithmetic of a check."""

    @property
    def has_bonuses(self) -> bool:
        """Whether levels are written with a sign, so that a dash before one is a minus."""
        return self.show(1).startswith("+")

    def explain(self, level: Level) -> str:
        """`Lockpicking 12, Complex −2 = 10`"""
        base, *modifiers = level.parts
        words = ", ".join([f"{base.label} {self.show(base.value)}", *map(str, modifiers)])
        return f"{words} = {self.show(level.value)}" if modifiers else words

    def odds(
        self, level: int, dc: int | None, judge: Callable[[Result], Verdict]
    ) -> dict[Verdict, Fraction]:
        """The exact chance of each thing that `judge` can say of a check's result."""
        odds: dict[Verdict, Fraction] = defaultdict(Fraction)
        for result, chance in _results(self, level, dc).items():
            odds[judge(result)] += chance
        return dict(odds)

    def chance(self, level: int, dc: int | None = None) -> Fraction | None:
        """The exact odds of success, or None if there is nothing to succeed against."""
        return _chance(self, level, dc)


@lru_cache(maxsize=1024)
def _results(game: Resolution, level: int, dc: int | None) -> dict[Result, Fraction]:
    """Resolves every throw that the dice can make, as a real roll would be resolved."""
    results: dict[Result, Fraction] = defaultdict(Fraction)
    for faces, chance in game.dice.throws().items():
        results[game.resolve(level, faces, dc)] += chance
    return results


@lru_cache(maxsize=1024)
def _chance(game: Resolution, level: int, dc: int | None) -> Fraction | None:
    odds = game.odds(level, dc, lambda result: result.success)
    return None if None in odds else odds.get(True, Fraction())
