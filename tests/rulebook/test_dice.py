from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulebook.dice import FUDGE, Dice, KnownFaces
from rulebook.dice_notation import is_dice, read_dice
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
    ("typed", "written", "faces", "total", "label"),
    [
        ("2d6+1", "2d6+1", (2, 5), 8, ""),
        ("D20", "1d20", (17,), 17, ""),
        (" 2 d 6 − 3", "2d6−3", (2, 5), 4, ""),
        ("2d6 + 1d4", "2d6+1d4", (2, 5, 4), 11, ""),
        ("d20+5+1", "1d20+5+1", (10,), 16, ""),
        ("d20 – d4", "1d20−1d4", (10, 3), 7, ""),
        ("d%", "1d100", (73,), 73, ""),
        ("3d", "3d6", (1, 2, 3), 6, ""),
        ("3d+2 damage", "3d6+2", (1, 2, 3), 8, "damage"),
        ("4d6kh3", "4d6kh3", (5, 1, 6, 3), 14, ""),
        ("2d20kl + 1", "2d20kl1+1", (18, 4), 5, ""),
        ("1d6/3", "1d6/3", (4,), 2, ""),
        ("(1d6+1)/2", "(1d6+1)/2", (4,), 3, ""),
        ("3d6x10 gold", "3d6×10", (1, 2, 3), 60, "gold"),
        ("5 + d6", "5+1d6", (1,), 6, ""),
        ("2d6+1 days of water", "2d6+1", (1, 1), 3, "days of water"),
        ("2d6 kobolds", "2d6", (1, 1), 2, "kobolds"),
        ("d6 #", "1d6", (1,), 1, ""),
        ("d6 xp", "1d6", (1,), 1, "xp"),
        ("d20 2nd attack", "1d20", (1,), 1, "2nd attack"),
        ("2d6 – fire — and ice", "2d6", (1, 1), 2, "fire — and ice"),
        ("roll 2d6: Élodie's fall", "2d6", (1, 1), 2, "Élodie's fall"),
        ("2d6: room 12", "2d6", (1, 1), 2, "room 12"),
        ("d20 attack (half-orc), round 2", "1d20", (1,), 1, "attack (half-orc), round 2"),
        ("d100 loot drop", "1d100", (1,), 1, "loot drop"),
        ("d6 น้ำท่วม", "1d6", (1,), 1, "น้ำท่วม"),
        ("d20 take advantage of him", "1d20", (1,), 1, "take advantage of him"),
        ("d20 disarm", "1d20", (1,), 1, "disarm"),
        ("1d8 slashing + 2d6 fire", "1d8 slashing + 2d6 fire", (8, 1, 2), 11, ""),
        ("1d8[slashing]+2d6[fire]: Dov", "1d8 slashing + 2d6 fire", (8, 1, 2), 11, "Dov"),
        ("2d6 damage +3", "2d6 damage + 3", (1, 2), 6, ""),
        ("1d8 fire x2", "1d8 fire × 2", (3,), 6, ""),
        ("1d20 adv", "2d20kh1", (4, 18), 18, ""),
        ("d20dis+1", "2d20kl1+1", (4, 18), 5, ""),
        ("d20+5 stealth with advantage", "2d20kh1+5", (4, 18), 23, "stealth"),
        ("d20 + 1d4 (disadvantage) save", "2d20kl1+1d4", (4, 18, 1), 5, "save"),
        ("2d20-H", "2d20kl1", (4, 18), 4, ""),
        ("4d6 − L", "4d6kh3", (5, 1, 6, 3), 14, ""),
        ("4d6 dl1", "4d6kh3", (5, 1, 6, 3), 14, ""),
        ("4d6dh2+1", "4d6kl2+1", (5, 1, 6, 3), 5, ""),
        ("4d6, drop the lowest: Strength", "4d6kh3", (5, 1, 6, 3), 14, "Strength"),
        ("4d6 keep best 3", "4d6kh3", (5, 1, 6, 3), 14, ""),
        ("4dF+2 Fight", "4dF+2", (1, -1, 0, 1), 3, "Fight"),
        ("2d6! + d4", "2d6!+1d4", (6, 2, 6, 1, 4), 19, ""),
        ("d6 exploding", "1d6!", (6, 3), 9, ""),
        ("5d6>=5 hits", "5d6≥5", (5, 1, 6, 3, 4), 2, "hits"),
        ("3d10cs>7!", "3d10≥8!", (10, 7, 8, 9), 3, ""),
        ("3d6=6", "3d6=6", (6, 5, 6), 2, ""),
    ],
)
def test_dice_are_read_as_people_type_them(typed, written, faces, total, label):
    expression, words = read_dice(typed)
    assert (str(expression), expression.total(faces), words) == (written, total, label)
    assert is_dice(typed)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *((text, "Write dice like") for text in ("", "six", "7", "2d6+", "d20 + str", "(d6")),
        *((text, "cannot be rolled") for text in ("2d6!!", "4d6r1", "4d6d1", "1d6.5", "d6*1.5")),
        *((text, "cannot be rolled") for text in ("d20-str", "d20+5>=15", "5d10!>8", "d6 ^2")),
        ("3d10 r1", "“r1” cannot be rolled"),
        ("3d10, r1", "“r1” would not be rolled"),
        ("2d6 damage + str", "“\\+ str” cannot be rolled"),
        ("4d6 reroll ones", "“reroll” would not be rolled"),
        ("4d6+1 drop lowest", "“drop lowest” would not be rolled"),
        ("2d6: damage +3", "“\\+3” would not be rolled"),
        ("2d6; 1d4", "“1d4” would not be rolled"),
        ("d20 vs DC 15", "or a colon before a label"),
        ("2d6 for 3 goblins", "starts with a number"),
        ("2d6 adv", "for one die"),
        ("d20 adv dis", "both"),
        ("d20-L", "leave at least one"),
        ("4d6kh3!", "none is dropped"),
        ("21d6!", "Up to 20"),
        ("2d6>=7", "compared by itself"),
        ("d0", "2 to 1000 sides"),
        *(
            (text, "1 to 100 dice")
            for text in ("0d6", "101d6", "1d1", "60d6+60d6", "9" * 99 + "d6")
        ),
        ("1d6+1000", "999 at most"),
        ("2d6 1d4", "Put \\+ or − between 2d6 and 1d4"),
        ("4d6kh5", "keep from 1 to 4"),
        ("d6/0", "Divide by"),
        ("d6/d6", "Divide by"),
        ("d6" + "+1" * 150, "20 terms"),
        ("d6" + "*999" * 4, "more than"),
        pytest.param("(" * 100_000, "400 characters", id="long"),
    ],
)
def test_dice_that_cannot_be_rolled_as_typed_are_refused_with_the_reason(typed, reason):
    with pytest.raises(Refusal, match=reason):
        read_dice(typed)


