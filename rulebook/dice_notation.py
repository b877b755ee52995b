"""Dice as people type them: `2d6 + 1d4`, `d%`, `3d`, `4d6kh3`, `1d6/3`, and then a label."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from rulebook.dice import (
    LARGEST_MODIFIER,
    MOST_DICE,
    MOST_SIDES,
    Dice,
    Faces,
    RandomSource,
    read_faces,
)
from rulebook.numbers import MINUS, divide_rounding_up, plain_dashes
from rulebook.refusal import Refusal

MOST_TERMS = 20
LARGEST_TOTAL = 1_000_000_000
LONGEST_TEXT = 400
HOW_TO_WRITE = "Write dice like d20+5, 2d6 + 1d4, 4d6kh3 or 1d6/3, and then what they are for."

# What follows a term must not be more of a word or a decimal, so `4d6r1` is not read as `4d6`.
_END = r"(?![^\Wx]|x[^\W\d]|[.,]\d)"
_DICE = r"(?:(?:\d+\s*)?d\s*(?:\d+|%)|\d+d)(?:\s*k[hl]?\d+|k[hl]?)?"
_COMMAND = re.compile(r"^\s*(?:/?roll|/r)\s+", re.IGNORECASE)
_STARTS_WITH_DICE = re.compile(rf"[\s(]*(?:\d+\s*[-+*x×][\s(]*)*{_DICE}", re.IGNORECASE)
_DICE_PARTS = re.compile(r"(\d*)d(\d*|%)(?:k([hl]?)(\d*))?")

_GRAMMAR = rf"""
    start: sum [LABEL]
    ?sum: product | sum ADD product -> operation
    ?product: term | product MULTIPLY term -> operation
    ?term: DICE -> dice | NUMBER -> number | "(" sum ")" -> brackets

    DICE.3: /{_DICE}{_END}/i
    NUMBER.2: /\d+{_END}/
    ADD.2: /[-+](?=\s*(\d|\(|d\s*[\d%]))/i
    MULTIPLY.2: /[*x×\/÷](?=\s*(\d|\(|d\s*[\d%]))/i
    LABEL: /([-:,;#]\s*|(?<=\s))[^-+*×\/÷!<>=)\s].*/s
    %ignore /\s+/
"""
_SPELLINGS = {"-": MINUS, "*": "×", "x": "×", "÷": "/"}
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    MINUS: operator.sub,
    "×": operator.mul,
    "/": divide_rounding_up,
}


class Operation(NamedTuple):
    left: "Term"
    sign: str
    right: "Term"


class Brackets(NamedTuple):
    inner: "Term"


Term = Dice | int | Operation | Brackets


@dataclass(frozen=True)
class Expression:
    """Some dice and the arithmetic on them. Its faces are those of each handful in turn."""

    root: Term

    def __str__(self) -> str:
        return _written(self.root)

    @property
    def handfuls(self) -> list[Dice]:
        return [term for term in _terms(self.root) if isinstance(term, Dice)]

    @property
    def sides(self) -> list[int]:
        """Of each die."""
        return [dice.sides for dice in self.handfuls for _ in range(dice.count)]

    def roll(self, source: RandomSource) -> Faces:
        return tuple(face for dice in self.handfuls for face in dice.roll(source))

    def read(self, typed: str) -> Faces:
        return read_faces(self.handfuls, typed)

    def dropped(self, faces: Faces) -> list[int]:
        """The positions of the faces that do not count."""
        positions, start = [], 0
        for dice in self.handfuls:
            positions += [start + each for each in dice.dropped(faces[start : start + dice.count])]
            start += dice.count
        return positions

    def total(self, faces: Faces) -> int:
        return _value(self.root, iter(faces))


def is_dice(text: str) -> bool:
    """Whether a text is meant as dice. If it is, `read_dice` reads it or says what is wrong."""
    return bool(_STARTS_WITH_DICE.match(_COMMAND.sub("", plain_dashes(text[:LONGEST_TEXT]))))


def read_dice(text: str) -> tuple[Expression, str]:
    """The dice that a text starts with, and the words after them."""
    if len(text) > LONGEST_TEXT:
        raise Refusal(f"Dice and their label can be {LONGEST_TEXT} characters at most.")
    text = _COMMAND.sub("", text).strip()
    try:
        root, rest = _parser().parse(plain_dashes(text)).children
    except UnexpectedInput as error:
        raise Refusal(HOW_TO_WRITE) from error
    # The label is cut from the text as it was typed, which keeps its own dashes.
    label = text[len(text) - len(str(rest or "").lstrip("-:,;#").lstrip()) :]
    expression = Expression(root)  # type: ignore[arg-type]
    if not expression.handfuls:
        raise Refusal(HOW_TO_WRITE)
    if is_dice(label) or label.isdecimal():
        raise Refusal(f"Put + or {MINUS} between {expression} and {label}.")
    _check_limits(expression)
    return expression, label


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def dice(self, token: Token) -> Dice:
        parts = _DICE_PARTS.fullmatch("".join(token.lower().split()))
        assert parts
        count, sides, end, keep = parts.groups()
        return Dice(
            count=int(count or 1),
            sides=100 if sides == "%" else int(sides or 6),
            keep=None if keep is None else int(keep or 1),
            keep_lowest=end == "l",
        )

    def number(self, token: Token) -> int:
        return int(token)

    def brackets(self, inner: Term) -> Term:
        return Brackets(inner) if isinstance(inner, Operation) else inner

    def operation(self, left: Term, sign: Token, right: Term) -> Operation:
        return Operation(left, _SPELLINGS.get(sign.lower(), str(sign)), right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def _check_limits(expression: Expression) -> None:
    terms, handfuls = list(_terms(expression.root)), expression.handfuls
    if len(terms) > MOST_TERMS:
        raise Refusal(f"A roll can have {MOST_TERMS} terms at most.")
    possible = all(dice.count and 2 <= dice.sides <= MOST_SIDES for dice in handfuls)
    if not possible or sum(dice.count for dice in handfuls) > MOST_DICE:
        raise Refusal(f"Roll 1 to {MOST_DICE} dice, with 2 to {MOST_SIDES} sides each.")
    for dice in handfuls:
        if dice.keep is not None and not 1 <= dice.keep <= dice.count:
            raise Refusal(f"Of {dice.count}d{dice.sides}, keep from 1 to {dice.count}.")
    if any(isinstance(term, int) and term > LARGEST_MODIFIER for term in terms):
        raise Refusal(f"A modifier can be {LARGEST_MODIFIER} at most, either way.")
    if _bound(expression.root) > LARGEST_TOTAL:
        raise Refusal(f"That could come to more than {LARGEST_TOTAL:,}.")


def _bound(term: Term) -> int:
    """No throw is further from zero. It is checked first, so that no throw is ever refused."""
    match term:
        case Operation(left, "/", right):
            if not isinstance(right, int) or right == 0:
                raise Refusal("Divide by a whole number above 0, as in 1d6/3.")
            return _bound(left)
        case Operation(left, sign, right):
            return _bound(left) * _bound(right) if sign == "×" else _bound(left) + _bound(right)
        case Brackets(inner):
            return _bound(inner)
        case Dice():
            return term.count * term.sides
    return term


def _terms(term: Term) -> Iterator[Dice | int]:
    match term:
        case Operation(left, _, right):
            yield from _terms(left)
            yield from _terms(right)
        case Brackets(inner):
            yield from _terms(inner)
        case _:
            yield term


def _value(term: Term, faces: Iterator[int]) -> int:
    match term:
        case Operation(left, sign, right):
            return _OPERATIONS[sign](_value(left, faces), _value(right, faces))
        case Brackets(inner):
            return _value(inner, faces)
        case Dice():
            return term.total([next(faces) for _ in range(term.count)])
    return term


def _written(term: Term) -> str:
    match term:
        case Operation(left, sign, right):
            return f"{_written(left)}{sign}{_written(right)}"
        case Brackets(inner):
            return f"({_written(inner)})"
    return str(term)
