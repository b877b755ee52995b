"""How a yes or no, a name and a list are written in one cell."""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from campaign import limits
from rulebook.refusal import Refusal

YES = {"yes", "y", "true", "1", "x", "✓", "✔"}
NO = {"no", "n", "false", "0"}
TOTALS = {"total", "totals", "totalpoints", "sum"}
NOTHING = {"", "-", "–", "—", "n/a", "none"}

# An item is in quotation marks, or runs to the next separator that is outside brackets.
_ITEM = re.compile(
    r'(?:[^\S\n]*+"(?P<quoted>(?:[^"]|""){0,1000}+)"[^\S\n]*+(?=[,;\n]|$)'
    r"|(?P<plain>(?:\[[^\[\]]*+\]|\([^()]*+\)|(?<=\d),(?=\d{3})|[^,;\n])++))(?P<end>,?)"
)
MOST_COMMAS_IN_A_NAME = 3


def split_list(cell: str, known: Callable[[str], bool], most: int) -> list[str]:
    pieces = list(islice(_ITEM.finditer(cell), most + 1))
    if len(pieces) > most:
        raise Refusal(f"One cell can list {most} things at most.")
    items = []
    while pieces:
        item, used = _first_item(pieces, known)
        items.append(item)
        del pieces[:used]
    return list(filter(None, items))


def listed(items: Iterable[object]) -> str:
    """The cell from which `split_list` reads the same items."""
    return "; ".join(_listable(str(item)) for item in items)


def yes(flag: bool) -> str:
    return "yes" if flag else ""


def short_name(name: str) -> str:
    """The name of a new skill, subject or subfield, on one line."""
    if len(name) > limits.NAME:
        raise Refusal(f"“{name[:40]}…” is too long for a name, which has {limits.NAME} characters.")
    return " ".join(name.split())


def _first_item(pieces: list[re.Match[str]], known: Callable[[str], bool]) -> tuple[str, int]:
    first = pieces[0]
    if first["quoted"] is not None:
        return first["quoted"].replace('""', '"').strip(), 1
    for used in range(min(len(pieces), MOST_COMMAS_IN_A_NAME + 1), 1, -1):
        if all(piece["end"] for piece in pieces[: used - 1]):
            joined = first.string[first.start() : pieces[used - 1].start("end")].strip()
            if known(joined):
                return joined, used
    return first["plain"].strip(), 1


def _listable(item: str) -> str:
    is_plain = re.fullmatch(r'[^,;"\n()\[\]]*(\[[^"\[\]]*\])?', item)
    return item if is_plain and item.casefold() not in NOTHING else quote(item)


def quote(item: str) -> str:
    return '"{}"'.format(item.replace('"', '""'))
