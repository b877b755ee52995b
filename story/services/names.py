"""Finds the names of pages in prose, knowing only the names that one viewer knows.

Nothing is stored. A text is read word by word against a dictionary of names, so the cost is the
pages plus the words, and a new or renamed page is at once found in every old text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.markdown import for_players
from campaign.markdown.marks import WIKI_LINK
from campaign.models import Member
from campaign.models.statements import prepared
from campaign.text import NAME_WORD, fold, searchable, without_accents
from characters.models import Alias, Page

# "Mother Quince" is also "Quince", but not "Mother".
TITLES = {
    *("a", "an", "the", "old", "young", "big", "little", "mad", "mr", "mrs", "ms", "miss", "dr"),
    *("mother", "father", "brother", "sister", "aunt", "uncle", "doctor", "professor", "saint"),
    *("sir", "dame", "lady", "lord", "master", "mistress", "madam", "king", "queen", "prince"),
    *("princess", "duke", "duchess", "baron", "baroness", "count", "countess", "elder", "mayor"),
    *("captain", "sergeant", "corporal", "lieutenant", "general", "major", "inspector", "chief"),
    *("constable", "officer", "guard", "foreman", "st"),
}
JOINERS = " \t\n\u00a0-'’*_"
SENTENCE_ENDS = ".!?:;\n\"“”‘’'(|>#-–—*"
# Notion puts a page's id after its name, and every tool a folder before it.
TARGET = re.compile(r"(?:.*/)?(?P<name>.*?)(?: [0-9a-f]{32})?(?:\.md)?", re.DOTALL)

Key = tuple[str, ...]


class KnownPage(NamedTuple):
    id: UUID
    kind: str
    name: str
    is_played: bool  # by a player


class Rank(IntEnum):
    """Where several pages go by the same words, the lowest has them."""

    NAME = 0
    ALIAS = 1
    SHORT = 2


class Spelling(NamedTuple):
    """One way to write a name."""

    key: Key  # its words, folded
    capitals: tuple[int, ...]  # the words that must start with a capital, so "will" is not Will
    punctuation: tuple[str, ...]  # what stands before each word but the first, as in "St. Ives"
    rank: Rank


class Mention(NamedTuple):
    start: int
    end: int
    page_ids: list[UUID]  # more than one if they share the name


class Names:
    """The pages that a viewer may know of. It takes two queries, when first used."""

    def __init__(self, viewer: Member) -> None:
        self.viewer = viewer

    @cached_property
    def pages(self) -> dict[UUID, KnownPage]:
        """Oldest first."""
        return {
            page_id: KnownPage(page_id, kind, name, player is not None)
            for page_id, kind, name, player in _known_pages(self.viewer)
        }

    @cached_property
    def aliases(self) -> list[tuple[UUID, str]]:
        rows = _known_aliases(self.viewer)
        return [(page_id, name) for page_id, name in rows if page_id in self.pages]

    def page_named(self, target: str) -> UUID | None:
        """The page that a link such as `[[Folder/Name#Heading]]` means."""
        for name in (target, name_in(target)):
            if named := self._spellings.get(_key(name)):
                exact = (each for _, each in named if fold(self.pages[each].name) == fold(name))
                page_ids = _best(named)
                return next(exact, page_ids[0] if page_ids else None)
        return None

    def mentions_in(self, text: str) -> Iterator[Mention]:
        """From left to right, taking the longest name at each word."""
        words = list(NAME_WORD.finditer(text))
        key, place = tuple([_folded(word[0]) for word in words]), 0
        for start in [n for n, first in enumerate(key) if first in self._lengths]:
            for length in self._lengths[key[start]] if start >= place else ():
                named = self._spellings.get(key[start : start + length], ())
                if page_ids := _best([n for n in named if _fits(n[0], text, words, start)]):
                    place = min(start + length, len(words))
                    yield Mention(words[start].start(), words[place - 1].end(), page_ids)
                    break

    def is_mentioned(self, page_id: UUID, text: str) -> bool:
        """By name or in a link. Only the lines that could hold one of its names are read."""
        text = text if self.viewer.is_gm else for_players(text)
        anchors = {max(spelling.key, key=len) for spelling in self._spellings_of[page_id]}
        lines = (line for line in text.split("\n") if _has_any(without_accents(line), anchors))
        return any(
            any(page_id in mention.page_ids for mention in self.mentions_in(line))
            or any(page_id == self.page_named(link["target"]) for link in WIKI_LINK.finditer(line))
            for line in lines
        )

    def may_mention(self, page_id: UUID, field: str = "search_text") -> Q:
        """Narrows rows down in the database to those worth giving to `is_mentioned`."""
        keys = {spelling.key for spelling in self._spellings_of[page_id]}
        shortest = [key for key in keys if not any({*other} < {*key} for other in keys)]
        holding = [Q(*((f"{field}__contains", word) for word in key)) for key in shortest]
        return Q(*holding, _connector=Q.OR) if holding else Q(pk__in=[])

    @cached_property
    def _spellings_of(self) -> dict[UUID, list[Spelling]]:
        spellings: dict[UUID, list[Spelling]] = defaultdict(list)
        for page in self.pages.values():
            spellings[page.id] += _spell(page.name, page.kind, Rank.NAME)
        for page_id, name in self.aliases:
            spellings[page_id] += _spell(name, self.pages[page_id].kind, Rank.ALIAS)
        return spellings

    @cached_property
    def _spellings(self) -> dict[Key, list[tuple[Spelling, UUID]]]:
        by_key = defaultdict(list)
        for page_id, spellings in self._spellings_of.items():
            for spelling in spellings:
                by_key[spelling.key].append((spelling, page_id))
        return dict(by_key)

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """By a first word, how many words the names that start with it have, longest first."""
        lengths = defaultdict(set)
        for key in self._spellings:
            lengths[key[0]].add(len(key))
        return {first: sorted(each, reverse=True) for first, each in lengths.items()}


@prepared
def _known_pages(viewer: Member) -> QuerySet[Page, tuple]:
    pages = Page.objects.known_to(viewer).order_by("created_at")
    return pages.values_list("id", "kind", "name", "character__player")


@prepared
def _known_aliases(viewer: Member) -> QuerySet[Alias, tuple]:
    return Alias.objects.known_to(viewer).values_list("page", "name")


def name_in(target: str) -> str:
    """A link's target without its folder, its heading or what a file's name adds."""
    parts = TARGET.fullmatch(target.partition("#")[0].strip())
    return parts["name"] if parts else target


def _best(named: Sequence[tuple[Spelling, UUID]]) -> list[UUID]:
    """A short form that two people share means neither."""
    if not named:
        return []
    rank = min(spelling.rank for spelling, _ in named)
    page_ids = list(dict.fromkeys(page_id for spelling, page_id in named if spelling.rank == rank))
    return [] if rank == Rank.SHORT and len(page_ids) > 1 else page_ids


def _fits(spelling: Spelling, text: str, words: list[re.Match[str]], start: int) -> bool:
    end = start + len(spelling.key)
    written = words[start:end]
    if written[-1].end() - written[0].start() < 2:
        return False
    if any(written[place][0][0].islower() for place in spelling.capitals):
        return False
    between = zip(_punctuation(text, written), spelling.punctuation, strict=True)
    if any(marks not in ("", expected) for marks, expected in between):
        return False
    return spelling.rank != Rank.SHORT or not _is_within_a_name(text, words, start, end)


def _is_within_a_name(text: str, words: list[re.Match[str]], start: int, end: int) -> bool:
    """The Marsh of "Tom Marsh" is not Odile Marsh, but that of "Ask Marsh" and "Mrs Marsh" is."""

    def is_beside(left: int, other: int) -> bool:
        gap = text[words[left].end() : words[left + 1].start()]
        word = words[other][0]
        return gap == " " and word[0].isupper() and len(word) > 1 and _folded(word) not in TITLES

    if end < len(words) and is_beside(end - 1, end):
        return True
    if start < 2 or not is_beside(start - 1, start - 1):
        return False
    return not set(text[words[start - 2].end() : words[start - 1].start()]) & set(SENTENCE_ENDS)


@lru_cache(maxsize=16384)
def _spell(name: str, kind: str, rank: Rank) -> tuple[Spelling, ...]:
    """The name itself, and the short forms that anyone who knows it would understand."""
    words = list(NAME_WORD.finditer(name))
    if not words:
        return ()
    key = tuple(_folded(word[0]) for word in words)
    capitals = tuple(place for place, word in enumerate(words) if word[0][0].isupper())
    punctuation = _punctuation(name, words)
    # Any title starts with a capital, which says nothing of how "Rope" is written in a sentence.
    is_proper = kind in (Page.Kind.PERSON, Page.Kind.NOTE) and key[0] != "the"
    needed = tuple(place for place in capitals if place or is_proper)
    spellings = [Spelling(key, needed, punctuation, rank)]
    if key[0] == "the" and 1 in capitals:
        shifted = tuple(place - 1 for place in capitals if place)
        spellings.append(Spelling(key[1:], shifted, punctuation[1:], Rank.SHORT))
    elif kind == Page.Kind.PERSON and len(capitals) == len(name.split()) == len(key) in (2, 3):
        own = [word for word in key if word not in TITLES and len(word) > 2]
        spellings += [Spelling((word,), (0,), (), Rank.SHORT) for word in {*own[:1], *own[-1:]}]
    return tuple(spellings)


def _punctuation(text: str, words: list[re.Match[str]]) -> tuple[str, ...]:
    pairs = pairwise(words)
    return tuple(text[left.end() : right.start()].strip(JOINERS) for left, right in pairs)


def _key(name: str) -> Key:
    return tuple(map(_folded, NAME_WORD.findall(name)))


def _has_any(text: str, words: set[str]) -> bool:
    return any(word in text for word in words)


_folded = lru_cache(maxsize=16384)(searchable)
