import pytest

from rulebook.games import game_named
from rulebook.prose import CheckFinder, dice_in

SKILLS = ["Nature", "Perception", "Athletics", "Acrobatics", "Sleight of Hand", "People"]
SKILLS += ["Lockpicking", "Climbing", "Area Lore", "Spot Hidden", "Thieves' Tools", "Stealth"]


def checks(game, text):
    finder = CheckFinder(game_named(game), {name: name for name in SKILLS})
    written = finder.checks_in(text)
    for check in written:
        assert [again.options for again in finder.checks_in(check.words)] == [check.options]
    return [
        (text[check.start : check.end], " | ".join(map(in_words, check.options)))
        for check in written
    ]


def in_words(option):
    return " ".join(str(term) for term in option if term)


@pytest.mark.parametrize(
    ("game", "words", "called"),
    [
        ("gempunks", "DC 5 Nature", "Nature 5"),
        ("gempunks", "Nature (DC 5)", "Nature 5"),
        ("gempunks", "Nature check, DC 5", "Nature 5"),
        ("gempunks", "Nature DC5", "Nature 5"),
        ("gempunks", "DC 12 Wisdom (Perception) check", "Perception 12"),
        ("gempunks", "Nature at −2", "Nature -2"),
        ("d20", "DC 12 Wisdom (Perception) check", "Perception 12"),
        ("d20", "DC\xa015 Dexterity (Sleight of\nHand) check", "Sleight of Hand 15"),
        ("d20", "DC 13 Dexterity saving throw", "Dexterity 13"),
        ("d20", "DC 13 DEX save", "Dexterity 13"),
        ("d20", "DC 10   Perception check", "Perception 10"),
        ("d20", "DC1 4 Strength (Athletics)", "Athletics 14"),
        ("d20", "DC 9 perception check", "Perception 9"),
        ("d20", "DC 15 Dexterity (Thieves’ Tools)", "Thieves' Tools 15"),
        ("d20", "Perception check with a DC of 14", "Perception 14"),
        ("d20", "Wisdom (Perception) check (DC 14)", "Perception 14"),
        ("d20", "DC 18 check for stealth", "Stealth 18"),
        ("d20", "Hard Athletics check", "Athletics 20"),
        ("d20", "Dexterity (Stealth) check", "Stealth"),
        (
            "d20",
            "DC 10 Strength (Athletics) or Dexterity (Acrobatics) check",
            "Athletics 10 | Acrobatics 10",
        ),
        ("d20", "DC 8 Nature, People, or Stealth", "Nature 8 | People 8 | Stealth 8"),
        ("xina", "Lockpicking at −2", "Lockpicking -2"),
        ("xina", "Climbing (Complex)", "Climbing Complex"),
        ("xina", "Complex Climbing roll", "Climbing Complex"),
        ("xina", "Area Lore [Elves] at +1", "Area Lore Elves 1"),
        ("xina", "roll against DX-3", "DX -3"),
        ("xina", "Complex Climbing roll at −1", "Climbing Complex -1"),
        ("xina", "Climbing (Complex) roll with a -2 penalty", "Climbing Complex -2"),
        ("xina", "IQ roll -2", "IQ -2"),
        ("d20", "DC 15 Stealth check at -2 with advantage", "Stealth 15 -2 1"),
        ("percentile", "Spot Hidden roll", "Spot Hidden"),
        ("percentile", "Climbing roll with a penalty die", "Climbing -1"),
        ("percentile", "Stealth (Hard) with two bonus dice", "Stealth 2 2"),
        ("percentile", "Stealth roll (Penalty die ×2)", "Stealth -2"),
        ("percentile", "Stealth roll, with three\npenalty dice", "Stealth -2"),
        ("d20", "DC 15 Stealth check with advantage", "Stealth 15 1"),
        ("d20", "DC 15 Stealth check at disadvantage", "Stealth 15 -1"),
        ("d20", "Hard (DC 20) Athletics check", "Athletics 20"),
        ("fudge", "Good (+3) Athletics roll", "Athletics 3"),
        ("fudge", "Athletics against Great (+4)", "Athletics 4"),
        ("fudge", "roll Athletics vs. Good", "Athletics 3"),
        ("fudge", "Stealth at Fair (+2)", "Stealth 2"),
    ],
)
def test_a_check_is_found_as_gms_write_it(game, words, called):
    assert checks(game, f"The wall is wet: {words}, or they fall.") == [(words, called)]


