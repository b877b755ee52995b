"""Plain dice with arithmetic on them, such as `2d6 fire + 1d4`. dice_notation.py reads them."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulebook.dice import Dice, Faces, KnownFaces, RandomSource, read_faces
from rulebook.numbers import MINUS, divide_rounding_up

MOST_EXPLOSIONS = 20  # for each die that is thrown at first
COMPARISONS = {"≥": operator.ge, "≤": operator.le, "=": operator.eq}
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    MINUS: operator.sub,
    "×": operator.mul,
    "/": divide_rounding_up,
}


@dataclass(frozen=True)
class DiceTerm(Dice):
    """Dice of one kind in an expression."""

    explodes: bool = False  # each highest face adds another die
    # With this, such as ("≥", 5), the dice are counted where they would be added up.
    success: tuple[str, int] | None = None

    def __str__(self) -> str:
        success, explodes = "".join(map(str, self.success or ())), "!" if self.explodes else ""
        return f"{super().__str__()}{success}{explodes}"

    @property
    def most_dice(self) -> int:
        return self.count * (1 + MOST_EXPLOSIONS * self.explodes)

    @property
    def wanted(self) -> str:
        more = f", and one more for each {self.sides}" if self.explodes else ""
        return super().wanted + more

    def roll(self, source: RandomSource) -> Faces:
        faces = super().roll(source)
        while len(faces) < min(self.count + faces.count(self.sides), self.most_dice):
            faces += Dice(1, self.sides).roll(source)
        return faces

    def dropped(self, faces: Sequence[int]) -> list[int]:
        dropped = super().dropped(faces)
        return [
            place for place, face in enumerate(faces) if place in dropped or not self.counts(face)
        ]

    def counts(self, face: int) -> bool:
        return not self.success or COMPARISONS[self.success[0]](face, self.success[1])

    def total(self, faces: Sequence[int]) -> int:
        return len(faces) - len(self.dropped(faces)) if self.success else super().total(faces)


class Operation(NamedTuple):
    left: "Term"
    sign: str
    right: "Term"


class Brackets(NamedTuple):
    inner: "Term"


class LabelledTerm(NamedTuple):
    inner: "Term"
    label: str


Term = DiceTerm | int | Operation | Brackets | LabelledTerm


@dataclass(frozen=True)
class Expression:
    """Its faces are those of each handful in turn."""

    root: Term

    def __str__(self) -> str:
        # Words would run into the signs beside them.
        has_labels = any(isinstance(term, LabelledTerm) for term in self.terms)
        return _written(self.root, " " if has_labels else "")

    @property
    def terms(self) -> list[Term]:
        """Every part of the expression, with those inside it, from left to right."""
        return list(_walk(self.root))

    @property
    def handfuls(self) -> list[DiceTerm]:
        return [term for term in self.terms if isinstance(term, DiceTerm)]

    def roll(self, source: RandomSource) -> Faces:
        return tuple(face for dice in self.handfuls for face in dice.roll(source))

    def read(self, typed: str) -> Faces:
        return read_faces(self.handfuls, typed)

    def sides(self, faces: Faces) -> list[int]:
        """Of the die that shows each face."""
        return [dice.sides for dice, own in self._shared_out(faces) for _ in own]

    def dropped(self, faces: Faces) -> list[int]:
        """The positions of the faces that do not count."""
        positions, start = [], 0
        for dice, own in self._shared_out(faces):
            positions += [start + place for place in dice.dropped(own)]
            start += len(own)
        return positions

    def total(self, faces: Faces) -> int:
        return _value(self.root, KnownFaces(faces))

    def _shared_out(self, faces: Faces) -> list[tuple[DiceTerm, Faces]]:
        source = KnownFaces(faces)
        return [(dice, dice.roll(source)) for dice in self.handfuls]


def _walk(term: Term) -> Iterator[Term]:
    yield term
    match term:
        case Operation(left, _, right):
            yield from _walk(left)
            yield from _walk(right)
        case Brackets(inner) | LabelledTerm(inner):
            yield from _walk(inner)


def _value(term: Term, source: KnownFaces) -> int:
    match term:
        case Operation(left, sign, right):
            return OPERATIONS[sign](_value(left, source), _value(right, source))
        case Brackets(inner) | LabelledTerm(inner):
            return _value(inner, source)
        case DiceTerm():
            return term.total(term.roll(source))
    return term


def _written(term: Term, gap: str) -> str:
    match term:
        case Operation(left, sign, right):
            return gap.join([_written(left, gap), sign, _written(right, gap)])
        case Brackets(inner):
            return f"({_written(inner, gap)})"
        case LabelledTerm(inner, label):
            return f"{_written(inner, gap)} {label}"
    return str(term)
