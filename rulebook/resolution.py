"""How a game turns a level and a throw of its dice into a result."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Protocol, TypeVar

from rulebook.dice import Dice, Faces, RandomSource
from rulebook.levels import Level
from rulebook.numbers import figure

Verdict = TypeVar("Verdict", bound=Hashable)


class Tone(StrEnum):
    """What an outcome comes to, whatever its game calls it. The best is first."""

    SUCCESS = "success"
    PARTIAL = "partial"
    FAILURE = "failure"

    @classmethod
    def of_margin(cls, margin: int) -> "Tone":
        return cls.SUCCESS if margin >= 0 else cls.FAILURE


@dataclass(frozen=True)
class Result:
    total: int
    target: int | None  # what the total was compared with, if anything
    margin: int | None  # by how much it was better than that
    outcome: str  # the name of its degree
    critical: bool = False
    tone: Tone | None = None  # None if there was nothing to succeed against

    @property
    def success(self) -> bool | None:
        """A partial success is one too."""
        return None if self.tone is None else self.tone != Tone.FAILURE

    @property
    def score(self) -> int:
        """The margin if there is one, or else the total."""
        return self.total if self.margin is None else self.margin


class CheckDice(Protocol):
    """The dice that one check throws."""

    @property
    def count(self) -> int: ...
    @property
    def sides(self) -> int: ...
    @property
    def faces(self) -> Sequence[int]: ...
    def roll(self, source: RandomSource) -> Faces: ...
    def read(self, typed: str) -> Faces: ...
    def dropped(self, faces: Sequence[int]) -> list[int]: ...
    def total(self, faces: Sequence[int]) -> int: ...
    def distribution(self) -> dict[int, Fraction]: ...


class Resolution(ABC):
    dice: CheckDice  # those of a check with no edge or, where checks roll pools, one die
    # Tells statistics one version of a game's dice from another, where they can be edited.
    dice_stamp: int | None = None
    has_dice_pool = False  # whether the level is the number of dice
    outcomes: tuple[str, ...]  # best first
    tones = frozenset({Tone.SUCCESS, Tone.FAILURE})
    has_criticals = False
    successful_outcomes = 1  # how many there are, where a DC can name one of them

    # A check is made harder by a named modifier or by a DC. A game lists either, or neither.
    difficulties: tuple[tuple[str, int], ...] = ()
    usual_dcs: tuple[int, ...] = ()
    named_dcs: Mapping[str, int] = {}
    dc_name = "DC"
    has_targets = False  # whether a DC is a number to reach, so that any can be typed
    usual_dc: int | None = None
    assumed_dc: int | None = None  # that of a check which names none

    edges: tuple[tuple[int, str], ...] = ()  # steps for and against, with their names, best first
    can_push = False

    @abstractmethod
    def resolve(self, level: int, faces: Faces, dc: int | None = None, edge: int = 0) -> Result:
        """`faces` holds every die that was thrown, kept or not."""

    @abstractmethod
    def show(self, level: int) -> str:
        """A level as the game writes it."""

    @abstractmethod
    def explain_roll(
        self, level: Level, total: int, target: int | None, dc: int | None = None, edge: int = 0
    ) -> str:
        """The whole arithmetic of a check."""

    def handful(self, level: int, edge: int = 0, kept: int = 0) -> CheckDice:
        """The dice to throw, less any that are kept from a roll that is being pushed."""
        return self.dice

    def thrown(self, faces: Faces, edge: int = 0) -> int | None:
        """What a check's faces say of the fairness of `dice`, if anything."""
        return self.dice.total(faces)

    def dc_words(self, dc: int) -> str:
        return f"{self.dc_name} {figure(dc)}"

    def same_dc(self, dc: int, earlier: "Resolution") -> int | None:
        """The DC that asks here for what that one did before the game was edited."""
        return dc if self.has_targets and earlier.has_targets else None

    def written_dc(self, dc: int | None) -> int | str | None:
        """As a file gives it: a target's number, or else the name of the degree needed."""
        return dc if dc is None or self.has_targets else self.dc_words(dc)

    @property
    def dc_choices(self) -> list[tuple[int, str]]:
        """The usual DCs, each with a label short enough for a chip."""
        if self.has_targets:
            return [(dc, figure(dc)) for dc in self.usual_dcs]
        return [(dc, self.dc_words(dc)) for dc in self.usual_dcs]

    @property
    def fits_number_pad(self) -> bool:
        """Whether physical dice can be typed with no space or sign, which a phone's pad lacks."""
        faces = self.dice.faces
        return tuple(faces) == tuple(range(1, self.dice.sides + 1)) and len(faces) < 10

    def capped_edge(self, edge: int) -> int:
        cap = len(self.edges) // 2
        return max(-cap, min(cap, edge))

    def edge_words(self, edge: int) -> str:
        return ""

    def may_push(self, outcome: str, faces: Faces) -> bool:
        return False

    def kept_in_a_push(self, faces: Faces) -> Faces:
        return ()

    def pushed_results(
        self, level: int, dc: int | None, edge: int, kept: int
    ) -> dict[Result, Fraction]:
        """Like `results`, when that many dice are kept from the roll that was pushed."""
        return self.results(level, dc, edge)

    def kept_check(self, total: int, outcome: str) -> int:
        """What is kept of a liar's check, from which a contest gives the listener's DC."""
        return total

    def score(self, result: Result) -> tuple[int, ...]:
        """What two opposed checks compare."""
        return (result.score,)

    @property
    def has_bonuses(self) -> bool:
        """Whether levels are written with a sign, so that a dash before one is a minus."""
        return self.show(1).startswith("+")

    def explain(self, level: Level) -> str:
        """`Lockpicking 12, Complex −2 = 10`"""
        base, *modifiers = level.parts
        words = ", ".join([f"{base.label} {self.show(base.value)}", *map(str, modifiers)])
        return f"{words} = {self.show(level.value)}" if modifiers else words

    def results(self, level: int, dc: int | None, edge: int) -> dict[Result, Fraction]:
        """Resolves every throw that the dice can make, as a real roll would be resolved."""
        results: dict[Result, Fraction] = defaultdict(Fraction)
        for faces, chance in Dice(self.dice.count, self.dice.sides).throws().items():
            results[self.resolve(level, faces, dc)] += chance
        return results

    def odds(
        self, level: int, dc: int | None, judge: Callable[[Result], Verdict], edge: int = 0
    ) -> dict[Verdict, Fraction]:
        """The exact chance of each thing that `judge` can say of a check's result."""
        odds: dict[Verdict, Fraction] = defaultdict(Fraction)
        for result, chance in _results(self, level, dc, edge).items():
            odds[judge(result)] += chance
        return dict(odds)

    def outcome_odds(self, level: int, dc: int | None, edge: int = 0) -> dict[str, Fraction]:
        """Every outcome, best first, whether or not it can happen."""
        odds = self.odds(level, dc, lambda result: result.outcome, edge)
        return {outcome: odds.get(outcome, Fraction()) for outcome in self.outcomes}

    def chance(self, level: int, dc: int | None = None, edge: int = 0) -> Fraction | None:
        """The exact odds of success, or None if there is nothing to succeed against."""
        return _chance(self, level, dc, edge)


@lru_cache(maxsize=1024)
def _results(game: Resolution, level: int, dc: int | None, edge: int) -> dict[Result, Fraction]:
    return game.results(level, dc, edge)


@lru_cache(maxsize=4096)
def _chance(game: Resolution, level: int, dc: int | None, edge: int) -> Fraction | None:
    odds = game.odds(level, dc, lambda result: result.success, edge)
    return None if None in odds else odds.get(True, Fraction())
