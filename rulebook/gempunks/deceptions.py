"""Contests against a kept check. Their ties differ."""

from dataclasses import replace

from rulebook.knowledge import Contest
from rulebook.numbers import divide_rounding_up


def _higher(check: int) -> int:
    return check + 1


def _equal_or_higher(check: int) -> int:
    return check


def _half_again(check: int) -> int:
    return divide_rounding_up(3 * check, 2)


CONTESTS = {
    "statement": replace(
        Contest.of_lying("bluff", "insight", _higher), subfields=("lies",), allows_knowledge=True
    ),
    "disguise": Contest(
        name="Disguise",
        maker_skill="bluff",
        examiner_skill="insight",
        dc=_higher,
        subfields=("posing as someone else", "impersonation"),
        prompt="Are they who they seem?",
        seen_through="That is a disguise.",
        nothing_found="They seem to be who they say they are.",
        if_false="A disguise",
        if_honest="No disguise",
    ),
    "document": Contest(
        name="Document",
        maker_skill="scripts",
        examiner_skill="scripts",
        dc=_equal_or_higher,
        subfields=("forgeries",),
        prompt="Is it genuine?",
        seen_through="That is a forgery.",
        nothing_found="You find nothing amiss.",
        if_false="Forged",
        if_honest="Genuine",
    ),
    "code": Contest(
        name="Code",
        maker_skill="scripts",
        examiner_skill="scripts",
        dc=_half_again,
        subfields=(),  # the maker's and the reader's differ, so each is chosen
        prompt="Can you decode it?",
        seen_through="You break the code.",
        nothing_found="You cannot read it yet.",
        if_false="In code",
        repeatable=True,
    ),
}
