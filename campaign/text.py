"""How text is compared, for matching names, searching and sorting, and how names are listed.

It is done in Python because SQLite ignores case only in ASCII, and accents not at all.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from django.utils.text import get_text_list
from natsort import natsort_keygen

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters whose accent Unicode does not split off, and marks that people type for an apostrophe.
_PLAIN_FORMS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", **dict.fromkeys("'‘ʼ`", "")}
)
_natural_order = natsort_keygen()


def fold(name: str) -> str:
    """A name as it is compared: letter case, spacing and curly apostrophes aside.

    Accounts and subjects are stored under this form, so changing it needs a migration.
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def search_words(text: str) -> list[str]:
    """The words of a text or a query, without accents or punctuation: O’Rourke is `orourke`."""
    return re.findall(r"[^\s!-/:-@\[-`{-¿\u2010-\u205e\x00]+", _without_accents(text))


def searchable(text: str) -> str:
    """A text's `search_words`, as one string to look in."""
    return " ".join(search_words(text))


def has_words(text: str, words: Sequence[str]) -> bool:
    """Whether each of a query's `search_words` is somewhere in the text."""
    held = searchable(text) if words else ""
    return all(word in held for word in words)


def names_in_words(names: Sequence[str], most: int = 8) -> str:
    """`Quill, Petra and Tam`, cut short for a crowd."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return str(get_text_list(list(names), "and"))


def sorted_names(named: Iterable[object], most: int = 8) -> str:
    """`names_in_words`, in alphabetical order."""
    return names_in_words(sorted(map(str, named), key=sort_key), most)


def in_quotes(speech: str) -> str:
    """Whether or not it was typed with quotation marks."""
    quoted = re.fullmatch('["“]([^"“”]*)["”]', speech)
    return f"“{quoted[1] if quoted else speech}”"


def sort_key(name: object) -> Any:
    """Sorts as people expect: ash wolf, Élodie, Guard 2, Guard 10, Zed."""
    return _sort_key(str(name))


@lru_cache(maxsize=8192)
def _sort_key(name: str) -> Any:
    return _natural_order(_without_accents(name))


def _without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text))).translate(_PLAIN_FORMS)
