"""A game's file: what is read, what is refused, and what `rollkeeper odds` makes of it."""

from fractions import Fraction
from importlib.resources import files
from pathlib import Path

import pytest

from rollkeeper import odds
from rulebook.defined.files import PRESET_KEYS, InvalidGame, preset, read_file, write_toml
from rulebook.defined.game import DefinedGame


def text_of(key):
    return (files("rulebook.defined") / "presets" / f"{key}.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize("key", PRESET_KEYS)
def test_a_preset_is_written_and_read_back_however_it_is_saved(key):
    definition = preset(key).definition
    saved = write_toml(definition).replace("\n", "\r\n").encode("utf-8-sig")
    assert read_file(saved) == definition


@pytest.mark.parametrize(
    ("key", "old", "new", "cause"),
    [
        ("2d6", "otherwise = true", "at_least = 2", "gap below Miss"),
        ("2d6", "at_least = 7", "at_least = 10", "Success overlaps Partial success"),
        ("2d6", "at_least = 7", "otherwise = true", "Partial success overlaps Miss"),
        ("2d6", "at_least = 7, ", "", "nothing gives Partial success"),
        ("2d6", "count = 2", "count = 31", "31 is too many dice"),
        ("2d6", "count = 2", "count = 2\ncolour = 3", "Dice: there is no such key as “colour”"),
        ("2d6", '"partial"', '"mixed"', "Degrees, row 2, tone: it cannot be 'mixed'"),
        ("2d6", 'reading = "sum"', "", "Dice: it needs the key “reading”"),
        ("2d6", "faces = 6", "faces = 6000", "Dice, faces: expected a whole number <= 100"),
        ("2d6", "version = 1", "version = 2", "version = 1"),
        ("2d6", "[dice]", "[dice", "not a TOML file.*line"),
        ("2d6", '"Shoot"', '"fight"', "“fight” is there twice"),
        ("2d6", '"Nerve", desc', '"Luck", desc', "Endure needs one of the attributes"),
        ("2d6", 'kind = "drop"', 'kind = "tens"', "only for one d100"),
        ("percentile", "share = 2", "share = 5", "Extreme overlaps Hard"),
        ("percentile", 'sets = "Critical"', 'sets = "Triumph"', "“Triumph”, which is not"),
        ("percentile", "lowest = 1, highest = 1,", "lowest = 1, highest = 100,", "overlaps an"),
        ("percentile", "count = 1", "count = 5", "5 is too many dice"),
        ("d20", "\n1 = -5", "", "the table has a gap"),
        ("d20", 'liar = "Deception"', 'liar = "Bluff"', "“Bluff” is not one of the skills"),
        ("d20-degrees", "lowest = 20, highest = 20", "lowest = 21, highest = 21", "can show"),
        ("highest-die", "highest = 4", "highest = 40", "40 is too many dice"),
        ("sixes", "hit = 6", "hit = 7", "from which face"),
    ],
)
def test_a_faulty_definition_is_refused_with_its_cause(key, old, new, cause):
    assert old in text_of(key)
    with pytest.raises(InvalidGame, match=cause):
        read_file(text_of(key).replace(old, new).encode())


def test_a_file_in_another_encoding_is_refused():
    with pytest.raises(InvalidGame, match="UTF-8"):
        read_file(text_of("d20").encode("utf-16"))


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("d20 --level 5 --against 15 --edge -1", "Success,121/400 Failure,279/400"),
        ("d20 --level -1 --against hard", "Success,0 Failure,1"),
        ("sixes --level 3 --push", "Success,31031/46656 Failure,15625/46656"),
        ("gempunks --level 2 --against 7", "Success,1/3 Failure,2/3"),
    ],
)
def test_the_odds_command(capsys, arguments, rows):
    odds.main(arguments.split())
    assert capsys.readouterr().out.split() == ["degree,chance", *rows.split()]


def test_the_odds_command_reads_a_file(capsys, tmp_path):
    (file := tmp_path / "mine.toml").write_text(text_of("2d6").replace('"Miss"', '"No, and"'))
    odds.main([str(file), "--level", "1"])
    assert capsys.readouterr().out.splitlines()[-1] == '"No, and",5/18'


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("d21 --level 1", "one of: xina, gempunks, d20"),
        ("d20 --level 1", "needs a target"),
        ("2d6 --level 1 --against 7", "no difficulties"),
        ("percentile --level 50 --against 3", "Regular, Hard, Extreme"),
        ("sixes --level 500", "too many dice"),
        ("d20 --level 1 --against 5 --push", "cannot be pushed"),
    ],
)
def test_the_odds_command_says_what_is_wrong(arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        odds.main(arguments.split())


def test_the_manual_s_example_is_a_game():
    manual = (Path(__file__).parents[2] / "docs" / "games.md").read_text(encoding="utf-8")
    example = manual.partition("```toml")[2].partition("```")[0]
    assert DefinedGame(read_file(example.encode())).chance(0, 11) == Fraction(160, 216)