@given(st.text("0123456789dDF%khlx+-*/() a:!>=", max_size=14))
def test_any_text_is_refused_or_read_as_something_that_reads_the_same_again(text):
    with suppress(Refusal):
        expression, _ = read_dice("d6" + text)
        assert isinstance(expression.total(expression.roll(Random(0))), int)
        assert read_dice(str(expression)) == (expression, "")


@pytest.mark.parametrize("text", ["Did Grue lie?", "d", "D'Arcy", "3 dwarves", "12", "Roll call"])
def test_words_are_not_taken_for_dice(text):
    assert not is_dice(text)


def test_mixed_physical_dice_are_read_in_order():
    expression, _ = read_dice("d20 + 2d4")
    assert expression.read("17 4 1") == (17, 4, 1)
    with pytest.raises(Refusal, match="1 to 20, then 2 whole numbers, each from 1 to 4"):
        expression.read("4 17 1")


@pytest.mark.parametrize("typed", ["+ - 0 +", "+−0+", "1, -1, 0, 1", "+1 -1 0 +1"])
def test_physical_fudge_dice_are_read_as_signs_or_numbers(typed):
    assert Dice(4, FUDGE).read(typed) == (1, -1, 0, 1)


def test_physical_dice_that_could_be_their_total_are_asked_for_one_by_one():
    expression, _ = read_dice("2d6")
    assert (expression.read("1 1"), expression.read("35")) == ((1, 1), (3, 5))
    with pytest.raises(Refusal, match="11 could be the total"):
        expression.read("11")


def test_physical_dice_that_explode_need_their_extra_faces():
    expression, _ = read_dice("2d6!")
    assert expression.read("6 2 3") == (6, 2, 3)
    with pytest.raises(Refusal, match="one more for each 6"):
        expression.read("6 2")


def test_dice_that_always_explode_stop():
    expression, _ = read_dice("d2!")
    assert len(expression.roll(KnownFaces([2] * 100))) == 21


def test_the_higher_of_two_d20_makes_11_three_times_in_four():
    chances = Dice(2, 20, keep=1).distribution()
    assert sum(chance for total, chance in chances.items() if total >= 11) == Fraction(3, 4)


def test_throws_weigh_as_every_ordering_of_the_dice_does():
    orderings = Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=3))
    assert Dice(3).throws() == {faces: Fraction(n, 216) for faces, n in orderings.items()}


def test_odds_near_certainty_are_not_rounded_to_it():
    assert [percent(p) for p in (215 / 216, 1, 0.625, 0.5)] == ["99.5%", "100%", "62.5%", "50%"]
