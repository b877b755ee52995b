import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Protocol

from rulebook.numbers import plain_dashes
from rulebook.refusal import Refusal

MOST_DICE = 100
MOST_SIDES = 1000
LARGEST_MODIFIER = 999

Faces = tuple[int, ...]


class RandomSource(Protocol):
    def randint(self, a: int, b: int) -> int: ...


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int = 6

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}"

    def roll(self, source: RandomSource) -> Faces:
        return tuple(source.randint(1, self.sides) for _ in range(self.count))

    def read(self, typed: str) -> Faces:
        """The faces of physical dice: `3 4 5`, `3, 4, 5`, `3+4+5`, or `345` on a number pad."""
        words = re.split(r"[\s,;+]+", typed.strip())
        if len(words) == 1 and self.sides < 10:
            words = list(words[0])
        allowed = {str(face) for face in range(1, self.sides + 1)}
        if len(words) != self.count or not allowed.issuperset(words):
            numbers = "one whole number" if self.count == 1 else f"{self.count} whole numbers, each"
            raise Refusal(f"For {self}, type {numbers} from 1 to {self.sides}.")
        return tuple(int(word) for word in words)

    def distribution(self) -> dict[int, Fraction]:
        """The exact chance of each sum, lowest first."""
        return _distribution(self)


@cache
def _distribution(dice: Dice) -> dict[int, Fraction]:
    ways = Counter({0: 1})
    for _ in range(dice.count):
        before, ways = ways, Counter()
        for total, count in before.items():
            ways.update(dict.fromkeys(range(total + 1, total + dice.sides + 1), count))
    return {total: Fraction(ways[total], dice.sides**dice.count) for total in sorted(ways)}


def parse_notation(text: str) -> tuple[Dice, int]:
    """Split `2d6+1` into its dice and its modifier."""
    match = re.fullmatch(
        r"\s*(\d{0,9})\s*d\s*(\d{1,9})\s*(?:([+-])\s*(\d{1,9}))?\s*", plain_dashes(text).lower()
    )
    if not match:
        raise Refusal("Write dice like d20, 2d6 or 2d6+1.")
    dice = Dice(int(match[1] or 1), int(match[2]))
    modifier = int(match[3] + match[4]) if match[3] else 0
    if not (1 <= dice.count <= MOST_DICE and 2 <= dice.sides <= MOST_SIDES):
        raise Refusal(f"Roll 1 to {MOST_DICE} dice, with 2 to {MOST_SIDES} sides each.")
    if abs(modifier) > LARGEST_MODIFIER:
        raise Refusal(f"A modifier can be {LARGEST_MODIFIER} at most, either way.")
    return dice, modifier
