"""Dice as people type them: `2d6 + 1d4`, `d20+5 adv`, `4d6 drop lowest`, and then a label.

A label is words alone. If it could hold a sign, a number or another roller's notation, then a
part of the roll would be left out with nothing to show it.
"""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from rulebook.dice import FUDGE, LARGEST_MODIFIER, MOST_DICE, MOST_SIDES
from rulebook.dice_expressions import (
    MOST_EXPLOSIONS,
    Brackets,
    DiceTerm,
    Expression,
    LabelledTerm,
    Operation,
    Term,
)
from rulebook.numbers import MINUS, plain_dashes
from rulebook.refusal import Refusal

MOST_TERMS = 20
MOST_EXPLODING = 20
MOST_FACES = MOST_DICE + MOST_EXPLODING * MOST_EXPLOSIONS
LARGEST_TOTAL = 1_000_000_000
LONGEST_TEXT = 400
HOW_TO_WRITE = "Write dice like d20+5, 2d6 + 1d4, 4d6kh3 or 1d6/3, and then what they are for."

_DICE = r"(?:(?:\d+\s*)?d(?:\s*\d+|\s*%|f(?!(?![kdx])[^\W\d]))|\d+d)"
# What follows a term must not be more of a word or a decimal, so `4d6r1` is not read as `4d6`.
_END = r"(?![^\Wx]|x[^\W\d]|[.,]\d)"
_EXTREME = r"(?:high(?:est)?|low(?:est)?|best|worst)"
KEEP = (
    rf"(?:,\s*)?(?:keep|drop)\s+(?:the\s+)?(?:\d+\s+{_EXTREME}|{_EXTREME}(?:\s+\d+)?)"
    r"|[kd][hl]\d*|k\d+|(?<!\s)k|-\s*[hl]\d*"
)
_COMPARISON = r"(?:cs)?(?:[<>]=?|[≥≤=])\s*\d+"
_EXPLODE = r"!|(?:,\s*)?explod(?:ing|es?)(?:\s+dice)?"
_HANDFUL = re.compile(
    rf"(?P<dice>{_DICE})(?:\s*(?P<keep>{KEEP}))?(?:\s*(?P<success>{_COMPARISON}))?"
    rf"(?:\s*(?P<explode>{_EXPLODE}))?{_END}",
    re.IGNORECASE,
)
_LETTERS = r"[^-\s\d+*×\/÷!<>=≥≤^%(){}\[\]]+"
_WORD = rf"(?!x\s*[\d(]|df\b)(?:\d+(?:st|nd|rd|th)|{_LETTERS}(?:[-\/]{_LETTERS})*!*)(?![\w%])"
_WORDS = rf"{_WORD}(?:\s+{_WORD})*"
_BEFORE_A_TERM = r"(?=\s*(\d|\(|d\s*[\d%]|df\b))"

_GRAMMAR = rf"""
    ?start: sum
    ?sum: product | sum ADD product -> operation
    ?product: named | product MULTIPLY named -> operation
    ?named: term | term LABEL -> labelled
    ?term: DICE -> dice | NUMBER -> number | "(" sum ")" -> brackets

    DICE.3: /{re.sub(r"[?]P<[a-z]+>", "?:", _HANDFUL.pattern)}/i
    NUMBER.1: /\d+{_END}/
    ADD.2: /[-+]{_BEFORE_A_TERM}/i
    MULTIPLY.2: /[*x×\/÷]{_BEFORE_A_TERM}/i
    LABEL.2: /\[{_WORDS}\]|(?<=\s)(?:\({_WORDS}\)|{_WORD})(?:\s+(?:\({_WORDS}\)|{_WORD}))*/i
    %ignore /\s+/
"""
_SPELLINGS = {"-": MINUS, "*": "×", "x": "×", "÷": "/"}

