import pytest

from rulebook.dice import Dice, parse_notation
from rulebook.numbers import parse_integer, percent
from rulebook.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "number"), [("-2", -2), ("−2", -2), ("–2", -2), ("+ 2", 2), (" 2 ", 2)]
)
def test_modifiers_are_read_as_people_type_them(typed, number):
    assert parse_integer(typed) == number


@pytest.mark.parametrize("typed", ["3 4 5", "3,4,5", " 3, 4, 5 ", "3+4+5", "345"])
def test_physical_dice_are_read_as_people_type_them(typed):
    assert Dice(3).read(typed) == (3, 4, 5)


@pytest.mark.parametrize("typed", ["0 1 2", "7 1 2", "2.5", "2.5 1 1", "3 4", "12", "1 2 3 4"])
def test_impossible_physical_dice_are_refused_naming_what_is_allowed(typed):
    with pytest.raises(Refusal, match="3 whole numbers, each from 1 to 6"):
        Dice(3).read(typed)


@pytest.mark.parametrize(
    ("typed", "parsed"),
    [("2d6+1", (Dice(2), 1)), ("D20", (Dice(1, 20), 0)), (" 2 d 6 − 3", (Dice(2), -3))],
)
def test_dice_notation(typed, parsed):
    assert parse_notation(typed) == parsed


@pytest.mark.parametrize("typed", ["", "six", "0d6", "101d6", "1d1", "1d6+1000"])
def test_dice_notation_has_limits(typed):
    with pytest.raises(Refusal):
        parse_notation(typed)


def test_odds_near_certainty_are_not_rounded_to_it():
    assert [percent(p) for p in (215 / 216, 1, 0.625, 0.5)] == ["99.5%", "100%", "62.5%", "50%"]
