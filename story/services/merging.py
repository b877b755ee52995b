"""Joins two people's edits of one text, so that neither loses what they wrote."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from merge3 import Merge3

from campaign.markdown.secrecy import BULLET
from campaign.text import common_ends
from rulebook.refusal import Refusal

# A line comes with the blank lines above it, which keep paragraphs apart.
LINE = re.compile(r"\s*.+")
# A diff can take time in the square of the lines, and this runs while other writers wait.
MOST_LINES_COMPARED = 1000


def merge_within(longest: int, base: str, stored: str, typed: str) -> str:
    merged = merge(base, stored, typed)
    if len(merged) > longest:
        raise Refusal(
            f"With what others have added, this would be longer than {longest:,} characters."
        )
    return merged


def both_changed_a_line(base: str, stored: str, typed: str) -> bool:
    """If so, a merge can bring back words that one of them has just removed."""
    before, theirs, mine = (_counted(text.splitlines()) for text in (base, stored, typed))
    return any((before - theirs) & (before - mine))


def merge(base: str, stored: str, typed: str) -> str:
    """`stored` and `typed` are both edits of `base`.

    Every line that either person wrote is kept, and a line of the base stays unless one of them
    removed it. So where both rewrote the same line, the text ends up with both wordings.
    """
    if stored in (base, typed):
        return typed
    if typed == base:
        return stored
    versions = [LINE.findall(f"\n{text}".rstrip()) for text in (base, stored, typed)]
    start, end = common_ends(*versions)
    changed = [lines[start : len(lines) - end] for lines in versions]
    first, last = versions[0][:start], versions[0][len(versions[0]) - end :]
    return "".join([*first, *_merged(*changed), *last]).strip("\n")


def _merged(base: list[str], stored: list[str], typed: list[str]) -> Iterator[str]:
    if max(map(len, (base, stored, typed))) > MOST_LINES_COMPARED:
        yield from _both(base, stored, typed)
        return
    for group in Merge3(base, stored, typed).merge_groups():
        yield from _both(*group[1:]) if group[0] == "conflict" else group[1]


def _both(base: Sequence[str], stored: Sequence[str], typed: Sequence[str]) -> list[str]:
    """Settles a passage that both changed: the stored lines, with the typist's new ones."""
    before, theirs, mine = map(_counted, (base, stored, typed))
    removed = (before - mine) - (before - theirs)
    # What both added is one addition, as when a form is sent twice.
    added = (mine - before) - (theirs - before)
    kept, new = list(_without(stored, removed.copy())), list(_without(typed, mine - added))
    # A rewording stands where the old line stood.
    place = next((n for n, line in enumerate(stored) if removed[line.strip()]), len(kept))
    if place and new and BULLET.match(kept[place - 1].lstrip()) and re.match(r"\n[^\W\d]", new[0]):
        new[0] = f"\n{new[0]}"  # or Markdown would read it as more of the other person's item
    return [*kept[:place], *new, *kept[place:]]


def _counted(lines: Sequence[str]) -> Counter[str]:
    return Counter(map(str.strip, lines))


def _without(lines: Sequence[str], unwanted: Counter[str]) -> Iterator[str]:
    for line in lines:
        if unwanted[line.strip()]:
            unwanted[line.strip()] -= 1
        else:
            yield line
