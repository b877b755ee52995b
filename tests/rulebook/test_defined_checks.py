"""The presets' checks, against answers counted over every throw and against icepool."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from rulebook.defined.files import PRESET_KEYS, preset
from rulebook.defined.handfuls import Handful
from rulebook.dice import KnownFaces
from rulebook.levels import Level
from rulebook.refusal import Refusal

HARD = 2


@pytest.mark.parametrize(
    ("key", "level", "faces", "dc", "edge", "outcome"),
    [
        ("d20", 5, (20,), 30, 0, "Failure"),
        ("d20", 9, (1,), 10, 0, "Success"),
        ("d20", 0, (3, 17), 10, 4, "Success"),
        ("d20", 0, (3, 17), 10, -1, "Failure"),
        ("d20", 0, (20,), None, 0, ""),
        ("d20-degrees", 7, (3,), 20, 0, "Critical failure"),
        ("d20-degrees", 7, (4,), 20, 0, "Failure"),
        ("d20-degrees", 0, (20,), 30, 0, "Failure"),
        ("d20-degrees", 24, (1,), 15, 0, "Success"),
        ("d20-degrees", 0, (1, 20), 20, 1, "Critical success"),
        ("percentile", 49, (96,), None, 0, "Fumble"),
        ("percentile", 50, (96,), None, 0, "Failure"),
        ("percentile", 60, (96,), HARD, 0, "Fumble"),
        ("percentile", 60, (31,), HARD, 0, "Failure"),
        ("percentile", 60, (30,), HARD, 0, "Hard"),
        ("percentile", 60, (100, 30), None, 1, "Hard"),
        ("percentile", 60, (100, 30), None, -1, "Fumble"),
        ("percentile", 0, (1,), 3, 0, "Critical"),
        ("2d6", 1, (1, 2, 4), None, 1, "Partial success"),
        ("fudge", 0, (1, -1, 0, 0), 2, 1, "Tie"),
        ("highest-die", 0, (6, 6), None, 0, "Success"),
        ("highest-die", 1, (6, 6), None, 1, "Critical"),
        ("highest-die", 1, (6, 3), None, -1, "Failure"),
        ("sixes", 3, (6, 1, 6), 3, 0, "Failure"),
        ("sixes", 3, (6, 1, 5), None, 0, "Success"),
    ],
)
def test_a_throw_gives_its_degree(key, level, faces, dc, edge, outcome):
    assert preset(key).resolve(level, faces, dc, edge).outcome == outcome


@pytest.mark.parametrize(
    ("key", "level", "dc", "edge", "odds"),
    [
        ("d20", 5, 15, 1, "319/400 81/400"),
        ("d20", 5, 15, -1, "121/400 279/400"),
        ("d20-degrees", 7, 20, 0, "1/20 7/20 9/20 3/20"),
        ("percentile", 60, None, 1, "19/1000 41/200 143/500 33/100 159/1000 1/1000"),
        ("2d6", 1, None, 0, "5/18 4/9 5/18"),
        ("fudge", 2, 2, 0, "5/81 26/81 19/81 31/81"),
        ("highest-die", 3, None, 0, "2/27 25/72 49/108 1/8"),
        ("highest-die", 0, None, 0, "0 1/36 2/9 3/4"),
    ],
)
def test_exact_odds(key, level, dc, edge, odds):
    assert " ".join(map(str, preset(key).outcome_odds(level, dc, edge).values())) == odds


def test_the_odds_with_a_push():
    assert preset("sixes").odds_with_push(3, 1, 0)["Success"] == Fraction(31031, 46656)
    # Each of four dice gets two tries at a six, unless two sixes came at once.
    two_tries = 4 @ icepool.Die({1: 11, 0: 25})
    assert preset("sixes").odds_with_push(4, 2, 0)["Success"] == two_tries.probability(">=", 2)
    # A fumble cannot be pushed.
    assert preset("percentile").odds_with_push(60, None, 0)["Failure"] == Fraction(39, 100) ** 2


@pytest.mark.parametrize("key", PRESET_KEYS)
@pytest.mark.parametrize("edge", [-1, 0, 1])
def test_the_odds_are_those_of_every_real_roll(key, edge):
    game = preset(key)
    level, dc = (45 if key == "percentile" else 2), game.usual_dc
    dice = game.handful(level, edge)
    sides = [dice.values] * (dice.count + dice.spare)
    if key == "percentile":
        sides[1:] = [range(10)] * dice.spare
    throws = (dice.roll(KnownFaces(drawn)) for drawn in product(*sides))
    seen = Counter(game.resolve(level, faces, dc, edge).outcome for faces in throws)
    counted = {outcome: Fraction(seen[outcome], seen.total()) for outcome in game.outcomes}
    assert game.outcome_odds(level, dc, edge) == counted


D6, D10, UNEVEN = tuple(range(1, 7)), tuple(range(1, 11)), (-1, 0, 0, 2, 2, 5)


@pytest.mark.parametrize(
    ("dice", "opinion"),
    [
        (Handful(D6, 20), lambda: 20 @ icepool.d6),
        (Handful(D6, 20, "highest"), lambda: icepool.d6.highest(20)),
        (Handful(D10, 20, "count", 8), lambda: 20 @ icepool.d10.map(lambda face: int(face >= 8))),
        (Handful(D10, 5, spare=3), lambda: icepool.d10.highest(8, 5)),
        (Handful(UNEVEN, 3, spare=2, keeps_lowest=True), lambda: icepool.Die(UNEVEN).lowest(5, 3)),
    ],
)
def test_icepool_agrees(dice, opinion):
    die = opinion()
    assert dice.distribution() == {total: die.probability(total) for total in die.outcomes()}


def test_icepool_agrees_on_two_sixes_in_twenty_dice():
    sixes = 20 @ icepool.d6.map(lambda face: int(face == 6))
    odds = preset("highest-die").outcome_odds(20, None)
    assert (odds["Critical"], odds["Success"]) == (sixes.probability(">=", 2), sixes.probability(1))


@pytest.mark.parametrize(
    ("key", "edge", "typed", "faces"),
    [
        ("fudge", 0, "+-0+", (1, -1, 0, 1)),
        ("fudge", 0, "1 −1 0 0", (1, -1, 0, 0)),
        ("fudge", 0, "—+0", (-1, -1, 1, 0)),
        ("fudge", 0, "0000", (0, 0, 0, 0)),
        ("2d6", 0, "1 1", (1, 1)),
        ("2d6", 0, "13", (1, 3)),
        ("percentile", 0, "00", (100,)),
        ("percentile", 1, "07, 57", (7, 57)),
        ("d20", 1, "4 19", (4, 19)),
        ("sixes", 1, "6216", (6, 2, 1, 6)),
    ],
)
def test_physical_dice(key, edge, typed, faces):
    assert preset(key).handful(3, edge).read(typed) == faces


@pytest.mark.parametrize(
    ("key", "edge", "typed", "cause"),
    [
        ("percentile", 1, "34 57", "the one units die"),
        ("d20", 1, "19", "2 whole numbers"),
        ("sixes", 0, "66", "3 whole numbers"),
        ("2d6", 0, "11", "could be the total"),
        ("2d6", 0, "12", "could be the total"),
    ],
)
def test_physical_dice_that_do_not_fit(key, edge, typed, cause):
    with pytest.raises(Refusal, match=cause):
        preset(key).handful(3, edge).read(typed)


@pytest.mark.parametrize(
    ("key", "level", "faces", "dc", "edge", "words"),
    [
        ("d20", 5, (3, 9), 15, 1, "Rolled 9 (Advantage), Lore +5 = 14 against DC 15"),
        (
            "fudge",
            1,
            (-1, -1, 0, 0),
            -1,
            1,
            "Rolled −2, Lore +1, Boost +2 = 1 against Difficulty −1",
        ),
        ("percentile", 61, (30,), HARD, 0, "Rolled 30 against Lore 61, needing Hard (30)"),
        ("highest-die", 1, (2, 5), None, 1, "Rolled 5 at best with Lore 1, Extra die +1 = 2"),
        ("highest-die", 0, (2, 5), None, 0, "Rolled 2 at worst with Lore 0"),
        ("sixes", 2, (6, 5), 1, 0, "Rolled 1 hit with Lore 2 against Difficulty 1"),
    ],
)
def test_the_arithmetic(key, level, faces, dc, edge, words):
    game = preset(key)
    result = game.resolve(level, faces, dc, edge)
    assert (
        game.explain_roll(Level.of("Lore", level), result.total, result.target, dc, edge) == words
    )


def test_dice_with_faces_of_their_own_are_rolled_and_typed():
    dice = Handful((-3, -1, 10), 1)
    assert (dice.roll(KnownFaces([3])), dice.read("−3"), dice.read("10")) == ((10,), (-3,), (10,))


def test_opposed_percentiles_compare_degrees_and_then_levels():
    game = preset("percentile")
    hard, skilled, lucky = (game.resolve(n, (d,)) for n, d in [(40, 20), (90, 89), (50, 26)])
    assert game.score(hard) > game.score(skilled) > game.score(lucky)
