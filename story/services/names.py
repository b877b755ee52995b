"""Finds the names of pages in prose, knowing only the names that one viewer knows.

Nothing is stored. A text is read word by word against a dictionary of names, so the cost is the
pages plus the words, and a new or renamed page is at once found in every old text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.markdown import for_players
from campaign.markdown.marks import HEADING_SIGN, WIKI_LINK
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


class Precedence(IntEnum):
    """Where several pages go by the same words, the lowest has them."""

    NAME = 0
    ALIAS = 1
    SHORT = 2


class Spelling(NamedTuple):
    """One way to write a name."""

    key: Key  # its words, folded
    capitals: tuple[int, ...]  # the words that must start with a capital, so "will" is not Will
    punctuation: tuple[str, ...]  # what stands before each word but the first, as in "St. Ives"
    rank: Precedence


class Index(NamedTuple):
    """The names that start with one word."""

    spellings: dict[Key, list[tuple[Spelling, KnownPage]]]
    lengths: list[int]  # how many words they have, most first


class Mention(NamedTuple):
    start: int
    end: int
    page_ids: list[UUID]  # more than one if they share the name


class PageNames:
    """The pages that a viewer may know of. It takes two queries, when first used."""

    def __init__(self, viewer: Member) -> None:
        self.viewer = viewer
        self._indexes: dict[str, Index] = {}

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
        for path in _paths_in(target):
            if page_id := self._by_whole_name.get(fold(path)):
                return page_id
        for name in (target, name_in(target)):
            key = _key(name)
            if key and (named := self._starting_with(key[0]).spellings.get(key)):
                if len(named) == 1:
                    return named[0][1].id
                exact = [page.id for _, page in named if fold(page.name) == fold(name)]
                return next(iter(exact or _best(named)), None)
        return None

    def namesakes(self, page: Page) -> list[KnownPage]:
        """The other pages that have this one's name as their own."""
        key = _key(page.name)
        named = self._starting_with(key[0]).spellings.get(key, ()) if key else ()
        return [
            other for way, other in named if way.rank == Precedence.NAME and other.id != page.id
        ]

    def also_called(self, page: Page) -> list[KnownPage]:
        """The other pages that have this one's name as another name, whose links it has taken."""
        name = fold(page.name)
        others = (page_id for page_id, alias in self.aliases if fold(alias) == name)
        return [self.pages[page_id] for page_id in others if page_id != page.id]

    def mentions_in(self, text: str) -> Iterator[Mention]:
        """From left to right, taking the longest name at each word."""
        key, place, known_words = _key(text), 0, self._by_word
        starts = [start for start, word in enumerate(key) if word in known_words]
        words = list(NAME_WORD.finditer(text)) if starts else []
        for start in starts:
            spellings, lengths = self._starting_with(key[start])
            for length in lengths if start >= place else ():
                if not (named := spellings.get(key[start : start + length])):
                    continue
                if page_ids := _best([n for n in named if _fits(n[0], text, words, start)]):
                    place = min(start + length, len(words))
                    yield Mention(words[start].start(), words[place - 1].end(), page_ids)
                    break

    def _starting_with(self, word: str) -> Index:
        """Made when a text has the word, since most texts name only a few of the pages."""
        if word not in self._indexes:
            spellings = defaultdict(list)
            for page, name, rank in self._by_word.get(word, ()):
                for spelling in _spell(name, page.kind, rank):
                    if spelling.key[0] == word:
                        spellings[spelling.key].append((spelling, page))
            lengths = sorted({len(key) for key in spellings}, reverse=True)
            self._indexes[word] = Index(spellings, lengths)
        return self._indexes[word]

    @cached_property
    def _by_whole_name(self) -> dict[str, UUID]:
        """A page's own name comes before another's other name, and the oldest page first."""
        own = [(page.id, page.name) for page in reversed(self.pages.values())]
        return {fold(name): page_id for page_id, name in (*self.aliases, *own)}

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[KnownPage, str, Precedence]]]:
        """A short form may start at any word of a name, so each name is under all of its words."""
        by_word = defaultdict(list)
        own = [(page, page.name) for page in self.pages.values()]
        others = [(self.pages[page_id], name) for page_id, name in self.aliases]
        for rank, names in ((Precedence.NAME, own), (Precedence.ALIAS, others)):
            for page, name in names:
                for word in set(_key(name)):
                    by_word[word].append((page, name, rank))
        return by_word


