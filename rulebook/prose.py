"""Finds the checks and the dice in a GM's own sentences.

A missed check costs the GM a few taps, and a false one calls for the wrong roll, so whatever is
doubtful stays text. The campaign's names are first masked, letter for letter, so that one grammar
serves every game and a long catalogue takes no longer than a short one.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from rulebook.dice_notation import KEEP, read_dice
from rulebook.game import Game
from rulebook.numbers import parse_integer
from rulebook.refusal import Refusal

# The first letter of a masked name says what it is, and the rest are filled in.
SKILL, ATTRIBUTE, DIFFICULTY, FILLER = "\x01\x02\x03\x04"
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
BETWEEN_WORDS = re.compile(r"['’]?[ \n\xa0,/&(-]{1,3}")
MOST_OPTIONS = 6

# A name is taken whole, or a pattern could escape what must not follow it by ending mid-word.
_SKILL, _ATTRIBUTE, _DIFFICULTY = (f"{kind}{FILLER}*+" for kind in (SKILL, ATTRIBUTE, DIFFICULTY))
_OR = r"(?:,? or (?:an? )?|, | ?/ ?)"
_SKILLS = rf"{_SKILL}(?:{_OR}{_SKILL}){{0,{MOST_OPTIONS}}}"
_ASIDE = rf"\((?![^()]*[\d{DIFFICULTY}])[^()]{{1,40}}\)"
# `Wisdom (Perception)`, `Lore [Elves]` or `Dexterity (with lockpicks)`
_ABILITY = (
    rf"(?:(?:{_ATTRIBUTE}(?:{_OR}{_ATTRIBUTE})?|{_SKILL}|(?-i:\b[A-Z][a-z]+)) ?\({_SKILLS}\)"
    rf"|(?:{_SKILL}|{_ATTRIBUTE})(?: ?\[[^\[\]\d]{{1,40}}\]| ?{_ASIDE})?)"
)
_ABILITIES = (
    rf"(?P<abilities>{_ABILITY}"
    rf"(?:(?:, {_ABILITY}){{0,{MOST_OPTIONS}}},? or (?:an? )?{_ABILITY}|(?: ?/ ?{_ABILITY})+)*)"
)
_NOUN = r"(?P<noun> (?:skill |ability |group )?(?:check|roll|test|saving throw|save)s?\b)"
_MODIFIER = r"(?P<modifier>[-+−–] ?\d{1,2})(?![\w%]|[.,]\d)"
# `Good`, `Good (+3)` or `Hard (DC 20)`
_NAMED = rf"(?P<named>{_DIFFICULTY})(?: ?\((?:DC )?(?P<worth>[-+−–]?\d{{1,3}})\))?"
_ROLL = r"(?P<verb>\b(?:roll|test)s? (?:(?:against|vs\.?|for|under|with) |\+ ?)?)"
# What only some have is for the GM or the player to add.
_FOR_EVERYONE = r"(?!,?\s(?:if|unless|when|while|for|on|per|should)\b)"

# What follows a check in `Climbing (Complex) roll at -1` or `an IQ roll -2`
LATER_MODIFIER = re.compile(
    rf"{_NOUN}?(?:,?\s(?:at|with)\s(?:an?\s)?|(?:(?<=roll)|(?<=check)) (?=\S\d)){_MODIFIER}"
    rf"(?:\s(?:penalty|bonus|modifier)\b)?+{_FOR_EVERYONE}"
    r"(?=\s?[^\w\s]|\s(?:to|or|and|with|reveals|shows|finds)\b|\s*$|\n)",
    re.I,
)
PART = re.compile(
    rf"(?P<before>{_SKILL}|{_ATTRIBUTE}(?:{_OR}{_ATTRIBUTE})?)? ?\((?P<inner>{_SKILLS})\)"
    rf"|(?P<name>{_SKILL}|{_ATTRIBUTE})(?: ?[\[(](?P<subject>[^()\[\]]+)[\])])?"
)
NAME = re.compile(f"{_SKILL}|{_ATTRIBUTE}")
# These speak of a check, and do not ask for one: "passive Perception", "fails the Climbing roll".
NOT_ASKED = re.compile(r"passive $", re.I)
# The skill is the end of some other name, as in "Dispel Magic (DC 15 to end it)".
START_OF_A_NAME = re.compile(r"[A-Z][a-z]+ $")
SPOKEN_OF = re.compile(
    r"\b(?:the|that|this|its|his|her|their|your|each|any|every|no|next|last|first|same|failed"
    r"|(?:fail|fails|failing|fumbles?|[a-z]*advantage on|bonus (?:to|on)|penalty (?:to|on)) an?"
    r"|['’]s) $",
    re.I,
)
AFTER_A_DIFFICULTY = re.compile(rf"{_DIFFICULTY} ?\([^()]*\) $")
COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3}
SIGN_OF_DICE = re.compile(r"[dD][\d%F]")  # which is far quicker to look for
# It never gives back a term to make a match, since part of a roll would be the wrong roll.
DICE = re.compile(
    r"(?<![\w.,#-])(?:\d{1,3}[dD](?:\d{1,4}|[%F])|d(?:[2-468]|1[02]|20|30|100|%))"
    rf"(?i: ?(?:{KEEP})\b)?+(?:(?:[<>]=?|[≥≤])\d+)?+(?:!(?=[-+]\d))?+"
    r"(?: ?[-+−–×x*] ?(?:\d{0,3}[dD]\d{1,4}|\d{1,4})|[/÷]\d{1,2}\b)*+"
    r"(?: (?:(?:with|at) (?:dis)?advantage|adv|dis(?:adv)?)\b)?+(?![\w%]|[.,]\d)"
)


class WrittenOption(NamedTuple):
    """One way to attempt a check."""

    key: str  # of the skill or attribute
    subject: str = ""
    dc: int | None = None
    difficulty: str = ""
    modifier: int = 0
    edge: int = 0


class WrittenCheck(NamedTuple):
    start: int
    end: int
    options: list[WrittenOption]
    words: str  # by themselves, these are found as the same check


def dice_in(text: str) -> Iterator[tuple[int, int]]:
    """Where each roll of dice starts and ends. `D4` is not one, since rooms are numbered so."""
    for dice in DICE.finditer(text) if SIGN_OF_DICE.search(text) else ():
        try:
            read_dice(dice[0])
        except Refusal:
            continue
        yield dice.span()


class CheckFinder:
    def __init__(self, game: Game, skills: Mapping[str, str]) -> None:
        """`skills` gives each skill's key by its name."""
        self.game = game
        self.names: dict[tuple[str, ...], tuple[str, str]] = {}
        for name in (*game.named_dcs, *dict(game.difficulties)):
            self.names[_words(name)] = DIFFICULTY, name
        for name in game.rolled_attributes:
            self.names[_words(name[:3])] = self.names[_words(name)] = ATTRIBUTE, name
        for name, key in skills.items():
            self.names[_words(re.sub(r"(?i) save$", " saving throw", name))] = SKILL, key
            self.names[_words(name)] = SKILL, key
        self.names.pop((), None)
        self.longest = dict.fromkeys((words[0] for words in self.names), 0)  # by first word
        for words in self.names:
            self.longest[words[0]] = max(self.longest[words[0]], len(words))

        dc_name = "|".join(map(re.escape, {"DC", game.dc_name}))
        # Text that was copied from a PDF often has "DC 1 5".
        dc = rf"\b(?:{dc_name})(?::| of| is| =)? ?(?P<dc>1 \d\b|\d{{1,3}})(?![\w%]|[.,/]\d)\+?"
        self.dc = re.compile(dc, re.I)
        self.later_dc = re.compile(rf" to [^.;:!?()]{{1,80}}\({dc}\)", re.I)
        self.edge = _edge_pattern(game)
        link = r"(?: ?[,:–—-] ?| )(?:(?:at|of|vs\.?|versus|against|with) (?:an? )?)?"
        # The earliest in the text wins, and of two that start together the first here.
        self.patterns = [
            re.compile(pattern, re.I)
            for pattern in (
                rf"{dc}(?:[,:]| [-–—])? +(?:basic |group )?{_ABILITIES}{_NOUN}?",
                rf"{dc}{_NOUN} (?:for|of|using|with) {_ABILITIES}",
                rf"{dc} ?\({_ABILITIES}\){_NOUN}?",
                rf"{_ABILITIES}{_NOUN}? ?[(\[]{dc}(?:[)\]](?: check\b)?)?",
                rf"{_ABILITIES}{_NOUN}?{link}{dc}(?! {_ABILITY})(?: check\b)?",
                rf"{_NAMED} {_ABILITIES}{_NOUN}",
                rf"{_ABILITIES}{_NOUN}? ?\({_NAMED}(?: difficulty)?\)",
                rf"{_ABILITIES}(?:{_NOUN},? (?:at )?| at ){_NAMED}(?: difficulty|(?! ?\w))",
                rf"{_ROLL}?{_ABILITIES}{_NOUN}? (?:against|vs\.?|versus) (?:an? )?{_NAMED}"
                r"(?: difficulty|(?<=\))|(?= to )|(?! ?\w))",
                rf"{_ABILITIES}{_NOUN}?,? (?P<at>at|with) (?:an? )?{_MODIFIER}",
                rf"{_ROLL}?{_ABILITIES} ?(?P<bracket>\()?{_MODIFIER}(?(bracket)\)){_NOUN}?",
                rf"{_ABILITIES}{_NOUN}",
                rf"{_ROLL}(?>{_ABILITIES})(?! ?[-+−–(]| at\b|,? (?:{dc_name})\b)",
            )
        ]
        difficulties = (re.escape(name) for name in (*game.named_dcs, *dict(game.difficulties)))
        signs = "|".join([dc_name, r"check|roll|test|sav|[-+−–] ?\d", *difficulties]).lower()
        self.sign_of_a_check = re.compile(signs)

    def checks_in(self, text: str) -> list[WrittenCheck]:
        if not self.sign_of_a_check.search(text.lower()):
            return []
        masked, named = self._masked(text)
        checks: list[WrittenCheck] = []
        for start, end in _stretches(masked):
            matches = [m for pattern in self.patterns for m in pattern.finditer(masked, start, end)]
            for match in sorted(matches, key=lambda match: match.start()):
                is_free = not checks or checks[-1].end <= match.start()
                if is_free and (check := self._read(match, text, named)):
                    checks.append(self._with_edge(_with_modifier(check, text), text))
        return checks

    def _masked(self, text: str) -> tuple[str, dict[int, str]]:
        """With the key or difficulty that is named at each masked place."""
        words = list(WORD.finditer(text))
        folded = [_folded(word[0]) for word in words]
        pieces, named, place = [], {}, 0
        for index, word in enumerate(words):
            for length in range(self.longest.get(folded[index], 0), 0, -1):
                run = words[index : index + length]
                name = self.names.get(tuple(folded[index : index + length]))
                gaps = (text[a.end() : b.start()] for a, b in pairwise(run))
                if name and word.start() >= place and all(map(BETWEEN_WORDS.fullmatch, gaps)):
                    start, end = word.start(), run[-1].end()
                    end += "(" in text[start:end] and text[end : end + 1] == ")"
                    pieces += [text[place:start], name[0].ljust(end - start, FILLER)]
                    named[start], place = name[1], end
                    break
        masked = "".join([*pieces, text[place:]])
        return masked.replace("\n", " ").replace("\xa0", " "), named

    def _read(self, match: re.Match[str], text: str, named: dict[int, str]) -> WrittenCheck | None:
        parts, masked, end = match.groupdict(), match.string, match.end()
        before = masked[max(0, match.start() - 30) : match.start()]
        names = list(NAME.finditer(masked, *match.span("abilities")))
        if NOT_ASKED.search(before) or any(name.start() not in named for name in names):
            return None
        runs_on = match[0].count("(") > match[0].count(")") and not parts.get("noun")
        if runs_on and START_OF_A_NAME.search(before):
            return None
        has_terms = any(map(parts.get, ("dc", "named", "modifier")))
        is_lower_case = text[names[0].start()].islower()
        if is_lower_case and not (parts.get("noun") or (parts.get("dc") and _ends_a_clause(match))):
            return None
        if "\n" in re.sub(r"(?<=[\w)]) ?\n(?=[\w(])", "", text[match.start() : end]):
            return None  # a line of a list has ended, and this is no wrapped sentence
        if not has_terms:
            if later := self.later_dc.match(masked, end):
                parts["dc"], end = later["dc"], later.end()
            elif self._is_only_spoken_of(match, before):
                return None
        terms = self._terms(
            parts, named.get(match.start("named"), "") if parts.get("named") else ""
        )
        if terms is None:
            return None
        options = [
            WrittenOption(key, subject, *terms) for key, subject in _abilities(match, text, named)
        ]
        shown_end = match.end()
        if text[match.start() : shown_end].count("(") > text[match.start() : shown_end].count(")"):
            shown_end = match.end("dc")
        return WrittenCheck(
            match.start(), shown_end, options[:MOST_OPTIONS], text[match.start() : end]
        )

    def _with_edge(self, check: WrittenCheck, text: str) -> WrittenCheck:
        """Adds any edge that is written straight after it."""
        if not (written := self.edge and self.edge.match(text, check.start + len(check.words))):
            return check
        return _extended(check, written, edge=self.game.capped_edge(_steps(written)))

    def _is_only_spoken_of(self, match: re.Match[str], before: str) -> bool:
        """Or has a DC somewhere in its sentence, without which it would be the wrong check."""
        rest = re.split(rf"[.;!?{SKILL}{ATTRIBUTE}]", match.string[match.end() :][:120])[0]
        noun = (match.groupdict().get("noun") or "").lower()
        # "Stealth checks" are spoken of in general, and a save is nothing without its DC.
        is_general = noun.endswith("s") or ("sav" in noun and self.game.has_targets)
        has_a_dc = self.dc.search(rest) or self.dc.search(re.split("[.;!?)]", before)[-1])
        has_a_dc = has_a_dc or AFTER_A_DIFFICULTY.search(before)
        return bool(is_general or has_a_dc or SPOKEN_OF.search(before))

    def _terms(self, parts: dict[str, str | None], name: str) -> tuple[int | None, str, int] | None:
        """The DC, difficulty and modifier, or None if this game writes no check so."""
        game = self.game
        if parts.get("dc"):
            dc = int((parts["dc"] or "").replace(" ", ""))
            is_a_step = dc in game.usual_dcs and game.dc_words(dc).endswith(f" {dc}")
            return (dc, "", 0) if game.has_targets or is_a_step else None
        if name in game.named_dcs:
            dc, worth = game.named_dcs[name], parts["worth"]
            disagrees = worth and game.has_targets and parse_integer(worth) != dc
            return None if disagrees else (dc, "", 0)
        if name:
            return None, name, 0
        if not parts.get("modifier"):
            return None, "", 0
        modifier = parse_integer(parts["modifier"] or "")
        # A stat block writes a level the same way: "Stealth +4", or "Stealth-12" if rolled under.
        is_rolled = parts.get("noun") or parts.get("verb")
        if game.has_bonuses:
            is_clear = parts.get("at") and (is_rolled or modifier < 0)
        else:
            is_clear = parts.get("at") or parts.get("bracket") or is_rolled
        return (None, "", modifier) if is_clear else None