_COMMAND = re.compile(r"^\s*(?:/?roll|/r)\s+", re.IGNORECASE)
_STARTS_WITH_DICE = re.compile(rf"[\s(]*(?:\d+\s*[-+*x×][\s(]*)*{_DICE}", re.IGNORECASE)
_ADVANTAGE = re.compile(
    r"(?:(?<=[\d%])[\s,]*\(?(?:(?:with|at)\s+)?|\s\(?(?:with|at)\s+|\s\(?(?=(?:adv|dis|disadv)\b))"
    r"(adv|(?:dis)?advantage|dis(?:adv)?)(?![^\W\d]|-[^\W\d]|\s+of\b)\)?",
    re.IGNORECASE,
)
# After one of these comes the label of the whole roll, which may have numbers in it.
_SEPARATOR = re.compile(
    r"[:;#]|,(?!\d|\s*(?:keep|drop|explod))|\s-\s+(?![\d(]|d\s*[\d%]|(?:df|[hl]\d*)\b)",
    re.IGNORECASE,
)
_NOTATION_IN_A_LABEL = re.compile(
    rf"(?<!\w){_DICE}(?![^\W\d])|(?:(?<!\w)[-x]|[+*×÷<>=≥≤]\s*)\d+|^\d+$|^[-+*×÷!<>=].*"
    r"|^[a-z]{1,3}\d+\b"
    rf"|\b(?:re-?roll|explod|penetrat|compound)\w*|\b(?:keep|drop)\w*\s+(?:the\s+)?{_EXTREME}\b"
    r"|^(?:keep|drop|plus|minus|times|twice|halved|doubled|r|ro|rr|k|k[hl]|d[hl]|c[sf])(?![-\w])"
    r"|\b(?:dis)?advantage$",
    re.IGNORECASE,
)


def is_dice(text: str) -> bool:
    """Whether a text is meant as dice. If it is, `read_dice` reads it or says what is wrong."""
    return bool(_STARTS_WITH_DICE.match(_COMMAND.sub("", plain_dashes(text[:LONGEST_TEXT]))))


def read_dice(text: str) -> tuple[Expression, str]:
    """The dice that a text starts with, and the words that say what the whole roll is for."""
    if len(text) > LONGEST_TEXT:
        raise Refusal(f"Dice and their label can be {LONGEST_TEXT} characters at most.")
    if not is_dice(text):
        raise Refusal(HOW_TO_WRITE)
    text = _with_advantage(_COMMAND.sub("", text).strip())
    notation, label = plain_dashes(text), ""
    if separator := _SEPARATOR.search(notation):
        # The label is cut from the text as it was typed, which keeps its own dashes.
        notation, label = notation[: separator.start()], text[separator.end() :].strip()
    expression = _parse(notation)
    labels = [term.label for term in expression.terms if isinstance(term, LabelledTerm)]
    for words in (*labels, label):
        if match := _NOTATION_IN_A_LABEL.search(plain_dashes(words)):
            raise Refusal(f"“{match[0]}” would not be rolled there. {HOW_TO_WRITE}")
    if len(labels) == 1 and notation.rstrip().removesuffix(labels[0]) != notation.rstrip():
        # Words at the end are about the whole roll, unless other terms have words too.
        expression = _parse(notation.rstrip().removesuffix(labels[0]))
        label = labels[0] + text[separator.start() :] if separator and label else labels[0]
    _check_limits(expression)
    return expression, label


def _with_advantage(text: str) -> str:
    """Rewrites `d20+5 adv` as `2d20kh1+5`."""
    words = {word.lower()[:3] for word in _ADVANTAGE.findall(text)}
    if not words:
        return text
    if len(words) > 1:
        raise Refusal("That has both advantage and disadvantage. Keep one, or neither.")
    text = _ADVANTAGE.sub("", text)
    first = _HANDFUL.search(plain_dashes(text))
    dice = first and _handful(first)
    if not first or not dice or dice not in (DiceTerm(1, dice.sides), DiceTerm(2, 20)):
        raise Refusal(
            "Advantage and disadvantage are for one die, as in d20+5 adv. "
            "With more, say which to keep, as in 3d6kh2."
        )
    pair = DiceTerm(2, dice.sides, keep=1, keep_lowest=words == {"dis"})
    return f"{text[: first.start()]}{pair}{text[first.end() :]}"


def _parse(notation: str) -> Expression:
    try:
        return Expression(_parser().parse(notation))  # type: ignore[arg-type]
    except UnexpectedInput as error:
        raise Refusal(_cause(notation, error.pos_in_stream or 0)) from error


def _cause(notation: str, position: int) -> str:
    if notation.count("(") != notation.count(")"):
        return f"A bracket has no partner. {HOW_TO_WRITE}"
    start = notation.rfind(" ", 0, position + 1) + 1
    before, rest = notation[:start].strip(), notation[start:].strip()
    if before and (is_dice(rest) or rest.isdecimal()):
        return f"Put + or {MINUS} between {before} and {rest}, or a colon before a label."
    if before and rest[:1].isdecimal():
        return f"“{rest}” starts with a number. Put + or {MINUS} before it, or a colon."
    return f"“{rest}” cannot be rolled. {HOW_TO_WRITE}"


