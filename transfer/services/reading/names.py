"""Finding things by a typed name, with a suggestion when there is no such thing."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Generic, TypeVar

from campaign import limits
from campaign.text import fold
from rulebook.game import Game

Thing = TypeVar("Thing")
LONG_ATTRIBUTES = {"ST": "strength", "DX": "dexterity", "IQ": "intelligence", "HT": "health"}
MOST_SUGGESTIONS = 50  # each compares with every name, and nobody reads that many


def bare(name: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", fold(name))


class Names(Generic[Thing]):
    """Give it only what the importer may know: every name in it can appear in a message."""

    def __init__(self, noun: str, things: Iterable[tuple[str, Thing]]) -> None:
        self.noun = noun
        self.exact: dict[str, Thing] = {}
        self._folded: dict[str, str] = {}
        self._bare: dict[str, set[str]] = {}
        self._nearest: dict[str, str | None] = {}
        for name, thing in things:
            self.add(name, thing)

    def add(self, name: str, thing: Thing) -> None:
        self.exact[name] = thing
        self._folded[fold(name)] = name
        self._bare.setdefault(bare(name), set()).add(fold(name))

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def get(self, name: str) -> Thing | None:
        if name in self.exact:
            return self.exact[name]
        if len(name) > limits.LINE:
            return None
        alike = {fold(name)} if fold(name) in self._folded else self._bare.get(bare(name) or name)
        return self.exact[self._folded[next(iter(alike))]] if alike and len(alike) == 1 else None

    def nearest(self, name: str) -> str | None:
        if name not in self._nearest and len(self._nearest) < MOST_SUGGESTIONS:
            matches = get_close_matches(fold(name[: limits.NAME]), self._folded, 1, 0.75)
            self._nearest[name] = self._folded[matches[0]] if matches else None
        return self._nearest.get(name)


def titles(noun: str, names: Mapping[str, Iterable[str]]) -> Names[str]:
    """From each name, with what else people call it."""
    return Names(noun, ((title, name) for name, more in names.items() for title in (*more, name)))


def attribute_names(game: Game) -> Names[str]:
    """A short name is also known in full, and a long one by its first three letters, as `STR`."""
    starts = Counter(fold(name[:3]) for name in game.attributes)
    others = {name: name[:3] if starts[fold(name[:3])] == 1 else name for name in game.attributes}
    return titles("an attribute", {a: (LONG_ATTRIBUTES.get(a, others[a]),) for a in others})
