"""Finds a skill's subfield by its name, or by the longer wording of the game's own page."""

import re
from collections.abc import Iterable

from campaign.text import search_words
from characters.models import Subfield
from transfer.services.reading.names import Names

SMALL_WORDS = frozenset(
    {"a", "an", "the", "of", "and", "or", "nor", "as", "to", "what", "would", "land", "specific"}
)
SYNONYMS = {
    **dict.fromkeys(("kilogram", "kilograms", "kilos"), "kg"),
    **dict.fromkeys(("kilometer", "kilometers", "kilometre", "kilometres"), "km"),
    **dict.fromkeys(("less", "below", "lighter"), "under"),
    **dict.fromkeys(("more", "over", "least", "above", "heavier"), "up"),
    **dict.fromkeys(("noble", "nobles"), "nobility"),
    **dict.fromkeys(("peasant", "peasants"), "peasantry"),
    "craftsmen": "craftspeople",
    "using": "employing",
    "pretending": "posing",
    "faced": "baldfaced",
}


class SubfieldNames(Names[Subfield]):
    def __init__(self, skill_name: str, subfields: Iterable[Subfield]) -> None:
        subfields = list(subfields)
        names = (
            (name, subfield)
            for subfield in subfields
            for name in (subfield.cybergems_name, subfield.name)
        )
        super().__init__(
            f"a subfield of {skill_name}", ((n, subfield) for n, subfield in names if n)
        )
        self._printed = [(_stems(subfield.key), subfield) for subfield in subfields if subfield.key]

    def worded(self, words: str) -> Subfield | None:
        """The one built-in subfield that shares most of its words with these, and all numbers."""
        if subfield := self.get(words):
            return subfield
        typed = _stems(words[:300])
        shares = sorted(((_share(typed, stems), i) for i, (stems, _) in enumerate(self._printed)))
        *_, (second, _), (best, index) = [(0.0, 0), (0.0, 0), *shares]
        is_clear = best > 0.5 and best > second and not typed & {"not", "except"}
        return self._printed[index][1] if is_clear else None


def _share(typed: set[str], stems: set[str]) -> float:
    if not typed or _numbers(typed) != _numbers(stems):
        return 0
    if stems & {"under", "up"} - typed and typed & {"under", "up"}:
        return 0
    share = len(typed & stems) / len(stems)
    return max(share, 0.6) if typed <= stems else share


def _numbers(stems: set[str]) -> set[str]:
    return {stem for stem in stems if stem.isdigit()}


def _stems(name: str) -> set[str]:
    """Words without their endings, and alike in British and American spelling."""
    spaced = re.sub(r"(?<=\d)(?=[a-z])", " ", re.sub(r"(?<=\d),(?=\d{3})", "", name))
    words = (SYNONYMS.get(word, word).replace("our", "or") for word in search_words(spaced))
    stems = (re.sub(r"(?<=\w{3})(?:ely|ly|ings?|ions?|ies|es|ed|[sey])$", "", w) for w in words)
    return set(stems) - SMALL_WORDS
