from fractions import Fraction
from itertools import product

import pytest

from rulebook.levels import Level, Part
from rulebook.skills import Default, SkillRule, Training
from rulebook.xina.charts import TYPES
from rulebook.xina.game import XINA
from tests.rulebook.builds import at, build_for, rule


def rank_of(training, *others, on_topic=False):
    level = XINA.level(build_for(XINA, training, *others), training, on_topic=on_topic)
    return level and level.value


@pytest.mark.parametrize(
    ("type_", "start", "costs"),
    [
        ("PE", -3, [None, None, 1, 2, 4, 8, 12, 16, 20]),
        ("PA", -3, [None, 1, 2, 4, 8, 12, 16, 20, 24]),
        ("HA", -3, [None, 1, 2, 4, 8, 12, 16, 20, 24]),
        ("PH", -3, [1, 2, 4, 8, 12, 16, 20, 24, 28]),
        ("ME", -4, [None, None, None, 1, 2, 4, 6, 8, 10]),
        ("MA", -4, [None, None, 1, 2, 4, 6, 8, 10, 12]),
        ("MH", -4, [None, 1, 2, 4, 6, 8, 10, 12, 14]),
        ("MVH", -4, [1, 2, 4, 8, 12, 16, 20, 24, 28]),
    ],
)
def test_costs_match_the_printed_charts(type_, start, costs):
    assert [TYPES[type_].cost(start + step) for step in range(9)] == costs


def test_four_points_in_each_type():
    expected = {"PE": 13, "PA": 12, "PH": 11, "ME": 13, "MA": 12, "MH": 11, "MVH": 10, "HA": 10}
    ranks = {t: rank_of(Training(SkillRule(t, t, type=t), points=4)) for t in TYPES}
    assert ranks == expected


def test_points_short_of_the_next_step_are_banked():
    bow = at(XINA, "bow", points=7)
    assert (rank_of(bow), XINA.banked(build_for(XINA), bow)) == (12, 3)


@pytest.mark.parametrize(("points", "rank"), [(1, None), (2, 10), (7, 11), (8, 12)])
def test_another_class_s_trademark_costs_double(points, rank):
    build = build_for(XINA, doubled=frozenset({"bow"}))
    assert XINA.bought_level(build, at(XINA, "bow", points=points)) == rank


@pytest.mark.parametrize(("doubled", "price"), [((), 8), (("acrobatics",), 16)])
def test_raising_costs_the_difference(doubled, price):
    build, skill = build_for(XINA, doubled=frozenset(doubled)), rule(XINA, "acrobatics")
    assert XINA.cost(build, skill, 13) - XINA.cost(build, skill, 11) == price


@pytest.mark.parametrize(("key", "on", "off"), [("science", 15, 11), ("bow", 13, 10)])
def test_a_specialization_helps_on_its_topic_and_hurts_off_it(key, on, off):
    training = at(XINA, key, 12, topics=("a topic",))
    assert (rank_of(training, on_topic=True), rank_of(training)) == (on, off)


@pytest.mark.parametrize(
    ("target", "dice", "outcome"),
    [
        (10, 8, "Noteworthy success"),
        (10, 10, "Barely succeeded"),
        (10, 11, "Barely failed"),
        (18, 18, "Barely succeeded"),
        (8, 3, "Epic success"),
        (14, 3, "Critical success"),
        (5, 18, "Critical failure"),
    ],
)
def test_the_margin_names_the_result(target, dice, outcome):
    assert XINA.resolve(target, (dice,)).outcome == outcome


def test_a_level_explains_itself():
    level = Level.of("Lockpicking", 12).plus(Part("Complex", -2), Part("Average", 0))
    assert XINA.explain(level) == "Lockpicking 12, Complex −2 = 10"


def test_odds_equal_brute_force():
    throws = list(product(range(1, 7), repeat=3))
    for target in range(21):
        assert XINA.chance(target) == Fraction(sum(sum(t) <= target for t in throws), 216)
    assert XINA.chance(11) == Fraction(5, 8)


def test_first_aid_rolls_at_physician_when_that_is_better():
    assert rank_of(at(XINA, "first-aid", 10), at(XINA, "physician", 13)) == 13


def test_a_skill_with_no_rank_and_no_default_cannot_be_rolled():
    assert rank_of(at(XINA, "lockpicking")) is None


def test_skills_that_default_to_each_other_are_stable():
    a = SkillRule("a", "A", type="PE", defaults=(Default("b", -1),))
    b = SkillRule("b", "B", type="PE", defaults=(Default("a", -2),))
    assert rank_of(Training(a), Training(b)) is None
    assert rank_of(Training(b), Training(a, typed_level=14)) == 12
    assert rank_of(Training(a, typed_level=14), Training(b)) == 14


def test_a_default_never_builds_on_a_default():
    vaulting = SkillRule("v", "Vaulting", type="PE", defaults=(Default("jumping", 0),))
    assert rank_of(at(XINA, "jumping")) == 12
    assert rank_of(Training(vaulting)) is None


def test_a_cap_applies_after_the_specialization():
    archery = at(XINA, "mounted-archery", 13, topics=("camels",))
    assert rank_of(archery, at(XINA, "bow", 13), on_topic=True) == 13
    assert rank_of(archery) is None


def test_boxing_and_fencing_derive_numbers():
    build = build_for(XINA)
    damage, dodge, _ = XINA.effects(build, at(XINA, "boxing", 14))
    assert "damage +2" in damage
    assert "Dodge +1" in dodge
    assert "Parry 8" in XINA.effects(build, at(XINA, "fencing", 13))[0]


def test_the_catalogue_has_the_game_s_37_skills_and_our_10_typed_ones():
    rulings = [entry.type_is_ruling for entry in XINA.catalogue]
    assert (rulings.count(False), rulings.count(True)) == (37, 10)


def test_a_default_comes_from_the_same_subject_however_each_is_capitalised():
    lore = rule(XINA, "lore")._replace(defaults=(Default("area-lore", -2),))
    build = build_for(XINA, at(XINA, "area-lore", 14, subject="Velmark"))
    assert XINA.level(build, Training(lore, "VELMARK")).value == 12
    assert XINA.level(build, Training(lore, "Ur")) is None