def _with_modifier(check: WrittenCheck, text: str) -> WrittenCheck:
    """Adds a modifier that is written straight after a check that has none."""
    written = LATER_MODIFIER.match(text, check.start + len(check.words))
    if not written or check.options[0].modifier:
        return check
    return _extended(check, written, modifier=parse_integer(written["modifier"]))


def _extended(check: WrittenCheck, written: re.Match[str], **terms: Any) -> WrittenCheck:
    return check._replace(
        end=written.end() if check.end == written.start() else check.end,
        options=[option._replace(**terms) for option in check.options],
        words=check.words + written[0],
    )


def _edge_pattern(game: Game) -> re.Pattern[str] | None:
    """What follows a check in `with two penalty dice`, `at disadvantage` or `(bonus die)`."""
    if not game.edges:
        return None
    helps, hinders = (
        re.sub(r"(?i)die$", "dic?e", r"\s".join(map(re.escape, game.edge_words(steps).split())))
        for steps in (1, -1)
    )
    return re.compile(
        r"(?:,?\s(?:made\s)?(?:with|at)\s|(?P<bracket>\s\((?:with\s|at\s)?))"
        rf"(?:(?P<count>{'|'.join(COUNTS)}|\d)\s)?(?:(?P<helps>{helps})|{hinders})s?\b"
        rf"(?: ?[×x](?P<times>\d))?+(?(bracket)\)){_FOR_EVERYONE}",
        re.I,
    )


