from fractions import Fraction

import pytest

from rulebook.gempunks.game import GEMPUNKS
from rulebook.skills import Build, SkillRule, Training
from tests.rulebook.builds import at, rule

NATURE = rule(GEMPUNKS, "nature")


@pytest.mark.parametrize(
    ("bonus", "cost", "slots"), [(0, 0, 0), (3, 8, 1), (6, 64, 2), (10, 1024, 3)]
)
def test_costs_double_and_subfields_open(bonus, cost, slots):
    assert (GEMPUNKS.cost(Build(), NATURE, bonus), GEMPUNKS.topic_slots(bonus)) == (cost, slots)


@pytest.mark.parametrize(("size", "cost"), [(3, 24), (4, 32), (20, 32)])
def test_a_regiment_pays_for_four_at_most(size, cost):
    assert GEMPUNKS.cost(Build(regiment_size=size), NATURE, 3) == cost


def test_two_subfields_add_two_only():
    nature = at(GEMPUNKS, "nature", 6, topics=("forests", "curing"))
    bonus = GEMPUNKS.level(Build(), nature, on_topic=True)
    assert GEMPUNKS.resolve(bonus.value, (3,)).total == 11


@pytest.mark.parametrize(
    ("points", "on_topic", "bonus"), [(2, False, 2), (8, False, 5), (32, False, 8), (8, True, 7)]
)
def test_a_useless_skill_gains_half_again(points, on_topic, bonus):
    knots = Training(SkillRule("k", "Knots", useless=True), points=points, topics=("wet rope",))
    assert GEMPUNKS.level(Build(), knots, on_topic=on_topic).value == bonus


def test_anyone_rolls_the_ten_skills_at_zero():
    assert GEMPUNKS.level(Build(), Training(NATURE)).value == 0
    assert len(GEMPUNKS.catalogue) == 10


def test_meeting_the_dc_succeeds():
    assert [GEMPUNKS.resolve(3, (die,), 7).success for die in (3, 4)] == [False, True]
    assert GEMPUNKS.chance(3, 7) == Fraction(1, 2)


def test_without_a_dc_there_is_only_a_total():
    assert GEMPUNKS.resolve(3, (4,)).success is None
    assert GEMPUNKS.chance(3) is None
