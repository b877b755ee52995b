"""Contests against a kept check. Their ties differ."""

from rulebook.knowledge import Contest
from rulebook.numbers import divide_rounding_up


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
