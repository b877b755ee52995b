"""The dice of one check: throwing them, reading them, and counting the ways in which they fall."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from rulebook.dice import (
    FUDGE,
    MOST_SIDES,
    Dice,
    Faces,
    RandomSource,
    faces_of_die,
    refuse_a_total,
    typed_faces,
)
from rulebook.numbers import MINUS
from rulebook.refusal import Refusal

PERCENTILE = tuple(range(1, 101))


class Reading(NamedTuple):
    value: int
    matches: int = 0  # when reading the highest, how many dice show it


@dataclass(frozen=True)
class Handful:
    values: tuple[int, ...]  # of one die's sides
    count: int  # how many dice are read
    reading: str = "sum"
    hit: int | None = None
    spare: int = 0  # how many more are thrown, and then dropped
    keeps_lowest: bool = False

    def __str__(self) -> str:
        return str(Dice(self.count + self.spare, self.sides))

    @property
    def sides(self) -> int:
        return FUDGE if self.values == tuple(faces_of_die(FUDGE)) else len(self.values)

    @property
    def faces(self) -> tuple[int, ...]:
        return self.values

    @property
    def is_standard(self) -> bool:
        return self.values == tuple(faces_of_die(self.sides))

    def roll(self, source: RandomSource) -> Faces:
        sides = Dice(self.count + self.spare, self.sides).roll(source)
        return sides if self.is_standard else tuple(self.values[side - 1] for side in sides)

    def read(self, typed: str) -> Faces:
        """The faces of physical dice. A d10 is marked 0 for 10, and a d100 shows 00 for 100."""
        # Other faces may be negative or long, so they are read as a mixture of such dice is.
        kinds = {self.sides} if self.is_standard else {FUDGE, MOST_SIDES}
        faces = typed_faces(typed, kinds)
        if self.is_standard and self.sides in (10, 100):
            faces = tuple(face or self.sides for face in faces)
        if not self.could_show(faces):
            raise Refusal(f"For {self}, type {self._wanted()}.")
        if self.reading == "sum" and self.sides != FUDGE:
            refuse_a_total(typed, faces, self.count * max(self.values))
        return faces

    def could_show(self, faces: Sequence[int]) -> bool:
        return len(faces) == self.count + self.spare and all(face in self.values for face in faces)

    def dropped(self, faces: Sequence[int]) -> list[int]:
        """The positions of the faces that do not count."""
        order = sorted(range(len(faces)), key=faces.__getitem__, reverse=not self.keeps_lowest)
        return sorted(order[self.count :])

    def reading_of(self, faces: Sequence[int]) -> Reading:
        reading = NOTHING
        for face in sorted(faces, reverse=not self.keeps_lowest)[: self.count]:
            reading = self.added(reading, face, 1)
        return reading

    def total(self, faces: Sequence[int]) -> int:
        return self.reading_of(faces).value

    def added(self, reading: Reading, face: int, times: int) -> Reading:
        """The reading once that many more dice show this face."""
        value, matches = reading
        if self.reading == "sum":
            return Reading(value + face * times)
        if self.reading == "count":
            return Reading(value + times if self.is_hit(face) else value)
        if not times or (matches and face < value):
            return reading
        return Reading(face, matches + times if face == value else times)

    def is_hit(self, face: int) -> bool:
        return self.hit is not None and face >= self.hit

    def ways(self) -> Mapping[Reading, int]:
        """How many of the equally likely throws give each reading."""
        return _ways_with_spares(self) if self.spare else _ways(self)

    def distribution(self) -> dict[int, Fraction]:
        """The exact chance of each total, lowest first."""
        totals: Counter[int] = Counter()
        for reading, ways in self.ways().items():
            totals[reading.value] += ways
        return {total: Fraction(totals[total], totals.total()) for total in sorted(totals)}

    def _wanted(self) -> str:
        if self.is_standard:
            return Dice(self.count + self.spare, self.sides).wanted
        shown = ", ".join(map(str, sorted(set(self.values)))).replace("-", MINUS)
        return f"{self.count + self.spare} of these, with spaces between: {shown}"


NOTHING = Reading(0)


@dataclass(frozen=True)
class Percentiles(Handful):
    """A d100 with spare tens dice. Each face is a whole result, and all share the units die."""

    def __str__(self) -> str:
        return f"d100 with {self.count + self.spare} tens dice"

    def roll(self, source: RandomSource) -> Faces:
        first = source.randint(1, 100)
        spares = (_percentile(source.randint(0, 9), first % 10) for _ in range(self.spare))
        return (first, *spares)

    def could_show(self, faces: Sequence[int]) -> bool:
        return super().could_show(faces) and len({face % 10 for face in faces}) == 1

    def ways(self) -> Mapping[Reading, int]:
        ways: Counter[Reading] = Counter()
        for units in range(10):
            results = tuple(_percentile(tens, units) for tens in range(10))
            ways.update(_ways_with_spares(replace(self, values=results)))
        return ways

    def _wanted(self) -> str:
        example = " ".join(str(34 + 10 * die) for die in range(self.count + self.spare))
        return f"what each tens die makes with the one units die, such as {example}"


def _percentile(tens: int, units: int) -> int:
    return 10 * tens + units or 100


@lru_cache(maxsize=256)
def _ways(dice: Handful) -> Mapping[Reading, int]:
    """One die at a time, so that the work grows with the readings and not with the throws."""
    if not dice.count:
        return {NOTHING: 1}
    ways: Counter[Reading] = Counter()
    for reading, before in _ways(replace(dice, count=dice.count - 1)).items():
        for face in dice.values:
            ways[dice.added(reading, face, 1)] += before
    return ways


@lru_cache(maxsize=256)
def _ways_with_spares(dice: Handful) -> Mapping[Reading, int]:
    """One side at a time, in the order in which they are kept, by how many dice show that side.

    Once enough dice are kept, the rest may show any later side.
    """
    thrown, ways = dice.count + dice.spare, Counter[Reading]()
    unfinished = Counter({(0, NOTHING): 1})  # by the dice kept so far, and their reading
    for place, face in enumerate(sorted(dice.values, reverse=not dice.keeps_lowest), 1):
        before, unfinished = unfinished, Counter()
        for (kept, reading), so_far in before.items():
            left, wanted = thrown - kept, dice.count - kept
            for times in range(wanted):
                reached = dice.added(reading, face, times)
                unfinished[kept + times, reached] += so_far * comb(left, times)
            ways[dice.added(reading, face, wanted)] += so_far * sum(
                comb(left, times) * (len(dice.values) - place) ** (left - times)
                for times in range(wanted, left + 1)
            )
    return ways