def _steps(edge: re.Match[str]) -> int:
    count = (edge["times"] or edge["count"] or "1").casefold()
    steps = int(count) if count.isdecimal() else COUNTS.get(count, 1)
    return steps if edge["helps"] else -steps


def _abilities(match: re.Match[str], text: str, named: dict[int, str]) -> Iterator[tuple[str, str]]:
    """Each one's key and subject. In `Wisdom (Perception)` only the skill is rolled."""
    for part in PART.finditer(match.string, *match.span("abilities")):
        if part["inner"]:
            inner = NAME.finditer(match.string, *part.span("inner"))
            yield from ((named[skill.start()], "") for skill in inner)
        else:
            subject = text[slice(*part.span("subject"))] if part["subject"] else ""
            yield named[part.start()], subject


def _stretches(masked: str) -> Iterator[tuple[int, int]]:
    """The parts of a text that are near enough to a name to hold a check."""
    start = end = 0
    for name in NAME.finditer(masked):
        if name.start() - 30 > end:
            if end:
                yield start, end
            start = name.start() - 30
        end = name.end() + 90
    if end:
        yield start, end


def _ends_a_clause(match: re.Match[str]) -> bool:
    """`DC 12 perception to notice`, as against `DC 12 people` or `their nature, DC 5`."""
    is_dc_first = match.start("dc") < match.start("abilities")
    return is_dc_first and bool(re.match(r" to | ?[^\w ]|$", match.string[match.end() :][:4]))


def _folded(word: str) -> str:
    return word.casefold().replace("’", "'")


def _words(name: str) -> tuple[str, ...]:
    return tuple(map(_folded, WORD.findall(name)))
