"""Short plain pieces of long texts, for lists and search results."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from django.utils.text import Truncator

from campaign.markdown import plain_text
from campaign.text import search_words, searchable

OPENING_LENGTH = 160
WORDS_BEFORE, WORDS_AFTER = 8, 22
SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")


class Word(NamedTuple):
    text: str
    matches: bool


def opening_of(text: str) -> str:
    words = plain_text(text[: 10 * OPENING_LENGTH]).split()
    return Truncator(" ".join(words)).chars(OPENING_LENGTH)


def excerpt_of(texts: Sequence[str], query: str) -> list[Word]:
    """The first sentence that has a word of the query or, if none has, how the first text opens."""
    wanted = search_words(query)
    blocks = (block for text in texts if _mentions(text, wanted) for block in text.split("\n\n"))
    matching = (plain_text(block) for block in blocks if _mentions(block, wanted))
    sentences = (match[0] for text in matching for match in SENTENCE.finditer(text))
    sentence = next((candidate for candidate in sentences if _mentions(candidate, wanted)), None)
    if sentence is None:
        return [Word(opening_of(text), False) for text in texts[:1] if text]
    words = sentence.split()
    first = next((place for place, word in enumerate(words) if _mentions(word, wanted)), 0)
    start, end = max(0, first - WORDS_BEFORE), first + WORDS_AFTER
    shown = words[start:end]
    if start > 0:
        shown.insert(0, "…")
    if end < len(words):
        shown.append("…")
    return marked(" ".join(word[:OPENING_LENGTH] for word in shown), query)


def marked(text: str, query: str) -> list[Word]:
    """Each word that matches, and the runs of words between them."""
    wanted = search_words(query)
    return [
        Word(piece, matches)
        for matches, words in groupby(text.split(), lambda word: _mentions(word, wanted))
        for piece in (words if matches else [" ".join(words)])
    ]


def _mentions(text: str, wanted: list[str]) -> bool:
    folded = searchable(text)
    return any(word in folded for word in wanted)
