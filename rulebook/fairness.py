"""Could chance alone explain these rolls? Pearson's test for the dice, a z-score for luck."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from rulebook.resolution import CheckDice

FEWEST_THROWS = 30
# Pearson's statistic follows its chi-squared law once every cell expects about five.
FEWEST_EXPECTED = 5
FEWEST_CHECKS = 10
UNEVEN, SUSPECT = 0.05, 0.001


class Verdict(Enum):
    TOO_FEW = "too few"
    FAIR = "fair"
    UNEVEN = "uneven"
    SUSPECT = "suspect"


@dataclass(frozen=True)
class Fairness:
    throws: int
    # How often fair dice stray at least this far. None when there are too few throws to say.
    chance: float | None

    @property
    def verdict(self) -> Verdict:
        if self.chance is None:
            return Verdict.TOO_FEW
        if self.chance < SUSPECT:
            return Verdict.SUSPECT
        return Verdict.UNEVEN if self.chance < UNEVEN else Verdict.FAIR


def expected_counts(dice: CheckDice, throws: int) -> dict[int, float]:
    return {total: float(chance * throws) for total, chance in dice.distribution().items()}


def judge_dice(dice: CheckDice, counts: Mapping[int, int]) -> Fairness:
    """`counts` says how often each sum was thrown."""
    throws = sum(counts.get(total, 0) for total in dice.distribution())
    if throws < FEWEST_THROWS:
        return Fairness(throws, None)
    expected = expected_counts(dice, throws)
    cells = [
        (sum(counts.get(total, 0) for total in pool), sum(expected[total] for total in pool))
        for pool in pools(expected)
    ]
    statistic = sum((seen - due) ** 2 / due for seen, due in cells)
    return Fairness(throws, chi_squared_tail(statistic, len(cells) - 1))


def pools(expected: Mapping[int, float]) -> list[list[int]]:
    """Groups the sums so that none is sparse, joining the rarest group to its rarer neighbour."""

    def due(index: int) -> float:
        return sum(expected[total] for total in groups[index])

    groups = [[total] for total in expected]
    while len(groups) > 1 and due(rarest := min(range(len(groups)), key=due)) < FEWEST_EXPECTED:
        neighbour = min((n for n in (rarest - 1, rarest + 1) if 0 <= n < len(groups)), key=due)
        first = min(rarest, neighbour)
        groups[first : first + 2] = [groups[first] + groups[first + 1]]
    return groups


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large, in closed form for whole degrees."""
    half = statistic / 2
    odd = freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    series = sum(half**power / math.gamma(power + 1) for power in powers)
    return min(1.0, odd * math.erfc(math.sqrt(half)) + math.exp(-half) * series)


@dataclass(frozen=True)
class Luck:
    """Successes, beside the sum of the chances that those checks had."""

    checks: int
    successes: int
    expected: float
    variance: float
    partials: int = 0  # among the successes

    @property
    def surplus(self) -> float:
        return self.successes - self.expected

    @property
    def deviations(self) -> float | None:
        """The surplus in standard deviations, or None if too little was left to chance."""
        if self.checks < FEWEST_CHECKS or self.variance < 1:
            return None
        return self.surplus / math.sqrt(self.variance)
