"""Rolling to know things: what each kind of fact gives for a roll."""

from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum

from rulebook.game import Game, Result
from rulebook.levels import Part
from rulebook.refusal import Refusal
from rulebook.xina.charts import CRITICAL_MARGIN

HIGHEST_DC = 14


class Band(StrEnum):
    ANSWER = "answer"
    CLUE = "clue"
    LEAD = "lead"
    NO_IDEA = "no_idea"
    FALSEHOOD = "falsehood"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class FactKind:
    """Pass or fail against a DC, unless a subclass grades the result."""

    name: str
    game_key: str = "gempunks"
    fixed_dc: int | None = None
    skill_key: str = ""  # the skill that a preset names
    # The fact's own fields that this kind reads, beyond the answer.
    fields: tuple[str, ...] = ()
    needed_texts: tuple[Band, ...] = (Band.ANSWER,)

    def dc(self, chosen: int | None) -> int | None:
        if "dc" not in self.fields:
            return self.fixed_dc
        if chosen is not None and chosen > HIGHEST_DC:
            raise Refusal(f"A critical detail's DC is never above {HIGHEST_DC}.")
        return self.fixed_dc if chosen is None else chosen

    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return []

    def band(self, result: Result, written: Set[Band]) -> Band:
        return Band.ANSWER if result.success else Band.NO_IDEA


USEFUL_TOTALS = ((8, Band.ANSWER), (6, Band.CLUE), (4, Band.LEAD), (3, Band.NO_IDEA))


class UsefulFact(FactKind):
    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return [Part("foreign", -2 * foreign), Part("deduced", -5 * deduced)]

    def band(self, result: Result, written: Set[Band]) -> Band:
        return next((band for low, band in USEFUL_TOTALS if result.total >= low), Band.FALSEHOOD)


class XinaFact(FactKind):
    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return [Part("difficulty", difficulty)]

    def band(self, result: Result, written: Set[Band]) -> Band:
        margin = result.margin or 0
        if margin >= 0:
            return Band.ANSWER
        near_misses = {-1: Band.CLUE, -2: Band.LEAD, -CRITICAL_MARGIN: Band.FALSEHOOD}
        band = near_misses.get(max(margin, -CRITICAL_MARGIN))
        return band if band and band in written else Band.NO_IDEA


_GRADED = ("clue", "lead", "falsehood")
PLOT_HOOK = "plot_hook"

KINDS: dict[str, FactKind] = {
    "useful_fact": UsefulFact(
        "Useful fact",
        fields=(*_GRADED, "foreign_for", "legendary", "deduced"),
        needed_texts=(Band.ANSWER, Band.CLUE, Band.LEAD, Band.FALSEHOOD),
    ),
    PLOT_HOOK: FactKind("Plot hook", fixed_dc=7),
    "critical_detail": FactKind("Critical detail", fixed_dc=7, fields=("dc",)),
    "sabotage": FactKind("Sabotage", fixed_dc=7, skill_key="items"),
    "cause_of_death": FactKind("Cause of death", fixed_dc=7, skill_key="nature"),
    "gem": FactKind("Gem's spell", fixed_dc=4, skill_key="supernatural-philosophy"),
    "multicoloured_gem": FactKind(
        "Multicoloured gem's spell", fixed_dc=7, skill_key="supernatural-philosophy"
    ),
    "fact": XinaFact("Fact", game_key="xina", fields=(*_GRADED, "modifier")),
}


def kinds_in(game: Game) -> dict[str, FactKind]:
    """The first is the one that a fact has unless the GM says otherwise."""
    return {key: kind for key, kind in KINDS.items() if kind.game_key == game.key}
