"""The grammar of a stat block's line, such as `DX 13 [60]; Bow (A) DX+1 [4]-14; +2 Bluff`.

    line     = entry, { separator, entry }
    entry    = [ bonus ], name, { mark }  |  statistic, value
    mark     = level | relative | points | difficulty | "(" words ")" | "[" words "]"

A name is the longest one known, which is how it can hold a comma or a digit. That is also why
this is written by hand: a parser generator's tokens cannot depend on a campaign's catalogue.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rulebook.numbers import plain_dashes
from transfer.services.reading.names import titles

# What other games' stat blocks have, and Rollkeeper does not track.
STATISTICS = titles(
    "a statistic",
    {
        "HP": ("hit points",),
        "FP": ("fatigue", "fatigue points"),
        "Will": ("willpower",),
        "Per": ("perception",),
        "Speed": ("basic speed",),
        "Move": ("basic move", "ground move", "air move", "water move"),
        "Damage": ("dmg", "basic damage", "thrust", "swing", "thr", "sw"),
        "Lift": ("basic lift", "BL"),
        "SM": ("size modifier",),
        **dict.fromkeys(("Dodge", "Parry", "Block", "DR", "PD", "TL", "Mana", "Magery"), ()),
        **dict.fromkeys(("Age", "Height", "Weight", "Encumbrance", "Initiative"), ()),
    },
)

_BASE = r"(?:ST|DX|IQ|HT|Per|Will)"
_GRADE = r"(?i:VH|[EAH]|easy|average|avg|hard|very hard)"
DIFFICULTY = re.compile(rf"(?:(?i:{_BASE}|physical|mental|[PMH])[/, ]*)?{_GRADE}|{_BASE}")
RELATIVE = re.compile(rf"({_BASE}) ?([+-] ?\d{{1,2}})?")
POINTS = re.compile(r"(-?\d{1,9}|1/2|½|0\.5) ?(?:points?|pts?\.?|cp)?", re.IGNORECASE)
DERIVED = re.compile(r"\d+/\d+")  # a half and a fifth, as in `Listen 60% (30/12)`
_GROUP = r"\[[^\[\]]*+\]|\((?:[^()]|\([^()]*+\))*+\)"

_SEPARATOR = re.compile(r"[\s,;|.•·/*†]*+(?:and )?")
_BONUS = re.compile(r"([+-]\d{1,9}) ?(?:(?:in|to) )?(?=[^\W\d])")
_WORD_END = re.compile(r"[^\W\d]++|\d++|[\[(;|]")
_NAME_GOES_ON = re.compile(rf"[ '’-]?(?!{_BASE}\b|[PM]/)[^\W\d]")
_UNKNOWN_NAME = re.compile(rf"[^\W\d](?:(?! {_BASE} ?[-+/\[])[^\d\[(;|,:+])*")
_VALUE = re.compile(rf"[\s:=]*+[^\s;,|]*\d[^\s;,|]*(?: ?(?:lbs?|kg|yds?)\b)?(?: ?(?:{_GROUP}))*")
_UNREADABLE = re.compile(rf"(?:{_GROUP}|[^;,|])++|.")
_MARK = re.compile(
    rf"[\s:=@.…]*+(?:(?P<group>{_GROUP})"
    rf"|(?P<difficulty>(?:{_BASE}|[PM])/{_GRADE}\b|/TL ?\d+\^?)"
    rf"|-?(?P<relative>{_BASE}(?: ?[+-] ?\d{{1,2}}\b|(?= ?\[)))"
    r"|(?P<points>\d{1,9}) ?(?:points?|pts?)\b"
    r"|(?:,\s?(?=\d))?(?P<level>(?:- ?)?[+-]? ?\d{1,9})(?![\d/]|[.,]\d|d\b|d\d)[*†%]*)"
)
_TOPICS = re.compile(r"(?: ?: ?| - | (?=[a-z])(?!and ))((?:[^;|+]|\+(?!\d))++)(?![^;|])")


@dataclass
class StatEntry:
    start: int
    source: str = ""
    name: str = ""
    is_known: bool = False
    is_statistic: bool = False
    level: str = ""
    points: str = ""
    relative: str = ""
    before: list[str] = field(default_factory=list)  # brackets before the level, as they are typed
    after: list[str] = field(default_factory=list)  # and the words of those after it

    @property
    def has_number(self) -> bool:
        return bool(self.level or self.points or self.relative)


@dataclass(frozen=True)
class Grammar:
    is_skill: Callable[[str], bool]
    is_attribute: Callable[[str], bool]
    has_bonuses: bool  # levels are written with a sign, and subfields may follow them unbracketed

    def entries(self, text: str) -> Iterator[StatEntry]:
        """Every part of the text is in one. A part that cannot be read is one with no level."""
        even, at = plain_dashes(text), 0
        while (at := _end(_SEPARATOR, even, at)) < len(text):
            entry = StatEntry(at)
            at = self._read(entry, text, even)
            entry.source = text[entry.start : at].strip()
            yield entry

    def _read(self, entry: StatEntry, text: str, even: str) -> int:
        at = entry.start
        if bonus := _BONUS.match(even, at):
            entry.level, at = bonus[1], bonus.end()
        known_end = self._end_of_known_name(even, at)
        end = known_end or at + len(even[at : _end(_UNKNOWN_NAME, even, at)].rstrip(" \t-=.@"))
        entry.name, entry.is_known = text[at:end], bool(known_end)
        if not entry.name:
            return _end(_UNREADABLE, even, at)
        is_ours = self.is_skill(entry.name) or self.is_attribute(entry.name)
        if known_end and not is_ours:
            entry.is_statistic = entry.is_known = _end(_VALUE, even, end) > end
            return _end(_VALUE, even, end)
        while (mark := _MARK.match(even, end)) and self._take(entry, mark, text):
            end = mark.end()
        if self.has_bonuses and entry.level and (topics := _TOPICS.match(even, end)):
            entry.after.append(text[topics.start(1) : topics.end()].rstrip("."))
            return topics.end()
        return end if entry.has_number else _rest(even, end)

    def _end_of_known_name(self, text: str, start: int) -> int:
        ends: list[int] = []
        for word in _WORD_END.finditer(text, start, start + 100):
            if word[0] in "[(;|" or len(ends) == 8:
                break
            ends.append(word.end())
        for end in reversed(ends):
            name = text[start:end]
            if _NAME_GOES_ON.match(text, end) or not name[0].isalnum():
                continue
            if self.is_skill(name) or self.is_attribute(name) or name in STATISTICS:
                return end
        return 0

    def _take(self, entry: StatEntry, mark: re.Match[str], text: str) -> bool:
        """False if the mark cannot be this entry's, and so begins the next."""
        if mark["level"]:
            if entry.level:
                return False
            # A dash joins a name to its level, except where a bonus is plainly given a minus.
            typed = text[mark.start() : mark.end()]
            is_negative = self.has_bonuses and re.search(r"(?:\s[-–]|−)\d", typed)
            entry.level = ("-" if is_negative else "") + mark["level"].lstrip("+- ")
        elif mark["relative"]:
            is_next_attribute = entry.level and not re.search(r"\+|-\d$", mark["relative"])
            if entry.relative or self.is_attribute(entry.name) or is_next_attribute:
                return False
            entry.relative = mark["relative"]
        elif mark["points"]:
            entry.points = mark["points"]
        elif mark["group"]:
            self._take_group(entry, text[mark.start("group") : mark.end("group")])
        return True

    def _take_group(self, entry: StatEntry, group: str) -> None:
        words = plain_dashes(group[1:-1]).strip()
        is_bare_number = words.isdigit() and group[0] == "(" and not entry.level
        if entry.level and self.is_attribute(entry.name) and re.fullmatch(r"[+-]\d+", words):
            return  # what the score adds, as in `STR 14 (+2)`
        if re.fullmatch(r"\+\d{1,9}", words) and not entry.level:
            entry.level = words
        elif (points := POINTS.fullmatch(words)) and not is_bare_number:
            entry.points = points[1] if points[1].lstrip("-").isdigit() else ""
        elif is_bare_number:
            entry.level = words[:9]
        elif entry.level and DERIVED.fullmatch(words):
            return
        elif DIFFICULTY.fullmatch(words):
            return  # the catalogue says how hard a skill is
        elif RELATIVE.fullmatch(words):
            entry.relative = words
        elif entry.level:
            entry.after.append(group[1:-1].strip())
        else:
            entry.before.append(group)


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _rest(text: str, at: int) -> int:
    return at if text[at : at + 1] in ";,|" else _end(_UNREADABLE, text, at)
