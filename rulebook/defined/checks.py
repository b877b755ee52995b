"""How a defined game rolls a check: its dice, degrees, naturals, edge and pushing."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from zlib import crc32

from rulebook.defined.definition import MOST_DICE, Definition, Degree, Natural
from rulebook.defined.handfuls import Handful, Percentiles, Reading
from rulebook.dice import Faces
from rulebook.levels import Level, Part
from rulebook.numbers import figure, signed
from rulebook.resolution import Resolution, Result, Tone


class DefinedChecks(Resolution):
    """Where a game has no targets, a DC is the degree needed: 1 is the least that succeeds."""

    def __init__(self, definition: Definition) -> None:
        self.definition, self.rule, self.degrees = definition, definition.dice, definition.degrees
        self.outcomes = tuple(degree.name for degree in self.degrees)
        self.tones = frozenset(degree.tone for degree in self.degrees)
        self.has_criticals = any(degree.critical for degree in self.degrees)
        self.can_push = definition.push != "none"
        # The degrees that succeed, worst first, so that a DC counts along them.
        self.grades = [d for d in reversed(self.degrees) if d.tone != Tone.FAILURE]
        self.successful_outcomes = len(self.grades)
        self.has_dice_pool = self.rule.has_dice_pool
        self.dice = Handful(self.rule.values, 1) if self.has_dice_pool else self.handful(0)
        rule = self.rule
        self.dice_stamp = (
            crc32(repr((rule.values, rule.count, rule.reading, rule.hit)).encode()) >> 1
        )
        self._set_difficulties()
        if edge := definition.edge:
            self.edges = tuple(
                (steps, self.edge_words(steps))
                for steps in range(edge.cap, -edge.cap - 1, -1)
                if steps
            )

    def _set_difficulties(self) -> None:
        difficulty = self.definition.difficulty
        self.dc_name, self.has_targets = difficulty.name, difficulty.kind == "target"
        self.usual_dc = difficulty.usual
        if difficulty.kind == "level":
            self.difficulties = tuple(difficulty.steps.items())
        elif difficulty.kind == "target":
            self.named_dcs = difficulty.steps
            self.assumed_dc = difficulty.usual if difficulty.assumed else None
        elif difficulty.kind == "degree":
            self.named_dcs = {d.name: dc for dc, d in enumerate(self.grades, 1) if d.has_boundary}
            self.assumed_dc = self.usual_dc = 1
        self.usual_dcs = tuple(sorted(set(self.named_dcs.values())))

    def dc_words(self, dc: int) -> str:
        if self.has_targets:
            return super().dc_words(dc)
        if dc > len(self.grades):
            return f"Better than {self.grades[-1].name}"
        return self.grades[max(dc, 1) - 1].name

    def same_dc(self, dc: int, earlier: Resolution) -> int | None:
        """A degree is known by its name or, if it has a new one, by its boundary."""
        if self.has_targets or earlier.has_targets or not isinstance(earlier, DefinedChecks):
            return super().same_dc(dc, earlier)
        if not 1 <= dc <= len(earlier.grades):
            return None
        was = earlier.grades[dc - 1]
        for place, degree in enumerate(self.grades, 1):
            is_renamed = was.name not in self.outcomes and degree.name not in earlier.outcomes
            same_boundary = (degree.at_least, degree.share) == (was.at_least, was.share)
            if degree.name == was.name or (is_renamed and same_boundary):
                return place
        return None

    @property
    def fits_number_pad(self) -> bool:
        """Two dice that are added can need a space, to tell `1 1` from a total of 11."""
        adds_two = self.rule.reading == "sum" and self.rule.count in (2, "level")
        return super().fits_number_pad and not adds_two

    def edge_words(self, edge: int) -> str:
        rule = self.definition.edge
        if not (rule and edge):
            return ""
        word = rule.helps if edge > 0 else rule.hinders
        return word if abs(edge) == 1 else f"{word} ×{abs(edge)}"

    def handful(self, level: int, edge: int = 0, kept: int = 0) -> Handful:
        rule, spare = self.rule, self._steps(edge, "drop", "tens")
        count = (level if rule.count == "level" else rule.count) + self._steps(edge, "pool")
        if count < 1 and rule.empty_pool == "worse_of_two":
            spare -= 1
        kind = Percentiles if self._steps(edge, "tens") else Handful
        return kind(
            rule.values,
            min(max(count, 1), MOST_DICE) - kept,
            rule.reading,
            rule.hit,
            abs(spare),
            keeps_lowest=(spare > 0) == (rule.comparison == "under"),
        )

    def thrown(self, faces: Faces, edge: int = 0) -> int | None:
        if self.has_dice_pool:  # pools differ in size, but the first die of each is a fair sample
            return faces[0]
        return None if self._steps(edge, "drop", "tens", "pool") else self.dice.total(faces)

    def resolve(self, level: int, faces: Faces, dc: int | None = None, edge: int = 0) -> Result:
        return self._judge(level, self.handful(level, edge).reading_of(faces), dc, edge)

    def results(self, level: int, dc: int | None, edge: int) -> dict[Result, Fraction]:
        """One result stands for each degree, since nothing else in such a game is judged."""
        return self._by_degree(level, dc, edge, self.handful(level, edge).ways())

    def may_push(self, outcome: str, faces: Faces) -> bool:
        return self._is_pushable(outcome) and len(self.kept_in_a_push(faces)) < len(faces)

    def _is_pushable(self, outcome: str) -> bool:
        degree = self.degree_named(outcome)
        return self.can_push and bool(
            degree and degree.tone == Tone.FAILURE and not degree.critical
        )

    def kept_in_a_push(self, faces: Faces) -> Faces:
        if self.definition.push != "misses":
            return ()
        return tuple(face for face in faces if face >= (self.rule.hit or 0))

    def pushed_results(
        self, level: int, dc: int | None, edge: int, kept: int
    ) -> dict[Result, Fraction]:
        ways = self.handful(level, edge, kept).ways().items()
        with_kept = {
            Reading(reading.value + kept, reading.matches): count for reading, count in ways
        }
        return self._by_degree(level, dc, edge, with_kept)

    def odds_with_push(self, level: int, dc: int | None, edge: int) -> dict[str, Fraction]:
        """By outcome, for someone who pushes whenever they may."""
        ways, odds = self.handful(level, edge).ways(), dict.fromkeys(self.outcomes, Fraction())
        for reading, count in ways.items():
            first = self._judge(level, reading, dc, edge)
            results = {first: Fraction(1)}
            if self._is_pushable(first.outcome):
                kept = reading.value if self.definition.push == "misses" else 0
                results = self.pushed_results(level, dc, edge, kept)
            for result, chance in results.items():
                odds[result.outcome] += chance * count / sum(ways.values())
        return odds

    def degree_named(self, outcome: str) -> Degree | None:
        return next((degree for degree in self.degrees if degree.name == outcome), None)

    def kept_check(self, total: int, outcome: str) -> int:
        return total if self.has_targets else self._grade(self.degree_named(outcome))

    def score(self, result: Result) -> tuple[int, ...]:
        """The better degree wins, and then the higher level, margin or total."""
        if self.has_targets:
            return (result.total,)
        by_shares = any(degree.share for degree in self.degrees)
        within = result.target if by_shares else result.margin
        return -self.outcomes.index(result.outcome), result.total if within is None else within

    def show(self, level: int) -> str:
        return signed(level) if self.rule.comparison == "reach" else figure(level)

    def explain_roll(
        self, level: Level, total: int, target: int | None, dc: int | None = None, edge: int = 0
    ) -> str:
        dice = self.handful(level.value, edge)
        end = "worst" if dice.count == 1 and dice.spare and dice.keeps_lowest else "best"
        added = self._steps(edge, "pool" if self.has_dice_pool else "number")
        level = level.plus(Part(self.edge_words(edge), added))
        helped = f" ({self.edge_words(edge)})" if edge and not added else ""
        if self.rule.comparison == "reach":
            parts = ", ".join(map(str, level.parts))
            words = f"Rolled {figure(total - level.value)}{helped}, {parts} = {figure(total)}"
        elif self.rule.comparison == "under":
            words = f"Rolled {figure(total)}{helped} against {self.explain(level)}"
        else:
            read = {
                "count": "1 hit" if total == 1 else f"{total} hits",
                "highest": f"{total} at {end}",
            }
            words = (
                f"Rolled {read.get(self.rule.reading, total)}{helped} with {self.explain(level)}"
            )
        if self.has_targets:
            return words if dc is None else f"{words} against {self.dc_words(dc)}"
        if dc is None or dc <= 1:
            return words
        needed = "" if target in (None, level.value) else f" ({target})"
        return f"{words}, needing {self.dc_words(dc)}{needed}"

    def _steps(self, edge: int, *kinds: str) -> int:
        """What the edge adds, if the game's edge is of one of these kinds."""
        rule = self.definition.edge
        if rule is None or rule.kind not in kinds:
            return 0
        return self.capped_edge(edge) * rule.step

    def _by_degree(
        self, level: int, dc: int | None, edge: int, ways: Mapping[Reading, int]
    ) -> dict[Result, Fraction]:
        examples: dict[str, Result] = {}
        counts: Counter[str] = Counter()
        for reading, count in ways.items():
            result = self._judge(level, reading, dc, edge)
            examples.setdefault(result.outcome, result)
            counts[result.outcome] += count
        return {examples[name]: Fraction(count, counts.total()) for name, count in counts.items()}

    def _judge(self, level: int, reading: Reading, dc: int | None, edge: int) -> Result:
        comparison, dc = self.rule.comparison, self.assumed_dc if dc is None else dc
        level += self._steps(edge, "number")
        total = reading.value + (level if comparison == "reach" else 0)
        target = margin = None
        if comparison == "under":
            share = self.grades[min(max(dc or 1, 1), len(self.grades)) - 1].share
            target = level // (share or 1)
            margin, measure = target - total, level - total
        elif not self.has_targets:
            measure = total
        elif dc is None:
            return Result(total, None, None, "")
        else:
            target = dc
            measure = margin = total - dc
        degree = next(degree for degree in self.degrees if _reaches(degree, measure, total, level))
        if natural := next((n for n in self.definition.naturals if _is(n, reading, target)), None):
            degree = self.degree_named(natural.sets) or self._shifted(degree, natural.shifts)
        if not self.has_targets and 0 < self._grade(degree) < (dc or 0):
            degree = self.degrees[len(self.grades)]  # the mildest failure
        return Result(total, target, margin, degree.name, degree.critical, degree.tone)

    def _grade(self, degree: Degree | None) -> int:
        return self.grades.index(degree) + 1 if degree in self.grades else 0

    def _shifted(self, degree: Degree, steps: int) -> Degree:
        return self.degrees[max(0, min(len(self.degrees) - 1, self.degrees.index(degree) - steps))]


def _reaches(degree: Degree, measure: int, total: int, level: int) -> bool:
    if degree.share is not None:
        return total <= level // degree.share
    return degree.otherwise if degree.at_least is None else measure >= degree.at_least


def _is(natural: Natural, reading: Reading, target: int | None) -> bool:
    if natural.needed_under is not None and (target is None or target >= natural.needed_under):
        return False
    in_range = natural.lowest <= reading.value <= natural.highest
    return in_range and max(reading.matches, 1) >= natural.dice