def _handful(match: re.Match[str]) -> DiceTerm:
    count, sides = "".join(match["dice"].lower().split()).split("d")
    if sides.isdecimal() and not int(sides):
        raise Refusal(f"A die has 2 to {MOST_SIDES} sides.")
    named_sides = {"%": 100, "f": FUDGE, "": 6}
    dice = DiceTerm(
        count=int(count or 1),
        sides=named_sides[sides] if sides in named_sides else int(sides),
        explodes=bool(match["explode"]),
        success=_success(match["success"]) if match["success"] else None,
    )
    return _keeping(dice, match["keep"].lower().lstrip(", ")) if match["keep"] else dice


def _success(words: str) -> tuple[str, int]:
    """Other rollers read `>4` as "4 or more", so it is written out as the `≥5` that it means."""
    number = int(re.sub(r"\D", "", words))
    sign = re.sub(r"[\w\s]", "", words)
    strict = {">": ("≥", number + 1), "<": ("≤", number - 1)}
    return strict.get(sign) or ({">=": "≥", "<=": "≤"}.get(sign, sign), number)


def _keeping(dice: DiceTerm, words: str) -> DiceTerm:
    number = int(re.sub(r"\D", "", words) or 1)
    lowest = bool(re.search(r"l|worst", words))
    if words.startswith("k"):
        return replace(dice, keep=number, keep_lowest=lowest)
    if not 1 <= number < dice.count:
        raise Refusal(f"Of {dice}, drop at least one die and leave at least one.")
    return replace(dice, keep=dice.count - number, keep_lowest=not lowest)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def dice(self, token: Token) -> DiceTerm:
        match = _HANDFUL.fullmatch(token)
        assert match
        return _handful(match)

    def number(self, token: Token) -> int:
        return int(token)

    def labelled(self, inner: Term, label: Token) -> LabelledTerm:
        return LabelledTerm(inner, label.strip("[]"))

    def brackets(self, inner: Term) -> Term:
        return Brackets(inner) if isinstance(inner, Operation | LabelledTerm) else inner

    def operation(self, left: Term, sign: Token, right: Term) -> Operation:
        return Operation(left, _SPELLINGS.get(sign.lower(), str(sign)), right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def _check_limits(expression: Expression) -> None:
    handfuls = expression.handfuls
    numbers = [term for term in expression.terms if isinstance(term, int)]
    if len(handfuls) + len(numbers) > MOST_TERMS:
        raise Refusal(f"A roll can have {MOST_TERMS} terms at most.")
    possible = all(dice.count and dice.sides != 1 and dice.sides <= MOST_SIDES for dice in handfuls)
    if not possible or sum(dice.count for dice in handfuls) > MOST_DICE:
        raise Refusal(f"Roll 1 to {MOST_DICE} dice, with 2 to {MOST_SIDES} sides each.")
    if sum(dice.count for dice in handfuls if dice.explodes) > MOST_EXPLODING:
        raise Refusal(f"Up to {MOST_EXPLODING} dice of a roll can explode.")
    for dice in handfuls:
        _check_handful(dice)
    if any(number > LARGEST_MODIFIER for number in numbers):
        raise Refusal(f"A modifier can be {LARGEST_MODIFIER} at most, either way.")
    if _bound(expression.root) > LARGEST_TOTAL:
        raise Refusal(f"That could come to more than {LARGEST_TOTAL:,}.")


def _check_handful(dice: DiceTerm) -> None:
    plain = DiceTerm(dice.count, dice.sides)
    if dice.keep is not None and not 1 <= dice.keep <= dice.count:
        raise Refusal(f"Of {plain}, keep from 1 to {dice.count}.")
    if dice.explodes and (dice.keep or dice.sides == FUDGE):
        raise Refusal("Only numbered dice of which none is dropped can explode.")
    if not any(map(dice.counts, dice.faces)):
        raise Refusal(f"No face of {plain} would be a success. Each die is compared by itself.")


def _bound(term: Term) -> int:
    """No throw is further from zero. It is checked first, so that no throw is ever refused."""
    match term:
        case Operation(left, "/", right):
            divisor = right.inner if isinstance(right, LabelledTerm) else right
            if not isinstance(divisor, int) or divisor == 0:
                raise Refusal("Divide by a whole number above 0, as in 1d6/3.")
            return _bound(left)
        case Operation(left, sign, right):
            return _bound(left) * _bound(right) if sign == "×" else _bound(left) + _bound(right)
        case Brackets(inner) | LabelledTerm(inner):
            return _bound(inner)
        case DiceTerm():
            return term.most_dice * term.faces[-1]
    return term
