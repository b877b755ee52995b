"""Writing mysteries. How they stand is worked out in `mystery_odds`."""

from collections.abc import Iterable

from django.db.models import Count, F
from django.utils import timezone

from campaign import limits
from campaign.models import Member
from campaign.text import names_in_words
from rolls.models import Deception
from rulebook.refusal import Refusal
from story.models import Evidence, Handout, Mystery, Way
from story.services.permissions import preparing


def create_mystery(
    gm: Member, conclusion: str, ways: Iterable[Evidence] = (), needed: int = 1
) -> Mystery:
    with preparing(gm):
        mystery = Mystery.objects.create(campaign=gm.campaign, conclusion=conclusion, needed=needed)
        for evidence in ways:
            add_way(gm, mystery, evidence)
    return mystery


def edit_mystery(gm: Member, mystery: Mystery, conclusion: str, needed: int) -> None:
    with preparing(gm, mystery):
        mystery.conclusion, mystery.needed = conclusion, needed
        mystery.save(update_fields=["conclusion", "needed"])


def close_mystery(
    gm: Member, mystery: Mystery, *, closed: bool = True, solved: bool = False
) -> None:
    """Holding the clues is not yet drawing the conclusion, so the GM says when it is solved."""
    with preparing(gm, mystery):
        mystery.closed = closed
        mystery.solved_at = timezone.now() if closed and solved else None
        mystery.save(update_fields=["closed", "solved_at"])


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
        if mystery.ways.count() >= limits.WAYS_TO_A_MYSTERY:
            raise Refusal(f"A mystery has {limits.WAYS_TO_A_MYSTERY} ways at most.")
        mystery.ways.create(campaign=gm.campaign, **Way.pointing_to(evidence))


def remove_way(gm: Member, mystery: Mystery, evidence: Evidence) -> None:
    with preparing(gm, mystery):
        mystery.ways.filter(**Way.pointing_to(evidence)).delete()


def warning_before_deleting(evidence: Evidence) -> str:
    """Names the open mysteries that would be left with too few ways."""
    mysteries = Mystery.objects.filter(id__in=evidence.ways.values("mystery"), closed=False)
    short = list(mysteries.alias(have=Count("ways")).filter(have=F("needed")))
    conclusions = names_in_words([f"“{mystery}”" for mystery in short])
    if any(mystery.needed > 1 for mystery in short):
        return f"Without it, too few ways lead to {conclusions}."
    return f"It is the only way to {conclusions}." if short else ""
