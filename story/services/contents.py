"""The kinds of thing that a scene can hold, and how the GM finds them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from campaign.models import SearchableQuerySet
from characters.models import Character
from rolls.models import Deception, Fact
from story.models import Handout, PreparedCheck


class Kind(NamedTuple):
    label: str
    # All of them, ready to be listed with no further query for each.
    rows: Callable[[], SearchableQuerySet[Any]]
    search_field: str = "search_text"


KINDS = {
    "fact": Kind("Facts", lambda: Fact.objects.with_rules()),
    "person": Kind("People", lambda: Character.objects.filter(player=None), "gm_search_text"),
    # A handout's own deception is found as that handout.
    "deception": Kind(
        "Lies and truths", lambda: Deception.objects.with_rules().filter(handout=None)
    ),
    "handout": Kind("Handouts", lambda: Handout.objects.select_related("deception")),
    "check": Kind(
        "Checks",
        lambda: PreparedCheck.objects.select_related("campaign").prefetch_related(
            "options__skill", "options__subject"
        ),
    ),
}
EVIDENCE_KINDS = ("fact", "deception", "handout")
