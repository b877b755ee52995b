"""Skills as books list them: `Stealth (Dex)`, `Listen (20%)`, `Wisdom: Insight, Medicine`."""

import re
from collections.abc import Iterator, Mapping

from rulebook.defined.definition import SkillEntry
from rulebook.numbers import plain_dashes

BULLET = re.compile(r"(?:[-*•·☐○]\s*|\d+[.)]\s+)")
DESCRIPTION = re.compile(r":\s|:$| [–—] | - (?!\d)")
BASE = re.compile(r"([+-]?\d{1,3}) ?%?")
BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")
LAST_WORD = re.compile(r"(?:[,;\t]\s*([^,;\t]+)|\s([+-]?\d{1,3} ?%?))$")
BETWEEN_SKILLS = re.compile(r"(?<=[)\]%])[,;] ?(?:and )?(?=[^\W\d])")
SPECIALITY = re.compile(r"([\w/' -]{1,30}?) (\(\d{1,3} ?%\))")  # as in `Science: Biology (1%)`
SHORTEST_ABBREVIATION = 3


def line_for(skill: SkillEntry) -> str:
    marks = ", ".join(str(mark) for mark in (skill.attribute, skill.base) if mark)
    return f"{skill.name} ({marks})" if marks else skill.name


def skills_in(line: str, attributes: Mapping[str, str]) -> Iterator[SkillEntry]:
    """`attributes` holds each attribute under every name that it goes by."""
    line = line.strip().replace("**", "")
    if bullet := BULLET.match(line):
        line = line[bullet.end() :]
    head, *rest = DESCRIPTION.split(line, maxsplit=1)
    description = "".join(rest).strip()
    cells, _, last = head.rpartition("\t")
    if cells and not (description or _is_mark(last, attributes)):
        head, description = cells, last.strip()
    if description and (attribute := attribute_called(head, attributes)):
        for name in re.split(r"[,;] ?(?:and )?", description.rstrip(".")):
            yield _entry(name, "", attributes, attribute)
    elif _is_mark(description, attributes):
        yield _entry(f"{head} ({description})", "", attributes)
    elif (speciality := SPECIALITY.fullmatch(description)) and head[-1:].isalpha():
        yield _entry(f"{head} ({speciality[1]}) {speciality[2]}", "", attributes)
    elif head:
        for piece in BETWEEN_SKILLS.split(head.rstrip(",;.")):
            yield _entry(piece, description, attributes)


def attribute_called(word: str, attributes: Mapping[str, str]) -> str:
    """By its name, or by the start of only one name, as in `Dex`."""
    word = word.strip(" .").casefold()
    names = {name.casefold(): attribute for name, attribute in attributes.items()}
    begun = {attribute for name, attribute in names.items() if name.startswith(word)}
    is_abbreviation = len(word) >= SHORTEST_ABBREVIATION and len(begun) == 1
    return names.get(word) or (begun.pop() if is_abbreviation else "")


def _is_mark(words: str, attributes: Mapping[str, str]) -> bool:
    return bool(attribute_called(words, attributes) or BASE.fullmatch(plain_dashes(words.strip())))


def _entry(
    text: str, description: str, attributes: Mapping[str, str], attribute: str = ""
) -> SkillEntry:
    """Takes marks off the end until what is left is the name, which may have brackets itself."""
    name, base = text.strip(), 0
    for _ in range(2):
        mark = BRACKETS.search(name[-60:]) or LAST_WORD.search(plain_dashes(name[-60:]))
        words = re.split(r"[,;] ?", mark[mark.lastindex or 0]) if mark else []
        bases = [int(match[1]) for word in words if (match := BASE.fullmatch(plain_dashes(word)))]
        named = [called for word in words if (called := attribute_called(word, attributes))]
        if not mark or len(bases) + len(named) < len(words) or len(named) > 1:
            break
        name = name[: -len(mark[0])].strip().removesuffix(" -")
        base, attribute = next(iter(bases), base), next(iter(named), attribute)
    return SkillEntry(" ".join(name.split()), attribute, base, description)
