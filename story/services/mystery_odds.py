"""How a mystery stands: who has reached it, and the exact chance that someone still will.

A fact leads to the conclusion by its answer, and a deception by being seen through. A forged or
coded handout is such a deception. A true statement or a plain handout needs no roll, and leads
there once it is heard or shown.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.models import Campaign
from campaign.models.statements import prepared
from characters.models import Character
from rolls.models import Attempt, JournalEntry, Offer
from rolls.services.knowledge.odds import answer_chances
from rulebook.knowledge import Band
from story.models import Mystery, Way

Chances = dict[UUID, Fraction]  # by character


@dataclass(frozen=True)
class WayProgress:
    way: Way
    holders: list[Character]  # those who have got there by it, at first or second hand
    chances: Chances  # of a roll that is still to be made

    @property
    def needs_no_roll(self) -> bool:
        return self.way.secret is None

    @property
    def is_open(self) -> bool:
        return self.needs_no_roll or any(self.chances.values())

    @property
    def chance(self) -> Fraction:
        return Fraction(1) if self.needs_no_roll else _any_of(self.chances.values())


@dataclass(frozen=True)
class Progress:
    mystery: Mystery
    party: Sequence[Character]
    ways: list[WayProgress]

    @cached_property
    def reached_by(self) -> list[Character]:
        holders = {holder for way in self.ways for holder in way.holders}
        return [character for character in self.party if character in holders]

    @cached_property
    def ways_left(self) -> int:
        """Linked facts allow one roll between them, and so are one way."""
        still_open = (each for each in self.ways if each.is_open or not self.party)
        return len({each.way.key for each in still_open if not each.holders})

    @cached_property
    def chance(self) -> Fraction:
        """If everyone tries every way that is open to them, each with their best skill."""
        if any(each.needs_no_roll for each in self.ways):
            return Fraction(1)
        best: dict[UUID, Chances] = {}
        for each in self.ways:
            linked = best.setdefault(each.way.key, each.chances)
            if linked is not each.chances:
                best[each.way.key] = {who: max(linked[who], each.chances[who]) for who in linked}
        return _any_of(chance for chances in best.values() for chance in chances.values())

    @property
    def stranded(self) -> bool:
        return bool(self.ways) and not self.reached_by and not self.ways_left

    @property
    def hangs_on_one_roll(self) -> bool:
        return not self.reached_by and self.ways_left == 1 and self.chance < 1


def progress_of(
    campaign: Campaign, mysteries: Iterable[Mystery], *, odds_once_reached: bool = True
) -> list[Progress]:
    """Takes the same number of queries for any number of mysteries.

    The odds are most of the work, and a list shows none for a mystery that has been reached.
    """
    if not (mysteries := list(mysteries)):
        return []
    ways = _ways_to([each.id for each in mysteries])
    ways_to = defaultdict(list)
    for way in ways:
        ways_to[way.mystery_id].append(way)
    party = _party(campaign)
    secrets = {way.secret for way in ways if way.secret}
    held = {
        *_seen_through([secret.detail for secret in secrets]),
        *_heard_or_shown([way.key for way in ways if not way.secret]),
    }
    holders = {way: _holders(way.key, party, held) for way in ways}
    if not odds_once_reached:
        reached = {way.mystery_id for way in ways if holders[way]}
        secrets = {way.secret for way in ways if way.secret and way.mystery_id not in reached}
    chances = answer_chances(campaign, secrets, party) if secrets else {}

    def progress_by(way: Way) -> WayProgress:
        return WayProgress(way, holders[way], chances.get(way.secret.id, {}) if way.secret else {})

    return [Progress(each, party, list(map(progress_by, ways_to[each.id]))) for each in mysteries]


@prepared
def _ways_to(mystery_ids: list[UUID]) -> QuerySet[Way]:
    ways = Way.objects.filter(mystery__in=mystery_ids)
    return ways.select_related("fact", "deception", "handout__deception")


@prepared
def _party(campaign: Campaign) -> QuerySet[Character]:
    return Character.objects.filter(campaign=campaign).party()


def _holders(key: UUID, party: list[Character], held: set[tuple[UUID, UUID]]) -> list[Character]:
    return [each for each in party if (key, each.id) in held]


def _any_of(chances: Iterable[Fraction]) -> Fraction:
    """In whole numbers, because reducing a fraction at each of a club's rolls is slow."""
    ratios = [chance.as_integer_ratio() for chance in chances]
    all_fail = prod(throws - successes for successes, throws in ratios)
    return 1 - Fraction(all_fail, prod(throws for _, throws in ratios))


@prepared
def _seen_through(details: list[UUID]) -> QuerySet[Attempt, tuple[UUID, UUID]]:
    """Each detail with each character who has its answer: rolled, told or faithfully retold."""
    rolled = Attempt.objects.filter(
        Q(entry__isnull=False) | Q(awaits_wording=True), detail__in=details, band=Band.ANSWER
    )
    told = JournalEntry.objects.filter(band=Band.ANSWER, altered=False).order_by()
    in_journals = (
        told.filter(**{f"{path}__in": details}).values_list(path, "character")
        for path in ("fact__detail", "deception__detail")
    )
    return rolled.order_by().values_list("detail", "character").union(*in_journals).order_by()


@prepared
def _heard_or_shown(ids: list[UUID]) -> QuerySet[Offer, tuple[Any, UUID]]:
    """Each of these statements and handouts with each character who has it unaltered."""
    entries = JournalEntry.objects.filter(altered=False).order_by()
    in_journals = (
        entries.filter(**{f"{path}__in": ids}).values_list(path, "character")
        for path in ("deception", "showing__handout", "original__showing__handout")
    )
    offered = Offer.objects.filter(deception__in=ids).order_by()
    return offered.values_list("deception", "character").union(*in_journals).order_by()
