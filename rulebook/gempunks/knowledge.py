"""What each kind of fact gives for a roll, and how each kind of deception is examined."""

from collections.abc import Set

from rulebook.knowledge import GRADED_TEXTS, Band, Contest, FactKind
from rulebook.levels import Part
from rulebook.numbers import divide_rounding_up
from rulebook.resolution import Result

FOREIGN, DEDUCED = -2, -5
# The lowest total that gives each band. Anything lower gives the falsehood.
USEFUL_TOTALS = ((8, Band.ANSWER), (6, Band.CLUE), (4, Band.LEAD), (3, Band.NO_IDEA))


class UsefulFact(FactKind):
    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return [Part("foreign", FOREIGN * foreign), Part("deduced", DEDUCED * deduced)]

    def band(self, result: Result, written: Set[Band]) -> Band:
        return next((band for low, band in USEFUL_TOTALS if result.total >= low), Band.FALSEHOOD)


FACT_KINDS = {
    "useful_fact": UsefulFact(
        "Useful fact",
        fields=(*GRADED_TEXTS, "foreign_for", "legendary", "deduced"),
        needed_texts=(Band.ANSWER, Band.CLUE, Band.LEAD, Band.FALSEHOOD),
    ),
    "plot_hook": FactKind("Plot hook", usual_dc=7, must_be_found=True),
    "critical_detail": FactKind("Critical detail", usual_dc=7, highest_dc=14, fields=("dc",)),
    "sabotage": FactKind("Sabotage", usual_dc=7, skill_key="items"),
    "cause_of_death": FactKind("Cause of death", usual_dc=7, skill_key="nature"),
    "gem": FactKind("Gem's spell", usual_dc=4, skill_key="supernatural-philosophy"),
    "multicoloured_gem": FactKind(
        "Multicoloured gem's spell", usual_dc=7, skill_key="supernatural-philosophy"
    ),
}


def _higher(check: int) -> int:
    return check + 1


def _equal_or_higher(check: int) -> int:
    return check


def _half_again(check: int) -> int:
    return divide_rounding_up(3 * check, 2)


CONTESTS = {
    "statement": Contest("bluff", "insight", _higher, ("lies",), allows_knowledge=True),
    "disguise": Contest("bluff", "insight", _higher, ("posing as someone else", "impersonation")),
    "document": Contest("scripts", "scripts", _equal_or_higher, ("forgeries",)),
    # The maker's subfields and the reader's differ, so each is chosen.
    "code": Contest("scripts", "scripts", _half_again),
}
