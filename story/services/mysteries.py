"""Writing mysteries. How they stand is worked out in `mystery_odds`."""

from collections.abc import Iterable

from django.db.models import Count

from campaign.models import Member
from campaign.text import names_in_words
from rolls.models import Deception
from rulebook.refusal import Refusal
from story.limits import WAYS_TO_A_MYSTERY
from story.models import Evidence, Handout, Mystery, Way
from story.services.permissions import preparing


def create_mystery(gm: Member, conclusion: str, ways: Iterable[Evidence] = ()) -> Mystery:
    with preparing(gm):
        mystery = Mystery.objects.create(campaign=gm.campaign, conclusion=conclusion)
        for evidence in ways:
            add_way(gm, mystery, evidence)
    return mystery


def edit_mystery(gm: Member, mystery: Mystery, conclusion: str) -> None:
    with preparing(gm, mystery):
        mystery.conclusion = conclusion
        mystery.save(update_fields=["conclusion"])


def close_mystery(gm: Member, mystery: Mystery, *, closed: bool = True) -> None:
    with preparing(gm, mystery):
        mystery.closed = closed
        mystery.save(update_fields=["closed"])


def delete_mystery(gm: Member, mystery: Mystery) -> None:
    with preparing(gm, mystery):
        mystery.delete()


def add_way(gm: Member, mystery: Mystery, evidence: Evidence) -> None:
    """Adding a way that the mystery has already changes nothing."""
    with preparing(gm, mystery, evidence):
        if isinstance(evidence, Deception):
            # A handout's forgery or code is a way as that handout.
            evidence = Handout.objects.filter(deception=evidence).first() or evidence
        if mystery.ways.filter(**Way.pointing_to(evidence)).exists():
            return
        if mystery.ways.count() >= WAYS_TO_A_MYSTERY:
            raise Refusal(f"A mystery has {WAYS_TO_A_MYSTERY} ways at most.")
        mystery.ways.create(campaign=gm.campaign, **Way.pointing_to(evidence))


def remove_way(gm: Member, mystery: Mystery, evidence: Evidence) -> None:
    with preparing(gm, mystery):
        mystery.ways.filter(**Way.pointing_to(evidence)).delete()


def warning_before_deleting(evidence: Evidence) -> str:
    """Names the open mysteries to which this is the only way."""
    ways = Way.objects.filter(mystery__in=evidence.ways.values("mystery"), mystery__closed=False)
    alone = ways.values("mystery", "mystery__conclusion").annotate(ways=Count("id")).filter(ways=1)
    conclusions = [f"“{row['mystery__conclusion']}”" for row in alone.order_by("mystery")]
    return f"It is the only way to {names_in_words(conclusions)}." if conclusions else ""
