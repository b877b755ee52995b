"""How a stored text differs from one that is being imported, as transfer/difference.html shows."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from django.utils.text import Truncator

from campaign.text import common_ends

WORDS_AROUND = 8
# A diff can take time in the square of the words. Past this, the changed stretch is shown whole.
MOST_WORDS_COMPARED = 1500
MOST_PIECES, LONGEST_PIECE = 30, 400


class Piece(NamedTuple):
    tag: str  # "del", "ins", or empty for words that stay
    words: str


def difference(old: str, new: str) -> list[Piece]:
    """Each change, with a few of the words around it."""
    before, after = (re.findall(r"\s*\S+", text) for text in (old, new))
    start, end = common_ends(before, after)
    removed, added = before[start : len(before) - end], after[start : len(after) - end]
    steps = [("replace", 0, len(removed), 0, len(added))]
    if max(len(removed), len(added)) <= MOST_WORDS_COMPARED:
        steps = list(SequenceMatcher(None, removed, added).get_opcodes())
    pieces = [_context(before[:start], keep_start=False)]
    for step, old_from, old_to, new_from, new_to in steps:
        if step == "equal":
            pieces.append(_context(removed[old_from:old_to]))
        else:
            pieces += [_changed("del", removed[old_from:old_to])]
            pieces += [_changed("ins", added[new_from:new_to])]
    pieces.append(_context(before[len(before) - end :], keep_end=False))
    pieces = [piece for piece in pieces if piece.words]
    if len(pieces) > MOST_PIECES:
        pieces[MOST_PIECES:] = [Piece("", " … and more")]
    return pieces


def _changed(tag: str, words: list[str]) -> Piece:
    return Piece(tag, Truncator("".join(words)[: 2 * LONGEST_PIECE]).chars(LONGEST_PIECE))


def _context(words: list[str], *, keep_start: bool = True, keep_end: bool = True) -> Piece:
    if len(words) > 2 * WORDS_AROUND:
        start = words[:WORDS_AROUND] if keep_start else []
        end = words[-WORDS_AROUND:] if keep_end else []
        words = [*start, " …", *end]
    return _changed("", words)
