"""Sums over the tallies. A roll counts if it stands and the viewer may know all of it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from django.db.models import Case, F, Q, QuerySet, Sum, Value, When

from campaign.models import Member
from rolls.models import Roll
from rolls.models.tallies import MILLION, SUMS, Tally
from rulebook.fairness import Luck
from rulebook.resolution import Tone

TOP_SKILLS = 10
TOP_CHARACTERS = 20
_TOTALS = {f"all_{name}": Sum(name, default=0) for name in SUMS}
_HAD_ODDS = Q(chance__isnull=False) & ~Q(tone="")
_AS_A_TALLY = {
    "rolls": Value(1),
    "checks": Case(When(_HAD_ODDS, then=1), default=0),
    "successes": Case(When(_HAD_ODDS & ~Q(tone=Tone.FAILURE), then=1), default=0),
    "partials": Case(When(_HAD_ODDS, tone=Tone.PARTIAL, then=1), default=0),
    "criticals": Case(When(critical=True, then=1), default=0),
    "expected": Case(When(_HAD_ODDS, then=F("chance") * MILLION), default=0.0),
    "variance": Case(When(_HAD_ODDS, then=F("chance") * (1 - F("chance")) * MILLION), default=0.0),
}


@dataclass(frozen=True)
class Totals:
    rolls: int
    criticals: int
    luck: Luck


@dataclass(frozen=True)
class Statistics:
    """Both querysets have a column for each of `SUMS`."""

    by_skill: QuerySet[Any]
    by_throw: QuerySet[Any]

    @classmethod
    def of(cls, viewer: Member, session: Any = None, character: Any = None) -> Self:
        whose = Q(character=character) if character else Q()
        if session:  # one evening's rolls are few enough to sum as they are
            not_voided = Roll.objects.numbers_known_to(viewer).not_voided().order_by()
            rolls = not_voided.filter(whose, session=session).annotate(**_AS_A_TALLY)
            return cls(rolls, rolls.exclude(thrown=None))
        # A void or a reveal can leave an empty tally behind.
        tallies = Tally.objects.numbers_known_to(viewer).filter(whose, session=None, rolls__gt=0)
        return cls(tallies.filter(thrown=None), tallies.exclude(thrown=None))

    def overall(self) -> Totals:
        return _totals(self.by_skill.aggregate(**_TOTALS))

    def luck_by_character(self) -> dict[str, Luck]:
        """By id, since the viewer may not know every character's present name."""
        checked: QuerySet[Any, Any] = self.by_skill.filter(checks__gt=0).values("character")
        groups = checked.annotate(**_TOTALS)
        ranked = groups.order_by("-all_checks", "character__name", "character__created_at")
        return {str(group["character"]): _totals(group).luck for group in ranked[:TOP_CHARACTERS]}

    def top_skills(self) -> list[tuple[UUID, str, int]]:
        groups = self.by_skill.exclude(skill=None).values_list("skill", "skill__name")
        ranked = groups.annotate(count=Sum("rolls")).order_by("-count", "skill__name")
        return list(ranked[:TOP_SKILLS])

    def throws(self, dice_stamp: int | None = None) -> dict[bool, dict[int, int]]:
        """How often each sum fell, keyed first by whether the dice were physical."""
        groups = self.by_throw.filter(dice_stamp=dice_stamp).values_list("physical", "thrown")
        counts: dict[bool, dict[int, int]] = defaultdict(dict)
        for physical, thrown, count in groups.annotate(count=Sum("rolls")):
            counts[physical][thrown] = count
        return dict(sorted(counts.items()))


def _totals(sums: dict[str, Any]) -> Totals:
    rolls, checks, successes, partials, criticals, *odds = (int(sums[name]) for name in _TOTALS)
    expected, variance = (millionths / MILLION for millionths in odds)
    return Totals(rolls, criticals, Luck(checks, successes, expected, variance, partials))
