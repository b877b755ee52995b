import random
from collections import Counter
from contextlib import suppress

import pytest

from characters.services.sheets import load_sheet
from rolls.models import Roll
from rolls.presenters.history.statistics import Statistics
from rolls.services.checks import Circumstances, roll_check
from rolls.services.corrections import reveal_roll, void_roll
from rulebook.refusal import Refusal
from tests.helpers import words


@pytest.fixture
def throw(gempunks, dice):
    tam = gempunks.character("Tam", gempunks.player)
    ability = load_sheet(tam).ability(gempunks.key("Items"))

    def each(faces, **terms):
        for face in faces:
            dice(face)
            roll_check(gempunks.player, tam, ability, Circumstances(**terms))

    return each


def page(table):
    return words(table.get(table.player, "rolls:statistics"))


def test_luck_compares_successes_with_what_the_odds_predicted(gempunks, throw):
    throw([4, 5, 6, 1], dc=4)
    luck = Statistics.of(gempunks.player).overall().luck
    assert (luck.checks, luck.successes, luck.expected) == (4, 3, 2)


def test_too_few_rolls_say_nothing_of_fairness(gempunks, throw):
    throw([6] * 10)
    assert "Too few" in page(gempunks)


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [([1, 2, 3, 4, 5, 6], "Yes, as far as 60 throws"), ([6] * 6, "do not look fair")],
)
def test_enough_rolls_get_a_plain_answer(gempunks, throw, faces, verdict):
    throw(faces * 10)
    assert verdict in page(gempunks)


def test_physical_dice_are_kept_apart(gempunks, throw):
    gempunks.configure(physical_dice=True)
    throw([1])
    throw([1, 1], typed_dice="6")
    assert Statistics.of(gempunks.gm).throws() == {False: {1: 1}, True: {6: 2}}


@pytest.mark.parametrize("seed", range(2))
def test_the_running_tallies_equal_a_recount_for_each_viewer_and_scope(xina, seed):
    chance = random.Random(seed)
    owners = {"Wren": xina.player, "Odo": xina.other, "Dray": None}
    cast = [load_sheet(xina.character(name, owner)) for name, owner in owners.items()]
    for step in range(70):
        if step == 30:
            xina.start_session()
        sheet, visibility = chance.choice(cast), chance.choice(["open", "private", "blind", "gm"])
        terms = Circumstances(visibility=visibility)
        roll_check(xina.gm, sheet.character, chance.choice(sheet.rollable), terms)
        amended = Roll.objects.all()[chance.randint(0, step)]
        with suppress(Refusal):
            chance.choice([lambda *_: None, reveal_roll, lambda *a: void_roll(*a, "Oops")])(
                xina.gm, amended
            )
    for viewer in (xina.gm, xina.player):
        for scope in (
            {},
            {"session": xina.campaign.open_session()},
            {"character": cast[0].character},
        ):
            rolls = list(Roll.objects.numbers_known_to(viewer).not_voided().filter(**scope))
            statistics = Statistics.of(viewer, **scope)
            totals = statistics.overall()
            assert totals.rolls == len(rolls) > 0
            assert totals.luck.successes == sum(roll.success for roll in rolls)
            assert totals.luck.expected == pytest.approx(
                sum(roll.chance for roll in rolls), abs=0.001
            )
            assert statistics.throws() == {False: Counter(roll.thrown for roll in rolls)}
