"""Statistics made ready to draw and to read. Lengths are percentages, so text never scales."""

from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from django.template.defaultfilters import pluralize

from rolls.presenters.history.statistics import Statistics
from rulebook import fairness
from rulebook.fairness import Fairness, Luck, Verdict
from rulebook.game import Game
from rulebook.numbers import MINUS
from rulebook.resolution import CheckDice

PLOT_TOP, PLOT_BOTTOM = 4, 88  # the labels sit below
BAR_SHARE, MARK_SHARE = 0.64, 0.88  # of a column
MOST_LABELS = 20


@dataclass(frozen=True)
class ChartColumn:
    total: int
    is_labelled: bool
    seen: str
    expected: str
    left: str
    middle: str
    mark_left: str
    mark_right: str
    width: str
    top: str
    height: str
    expected_top: str


@dataclass(frozen=True)
class DiceChart:
    title: str
    answer: str
    reason: str
    columns: list[ChartColumn]


@dataclass(frozen=True)
class LuckBar:
    """Successes as a bar and the number predicted as a mark, both as shares of the checks."""

    checks: str
    successes: str
    partials: str  # empty if there were none
    expected: str
    surplus: str
    words: str
    width: str
    full_width: str  # of those that were not partial
    mark: str


@dataclass(frozen=True)
class SkillBar:
    id: UUID
    name: str
    rolls: str
    width: str


@dataclass(frozen=True)
class StatisticsReport:
    rolls: int
    criticals: int
    dice: list[DiceChart]
    luck: LuckBar | None
    luck_by_character: list[tuple[str, str, LuckBar]]  # id, name, luck; the luckiest first
    skills: list[SkillBar]


def report(
    game: Game, statistics: Statistics, character_names: Mapping[str, str]
) -> StatisticsReport:
    overall, skills = statistics.overall(), statistics.top_skills()
    return StatisticsReport(
        rolls=overall.rolls,
        criticals=overall.criticals,
        dice=[
            dice_chart(game.dice, counts, physical=physical)
            for physical, counts in statistics.throws(game.dice_stamp).items()
        ],
        luck=luck_bar(overall.luck) if overall.luck.checks else None,
        luck_by_character=_luckiest(statistics.luck_by_character(), character_names),
        skills=[SkillBar(id_, name, f"{n:,}", share(n, skills[0][2])) for id_, name, n in skills],
    )


def _luckiest(
    lucks: Mapping[str, Luck], names: Mapping[str, str]
) -> list[tuple[str, str, LuckBar]]:
    ranked = sorted((id_ for id_ in names if id_ in lucks), key=lambda id_: -lucks[id_].surplus)
    return [(id_, names[id_], luck_bar(lucks[id_])) for id_ in ranked]


def dice_chart(dice: CheckDice, counts: Mapping[int, int], *, physical: bool) -> DiceChart:
    judged = fairness.judge_dice(dice, counts)
    expected = fairness.expected_counts(dice, judged.throws)
    title = "Physical dice" if physical else "Dice rolled here"
    return DiceChart(title, *_answer(judged), _columns(counts, expected))


def _columns(counts: Mapping[int, int], expected: Mapping[int, float]) -> list[ChartColumn]:
    scale = (PLOT_BOTTOM - PLOT_TOP) / max(*counts.values(), *expected.values())
    slot = 100 / len(expected)
    width, overhang = slot * BAR_SHARE, slot * MARK_SHARE / 2
    columns, every = [], 1 if len(expected) <= MOST_LABELS else 10
    for index, (total, due) in enumerate(expected.items()):
        seen, middle = counts.get(total, 0), (index + 0.5) * slot
        across = (middle - width / 2, middle, middle - overhang, middle + overhang, width)
        down = (PLOT_BOTTOM - seen * scale, seen * scale, PLOT_BOTTOM - due * scale)
        words = (f"{seen:,}", f"{due:,.1f}")
        columns.append(ChartColumn(total, total % every == 0, *words, *map(_length, across + down)))
    return columns


def _answer(judged: Fairness) -> tuple[str, str]:
    throws = f"{judged.throws:,} throw{pluralize(judged.throws)}"
    chance = judged.chance or 0
    match judged.verdict:
        case Verdict.TOO_FEW:
            needed = f"It takes at least {fairness.FEWEST_THROWS}"
            return "Too few rolls to say.", f"{needed}, and there are only {throws} so far."
        case Verdict.FAIR:
            often = f"Fair dice come out at least this uneven {chance:.0%} of the time."
            return f"Yes, as far as {throws} can show.", often
        case Verdict.UNEVEN:
            often = f"Fair dice do that about one time in {1 / chance:.0f}, so keep watching."
            return f"Probably, though these {throws} are uneven.", often
        case Verdict.SUSPECT:
            often = f"Fair dice do that less than one time in {1 / fairness.SUSPECT:,.0f}."
            return f"They do not look fair: these {throws} are very uneven.", often


def luck_bar(luck: Luck) -> LuckBar:
    return LuckBar(
        checks=f"{luck.checks:,}",
        successes=f"{luck.successes:,}",
        partials=f"{luck.partials:,}" if luck.partials else "",
        expected=f"{luck.expected:,.1f}",
        surplus=f"{luck.surplus:+z,.1f}".replace("-", MINUS),
        words=_luck_in_words(luck.deviations),
        width=share(luck.successes, luck.checks),
        full_width=share(luck.successes - luck.partials, luck.checks),
        mark=share(luck.expected, luck.checks),
    )


def _luck_in_words(deviations: float | None) -> str:
    if deviations is None:
        return "Too early to say"
    if abs(deviations) < 1:
        return "About as the odds predicted"
    luck = "lucky" if deviations > 0 else "unlucky"
    return f"A little {luck}" if abs(deviations) < 2 else f"Unusually {luck}"


def share(part: float, whole: float) -> str:
    return _length(100 * part / whole)


def _length(percent: float) -> str:
    return f"{percent:.2f}%"
