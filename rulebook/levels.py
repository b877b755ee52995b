"""A number together with its reasons."""

from dataclasses import dataclass
from typing import NamedTuple

from rulebook.numbers import signed


class Part(NamedTuple):
    label: str
    value: int

    def __str__(self) -> str:
        return f"{self.label} {signed(self.value)}"


@dataclass(frozen=True)
class Level:
    """A Xina rank or a Gempunks bonus: the first part is the base, the rest modify it."""

    parts: tuple[Part, ...]

    @classmethod
    def of(cls, label: str, value: int) -> "Level":
        return cls((Part(label, value),))

    @property
    def value(self) -> int:
        return sum(part.value for part in self.parts)

    def plus(self, *modifiers: Part) -> "Level":
        return Level(self.parts + tuple(part for part in modifiers if part.value))

    def capped(self, label: str, cap: int) -> "Level":
        return self.plus(Part(f"capped by {label}", min(0, cap - self.value)))


def best(*levels: Level | None) -> Level | None:
    """The highest level that exists; the first wins a tie."""
    return max(filter(None, levels), key=lambda level: level.value, default=None)
