"""Dice of one kind: throwing them, reading physical ones, and their exact odds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Protocol

from rulebook.numbers import plain_dashes
from rulebook.refusal import Refusal

MOST_DICE = 100
MOST_SIDES = 1000
LARGEST_MODIFIER = 999
# Stands for the number of sides of a Fudge die, whose faces are -1, 0 and +1.
FUDGE = 0

Faces = tuple[int, ...]


class RandomSource(Protocol):
    def randint(self, a: int, b: int) -> int: ...


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int = 6
    keep: int | None = None  # how many count towards the total, if not all
    keep_lowest: bool = False

    def __str__(self) -> str:
        kept = f"k{'l' if self.keep_lowest else 'h'}{self.keep}" if self.keep else ""
        return f"{self.count}d{'F' if self.sides == FUDGE else self.sides}{kept}"

    @property
    def faces(self) -> range:
        """Of one die."""
        return faces_of_die(self.sides)

    @property
    def wanted(self) -> str:
        """What to type when these are thrown by hand."""
        if self.sides == FUDGE:
            return f"{self.count} of +, − and 0"
        numbers = "one whole number" if self.count == 1 else f"{self.count} whole numbers, each"
        return f"{numbers} from 1 to {self.sides}"

    def roll(self, source: RandomSource) -> Faces:
        return tuple(source.randint(self.faces[0], self.faces[-1]) for _ in range(self.count))

    def read(self, typed: str) -> Faces:
        return read_faces([self], typed)

    def dropped(self, faces: Sequence[int]) -> list[int]:
        """The positions of the faces that do not count."""
        if self.keep is None:
            return []
        best_first = sorted(range(len(faces)), key=faces.__getitem__, reverse=not self.keep_lowest)
        return sorted(best_first[self.keep :])

    def total(self, faces: Sequence[int]) -> int:
        return sum(faces) - sum(faces[position] for position in self.dropped(faces))

    def throws(self) -> dict[Faces, Fraction]:
        """Every way that these dice can fall, their order aside, with its exact chance.

        It is meant for a game's own few dice: the number of ways grows quickly with more.
        """
        return _throws(self)

    def distribution(self) -> dict[int, Fraction]:
        """The exact chance of each total, lowest first."""
        return _distribution(self)


@cache
def _throws(dice: Dice) -> dict[Faces, Fraction]:
    def orderings(faces: Faces) -> int:
        return factorial(dice.count) // prod(map(factorial, Counter(faces).values()))

    throws = combinations_with_replacement(dice.faces, dice.count)
    return {faces: Fraction(orderings(faces), len(dice.faces) ** dice.count) for faces in throws}


@cache
def _distribution(dice: Dice) -> dict[int, Fraction]:
    chances: dict[int, Fraction] = {}
    for faces, chance in dice.throws().items():
        total = dice.total(faces)
        chances[total] = chances.get(total, Fraction()) + chance
    return dict(sorted(chances.items()))


def faces_of_die(sides: int) -> range:
    return range(-1, 2) if sides == FUDGE else range(1, sides + 1)


def read_faces(handfuls: Sequence[Dice], typed: str) -> Faces:
    """The faces of physical dice: `3 4 5`, `3, 4, 5`, `3+4+5`, or `345` on a number pad.

    Fudge dice are `+ - 0 +` or `1 -1 0 1`.
    """
    named, wanted = " and ".join(map(str, handfuls)), ", then ".join(d.wanted for d in handfuls)
    refusal = Refusal(f"For {named}, type {wanted}.")
    faces = typed_faces(typed, {dice.sides for dice in handfuls})
    source = KnownFaces(faces)
    try:
        used = sum(len(dice.roll(source)) for dice in handfuls)
    except ValueError as error:
        raise refusal from error
    if used != len(faces):
        raise refusal
    refuse_a_total(typed, faces, sum(dice.count * dice.sides for dice in handfuls))
    return faces


def refuse_a_total(typed: str, faces: Faces, highest: int) -> None:
    """For 2d6, `11` is two ones to one player and a five and a six to another."""
    if len(faces) > 1 and typed.strip().isdecimal() and 0 < int(typed) <= highest:
        raise Refusal(f"{int(typed)} could be the total. Type each die, with a space between.")


def typed_faces(typed: str, sides: set[int]) -> Faces:
    """The numbers that were typed for dice of these kinds, or none if anything else was."""
    if sides == {FUDGE}:
        typed = typed.replace("—", "--")  # a phone's keyboard joins two hyphens into a dash
    words = _words_of(plain_dashes(typed).strip(), sides)
    if not all(re.fullmatch(r"[+-]|[+-]?\d{1,4}", word) for word in words):
        return ()
    return tuple(int(f"{word}1" if word in "+-" else word) for word in words)


def _words_of(typed: str, sides: set[int]) -> list[str]:
    if sides == {FUDGE}:
        return re.findall(r"[+-]?1|[^\s,;]", typed)
    words = re.split(r"[\s,;]+" if FUDGE in sides else r"[\s,;+]+", typed)
    return list(words[0]) if len(words) == 1 and max(sides) < 10 else words


class KnownFaces:
    """A source of dice that have already fallen. It gives their faces in order."""

    def __init__(self, faces: Sequence[int]) -> None:
        self._faces = iter(faces)

    def randint(self, a: int, b: int) -> int:
        face = next(self._faces, None)
        if face is None or not a <= face <= b:
            raise ValueError(f"The next face must be from {a} to {b}.")
        return face