class MentionFinder:
    """Says which texts mention one page, by name or in a link, as far as one viewer can tell."""

    def __init__(self, names: PageNames, page: Page) -> None:
        self.names, self.page_id = names, page.id
        own = [page.name, *(name for page_id, name in names.aliases if page_id == page.id)]
        keys = {
            spelling.key for name in own for spelling in _spell(name, page.kind, Precedence.NAME)
        }
        # A text that has "Mother Quince" also has "Quince", so only that need be looked for.
        self.keys = sorted(key for key in keys if not any({*other} < {*key} for other in keys))

    def candidates(self, field: str = "search_text") -> Q:
        """Narrows rows down in the database to those that are worth reading."""
        holding = (Q(*((f"{field}__contains", word) for word in key)) for key in self.keys)
        return reduce(or_, holding, Q(pk__in=[]))

    def is_in(self, *texts: str) -> bool:
        """Only the lines that have the words of one of its names are read word by word."""
        names = self.names
        lines = (
            line
            for text in filter(self._has_a_name, texts)
            for line in (text if names.viewer.is_gm else for_players(text)).split("\n")
        )
        return any(
            any(self.page_id in mention.page_ids for mention in names.mentions_in(line))
            or any(
                self.page_id == names.page_named(link["target"])
                for link in WIKI_LINK.finditer(line)
            )
            for line in filter(self._has_a_name, lines)
        )

    def _has_a_name(self, text: str) -> bool:
        folded = text.lower() if text.isascii() else without_accents(text)
        return any(all(word in folded for word in key) for key in self.keys)


@prepared
def _known_pages(viewer: Member) -> QuerySet[Page, tuple]:
    pages = Page.objects.known_to(viewer).order_by("created_at")
    return pages.values_list("id", "kind", "name", "character__player")


@prepared
def _known_aliases(viewer: Member) -> QuerySet[Alias, tuple]:
    return Alias.objects.known_to(viewer).values_list("page", "name")


def name_in(target: str) -> str:
    """A link's target without its folder, its heading or what a file's name adds."""
    parts = TARGET.fullmatch(HEADING_SIGN.split(target)[0].strip())
    return parts["name"] if parts else target


def _paths_in(target: str) -> Iterator[str]:
    """What says more than its name does: Notion's id, or its folders. The fullest is first.

    Importing gives these as other names to notes that share a name.
    """
    *folders, file = HEADING_SIGN.split(target)[0].strip().removesuffix(".md").split("/")
    if (name := name_in(file)) != file:
        yield file
    folders = [name_in(folder) for folder in folders]
    yield from ("/".join([*folders[start:], name]) for start in range(len(folders)))


def _best(named: Sequence[tuple[Spelling, KnownPage]]) -> list[UUID]:
    """A short form that two people share means neither."""
    if len(named) < 2:
        return [page.id for _, page in named]
    rank = min(spelling.rank for spelling, _ in named)
    page_ids = list(dict.fromkeys(page.id for spelling, page in named if spelling.rank == rank))
    return [] if rank == Precedence.SHORT and len(page_ids) > 1 else page_ids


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
    return spelling.rank != Precedence.SHORT or not _is_within_a_name(text, words, start, end)


def _is_within_a_name(text: str, words: list[re.Match[str]], start: int, end: int) -> bool:
    """The Marsh of "Tom Marsh" is not Odile Marsh, but that of "Ask Marsh" and "Mrs Marsh" is."""

    def is_beside(left: int, other: int) -> bool:
        gap = text[words[left].end() : words[left + 1].start()]
        word = words[other][0]
        return gap == " " and word[0].isupper() and len(word) > 1 and _fold(word) not in TITLES

    if end < len(words) and is_beside(end - 1, end):
        return True
    if start < 2 or not is_beside(start - 1, start - 1):
        return False
    return not set(text[words[start - 2].end() : words[start - 1].start()]) & set(SENTENCE_ENDS)


def _spell(name: str, kind: str, rank: Precedence) -> tuple[Spelling, ...]:
    """The name itself, and the short forms that anyone who knows it would understand."""
    words = list(NAME_WORD.finditer(name))
    if not words:
        return ()
    key = _key(name)
    capitals = tuple(place for place, word in enumerate(words) if word[0][0].isupper())
    punctuation = _punctuation(name, words)
    # Any title starts with a capital, which says nothing of how "Rope" is written in a sentence.
    is_proper = kind in (Page.Kind.PERSON, Page.Kind.NOTE) and key[0] != "the"
    needed = tuple(place for place in capitals if place or is_proper)
    spellings = [Spelling(key, needed, punctuation, rank)]
    if key[0] == "the" and 1 in capitals:
        shifted = tuple(place - 1 for place in capitals if place)
        spellings.append(Spelling(key[1:], shifted, punctuation[1:], Precedence.SHORT))
    elif kind == Page.Kind.PERSON and len(capitals) == len(name.split()) == len(key) in (2, 3):
        own = [word for word in key if word not in TITLES and len(word) > 2]
        spellings += [
            Spelling((word,), (0,), (), Precedence.SHORT) for word in {*own[:1], *own[-1:]}
        ]
    return tuple(spellings)


def _punctuation(text: str, words: list[re.Match[str]]) -> tuple[str, ...]:
    pairs = pairwise(words)
    return tuple(text[left.end() : right.start()].strip(JOINERS) for left, right in pairs)


def _key(text: str) -> Key:
    return tuple(map(_fold, NAME_WORD.findall(text)))


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else searchable(word)
