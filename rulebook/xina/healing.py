"""First Aid and Physician, in both printed versions."""

from collections.abc import Mapping
from dataclasses import dataclass

from rulebook.dice import Dice, RandomSource
from rulebook.game import Result
from rulebook.numbers import divide_rounding_up

FIRST_AID, PHYSICIAN = "first-aid", "physician"
ORDINARY_BLEEDING, GRAVE_BLEEDING = "ordinary", "grave"
FLAT_MINUTES = 30


@dataclass(frozen=True)
class Healing:
    hit_points: int
    minutes: int
    recovery_bonus: int
    uses_up_skill: bool  # this was the skill's first success on the patient in this battle
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Care:
    skill_key: str
    detailed: bool
    damage: int
    earlier: Mapping[str, int]  # what each skill has healed this patient in this battle

    def heal(self, result: Result, source: RandomSource) -> Healing:
        first_success = bool(result.success) and self.skill_key not in self.earlier
        if first_success:
            hit_points, reasons = self._hit_points(result, source)
        else:
            hit_points = 0
            reasons = ["this skill has healed them once this battle"] if result.success else []
        minutes = self.damage if self.detailed else FLAT_MINUTES
        return Healing(hit_points, minutes, self._recovery(result), first_success, tuple(reasons))

    def stops(self, bleeding: str, result: Result) -> bool:
        return bool(result.success) and (bleeding != GRAVE_BLEEDING or self.skill_key == PHYSICIAN)

    def _hit_points(self, result: Result, source: RandomSource) -> tuple[int, list[str]]:
        reasons, physician = [], self.skill_key == PHYSICIAN
        if self.detailed and physician and not result.critical:
            (face,) = Dice(1).roll(source)
            full = divide_rounding_up(face, 3)
            reasons.append(f"a die of {face}, divided by 3")
        else:
            full = 1 + result.critical * (self.detailed + physician)
        if full > self.damage:
            reasons.append("no more than the damage taken")
        if healed := sum(self.earlier.values()):
            reasons.append(f"less the {healed} already healed")
        return max(0, min(full, self.damage) - healed), reasons

    def _recovery(self, result: Result) -> int:
        if self.skill_key != PHYSICIAN:
            return 0
        if not self.detailed:
            return 1
        return (1 + result.critical) if result.success else 0
