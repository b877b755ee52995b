"""Checks whose rank comes from more than one skill, and Fast Arm's time."""

from rulebook.levels import Level, Part, best
from rulebook.numbers import divide_rounding_up
from rulebook.refusal import Refusal
from rulebook.skills import SkillRule
from rulebook.xina.charts import TYPES

USUAL_RELATED_PENALTY = -4
LORE_FOR_SAVOIR_FAIRE = Part("for Savoir Faire", -1)


def related(rank: Level, used: SkillRule, wanted: SkillRule, penalty: int) -> Level:
    if TYPES[used.type].complexity < TYPES[wanted.type].complexity:
        raise Refusal(
            f"{used.name} ({TYPES[used.type].name.lower()}) is less complex than {wanted.name} "
            f"({TYPES[wanted.type].name.lower()}). A related skill must be at least as complex."
        )
    if penalty >= 0:
        raise Refusal(f"A related skill takes a penalty, such as {USUAL_RELATED_PENALTY}.")
    return rank.plus(Part(f"for {wanted.name}", penalty))


def fighting_blind(weapon: Level, blindfighting: Level | None) -> Level:
    return _with_weapon(blindfighting, weapon, Part("blind", -8))


def mounted(weapon: Level, archery: Level | None, *, moving: bool, default: int = -3) -> Level:
    penalty = Part("on a moving mount", default - 3) if moving else Part("mounted", default)
    return _with_weapon(archery, weapon, penalty)


def thrown(weapon: Level, throwing: Level | None) -> Level:
    return _with_weapon(throwing, weapon, Part("thrown", -6))


def _with_weapon(own: Level | None, weapon: Level, default: Part) -> Level:
    """The better of the skill and its default from the weapon, never above the weapon."""
    by_default = weapon.plus(default)
    return (best(own, by_default) or by_default).capped(weapon.parts[0].label, weapon.value)


def rounds_to_arm(rounds: int, pieces: int, margin: int) -> int:
    fifths_saved = max(1, margin) if margin >= 0 else 0
    return max(pieces, divide_rounding_up(rounds * (5 - fifths_saved), 5))
