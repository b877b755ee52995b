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

# Accents, and the vowel marks that Hebrew and Arabic are mostly written without.
_ACCENTS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]"
)
_PUNCTUATION = (
    r"\s\x00!-/:-@\[-`{-¿\u2010-\u205e"
    r"\u05be\u05c3\u060c\u061b\u061f\u06d4\u0964\u0965"  # Hebrew, Arabic and Devanagari
    r"\u3001-\u3003\u3008-\u3011\u3014-\u301f\u30fb"  # Chinese and Japanese
)
# The scripts in which a word may start anywhere, with no space before it.
UNSPACED = (
    r"\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Burmese and Khmer
    r"\u1100-\u11ff\uac00-\ud7af"  # Korean
    r"\u3005-\u3007\u3040-\u30fa\u30fc-\u9fff\U00020000-\U0003ffff"  # Chinese and Japanese
)
_WORD = re.compile(f"[{UNSPACED}]+|[^{_PUNCTUATION}{UNSPACED}]+")
# A word of a name, as it is written. Each unspaced letter is one, and an apostrophe ends one.
NAME_WORD = re.compile(f"[{UNSPACED}]|[^{_PUNCTUATION}{UNSPACED}]+")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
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
    """The words of a text or a query, without accents or punctuation: O’Rourke is `orourke`.

    They are stored for searching, so changing them needs a migration.
    """
    return _WORD.findall(without_accents(text))


def is_unspaced(word: str) -> bool:
    """Whether one of `search_words` is in a script that puts no spaces between words."""
    return bool(_UNSPACED_LETTER.match(word))


def searchable(text: str) -> str:
    """A text's `search_words`, as one string to look in."""
    return " ".join(search_words(text))


def has_words(text: str, words: Sequence[str]) -> bool:
    """Whether each of a query's `search_words` is somewhere in the text."""
    held = searchable(text) if words else ""
    return all(word in held for word in words)


def common_ends(*versions: Sequence[str]) -> tuple[int, int]:
    """How many lines or words they all share at the start, and then at the end."""

    def shared(texts: list[Sequence[str]]) -> int:
        differing = (n for n, items in enumerate(zip(*texts, strict=False)) if len({*items}) > 1)
        return next(differing, min(map(len, texts)))

    start = shared(list(versions))
    return start, shared([version[start:][::-1] for version in versions])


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
    return _natural_order(without_accents(name))


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text))).translate(_PLAIN_FORMS)