def test_edge_that_only_some_have_is_left_out_of_the_check():
    text = "A DC 15 Stealth check, with advantage if they wear grey."
    assert checks("d20", text) == [("DC 15 Stealth check", "Stealth 15")]


@pytest.mark.parametrize(
    ("game", "words", "called"),
    [
        ("xina", "Climbing (Complex)", "Climbing Complex"),
        ("xina", "HT (Complex)", "HT Complex"),
        ("xina", "Climbing at -2", "Climbing -2"),
        ("xina", "Climbing or Stealth at -2", "Climbing -2 | Stealth -2"),
        ("gempunks", "Nature (DC 5)", "Nature 5"),
        ("d20", "Stealth, DC 12", "Stealth 12"),
        ("percentile", "Spot Hidden (Hard)", "Spot Hidden 2"),
    ],
)
def test_a_check_keeps_its_terms_after_the_word_roll(game, words, called):
    assert checks(game, f"Roll {words}.") == [(words, called)]


@pytest.mark.parametrize(
    "rest", [", with a +2 bonus if they have rope.", " - 2 guards watch.", " with +1 boots."]
)
def test_a_number_that_is_not_everyones_modifier_is_left_out_of_the_check(rest):
    assert checks("xina", f"Climbing (Complex){rest}") == [
        ("Climbing (Complex)", "Climbing Complex")
    ]


def test_a_ladders_own_number_is_no_modifier():
    assert checks("fudge", "Athletics vs. Good +3.") == [("Athletics vs. Good", "Athletics 3")]


def test_each_of_several_checks_keeps_its_own_dc():
    for text in ("Athletics DC 10, Stealth DC 12.", "DC 10 Athletics, DC 12 Stealth."):
        assert [called for _, called in checks("d20", text)] == ["Athletics 10", "Stealth 12"]
    assert checks("d20", "A Perception check to see the wire (DC 12).") == [
        ("Perception check", "Perception 12")
    ]


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("gempunks", "Skills: Nature +4, Stealth −1. She has People at +3."),
        ("d20", "They can cast Commune Nature (DC 15 to resist)."),
        ("gempunks", "The lock is DC 5. Nature takes its course. DC 5 Cooking."),
        ("gempunks", "About 12 People live here, by their nature (DC 5)."),
        ("d20", "Passive Perception DC 14; spell save DC 13."),
        ("d20", "It has advantage on Stealth checks. If they fail the Athletics check, they fall."),
        ("d20", "A Perception check finds a lock that is DC 15."),
        ("xina", "DC 5 Climbing. Climbing-12, Lockpicking 14. Climbing is easy."),
        ("d20", "Dexterity saving throw, taking half damage on a success."),
        ("fudge", "A Good (+5) Athletics roll. Try Athletics against great odds."),
        ("xina", "They go climbing at -2 degrees."),
        ("gempunks", "Nature (DC 4/6/8) tells more at each step."),
    ],
)
def test_what_is_no_check_stays_text(game, text):
    assert checks(game, text) == []


def test_dice_are_found_whole_and_other_numbers_are_not():
    text = "7 (2d6 + 1) fire, 1D4×10 gp, a d20, 4d6kh3. Room D4 is 3d, 0d6, 2d6r1, 12 and add4."
    assert [text[slice(*span)] for span in dice_in(text)] == ["2d6 + 1", "1D4×10", "d20", "4d6kh3"]


@pytest.mark.parametrize(
    "dice", ["4d6 drop lowest", "4d6-L", "d20+5 adv", "d20 with advantage", "5d6>=5", "1d6/3"]
)
def test_dice_are_taken_with_what_changes_them(dice):
    assert list(dice_in(f"Roll {dice} to see.")) == [(5, 5 + len(dice))]


@pytest.mark.parametrize("text", ["1d10 × 1,000 gp", "2d6+3dmg", "2d6 with advantage"])
def test_dice_that_cannot_be_taken_whole_stay_text(text):
    assert list(dice_in(text)) == []
