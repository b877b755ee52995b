"""Joins two people's edits of one text, so that neither loses what they wrote.

Lines are told apart by their words, and not by a diff. A diff can take minutes on a long text of
similar lines, and this runs while other writers wait.
"""

from collections import Counter

# A line's words, and how many earlier lines have the same words.
Key = tuple[str, int]
# In order. Each line comes with the blank lines above it, which keep paragraphs apart.
Lines = dict[Key, str]
END: Key = ("", 0)


def merge(base: str, stored: str, typed: str) -> str:
    """`stored` and `typed` are both edits of `base`.

    Every line that either person wrote is kept, and a line of the base stays unless one of them
    removed it. So where both rewrote the same line, the text ends up with both wordings. If
    both moved lines about, the stored order stands.
    """
    if stored in (base, typed):
        return typed
    if typed == base:
        return stored
    before, theirs, mine = _lines(base), _lines(stored), _lines(typed)
    kept = before.keys() & theirs.keys() & mine.keys()
    their_additions, my_additions = _additions(theirs, before, kept), _additions(mine, before, kept)
    first_order, their_order, my_order = (
        [key for key in lines if key in kept] for lines in (before, theirs, mine)
    )
    order, spacing = (
        (my_order, mine) if their_order == first_order != my_order else (their_order, theirs)
    )
    merged: list[str] = []
    for key in [*order, END]:
        # The same words in the same place are one addition, as when a form is sent twice.
        merged += (their_additions[key] | my_additions[key]).values()
        merged.append(spacing.get(key, ""))
    return "\n".join(merged).strip("\n")


def _lines(text: str) -> Lines:
    lines, seen, blanks = {}, Counter[str](), 0
    for line in text.split("\n"):
        if not line.strip():
            blanks += 1
            continue
        lines[line, seen[line]] = "\n" * blanks + line
        seen[line] += 1
        blanks = 0
    return lines


def _additions(edited: Lines, before: Lines, kept: set[Key]) -> dict[Key, Lines]:
    """The new lines, by the kept line that they stand above."""
    additions: dict[Key, Lines] = {}
    waiting: Lines = {}
    for key, line in edited.items():
        if key in kept:
            additions[key], waiting = waiting, {}
        elif key not in before:
            waiting[key] = line
    return additions | {END: waiting}
