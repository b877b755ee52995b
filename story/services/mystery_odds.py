"""How a mystery stands: who holds which ways, and the exact chance that the party gets enough.

A fact leads to the conclusion by its answer, and a deception by being seen through. A forged or
coded handout is such a deception. A true statement, a plain handout or a tick box needs no roll,
and leads there once it is heard or shown.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet, Value

from campaign.models import Campaign
from campaign.models.statements import prepared
from characters.models import Character
from characters.services.sheets import Sheet
from rolls.models import Attempt, JournalEntry, Offer
from rolls.services.knowledge.odds import answer_chances
from rulebook.knowledge import Band
from story.models import Mystery, Way

Chances = dict[UUID, Fraction]  # by character
Holding = tuple[Any, UUID, bool]  # a way's key, a character, and whether the words were changed


@dataclass(frozen=True)
class WayProgress:
    way: Way
    holders: list[Character]  # those who have got there by it, at first or second hand
    hearers: list[Character]  # those who have it only in a teller's own words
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
    """Linked facts allow one roll between them, and so count as one way throughout."""

    mystery: Mystery
    party: Sequence[Character]
    ways: list[WayProgress]

    @cached_property
    def held(self) -> int:
        return len(self._held_keys)

    @property
    def missing(self) -> int:
        return max(self.mystery.needed - self.held, 0)

    @cached_property
    def held_by(self) -> dict[Character, int]:
        """How many ways each character holds, for those who hold any."""
        pairs = {(way.way.key, holder) for way in self.ways for holder in way.holders}
        counts = Counter(holder for _, holder in pairs)
        return {character: counts[character] for character in self.party if counts[character]}

    @cached_property
    def is_scattered(self) -> bool:
        """The party holds enough, but no one character has heard enough, in any words."""
        pairs = {(way.way.key, who) for way in self.ways for who in (*way.holders, *way.hearers)}
        most = max(Counter(who for _, who in pairs).values(), default=0)
        return not self.missing and most < self.mystery.needed

    @cached_property
    def ways_left(self) -> int:
        still_open = {way.way.key for way in self.ways if way.is_open or not self.party}
        return len(still_open - self._held_keys)

    @cached_property
    def chance(self) -> Fraction:
        """Of holding enough, if everyone tries every open way with their best skill."""
        linked = defaultdict(list)
        for way in self.ways:
            if way.way.key not in self._held_keys:
                linked[way.way.key].append(way)
        return _at_least(self.missing, map(_chance_of_linked, linked.values()))

    @property
    def stranded(self) -> bool:
        return bool(self.ways) and self.ways_left < self.missing

    @property
    def hangs_on_one_roll(self) -> bool:
        """There is no way to spare, so losing any one of them strands it."""
        return self.ways_left == self.missing > 0 and self.chance < 1

    @cached_property
    def _held_keys(self) -> set[UUID]:
        return {way.way.key for way in self.ways if way.holders}


class LoadedParty(NamedTuple):
    """What a page that shows the party has read already."""

    characters: Sequence[Character]
    sheets: Collection[Sheet]  # of any of them


def progress_of(
    campaign: Campaign,
    mysteries: Iterable[Mystery],
    *,
    every_way: bool = True,
    loaded: LoadedParty | None = None,
) -> list[Progress]:
    """Takes the same number of queries for any number of mysteries.

    The odds are most of the work, and without `every_way` only those that matter are worked out.
    """
    if not (mysteries := list(mysteries)):
        return []
    ways = _ways_to([mystery.id for mystery in mysteries])
    ways_to = defaultdict(list)
    for way in ways:
        ways_to[way.mystery_id].append(way)
    party, sheets = loaded or (list(Character.objects.filter(campaign=campaign).party()), ())
    secrets = {way.secret for way in ways if way.secret}
    held = {
        *_seen_through([secret.detail for secret in secrets]),
        *_heard_or_shown([way.key for way in ways if not way.secret]),
    }
    holders: dict[UUID, list[Character]] = defaultdict(list)
    hearers: dict[UUID, list[Character]] = defaultdict(list)
    places = {character.id: place for place, character in enumerate(party)}
    for key, character_id, altered in sorted(held, key=lambda row: places.get(row[1], 0)):
        if character_id in places:
            (hearers if altered else holders)[key].append(party[places[character_id]])
    if not every_way:
        secrets = {
            way.secret
            for mystery in mysteries
            if len({way.key for way in ways_to[mystery.id] if holders[way.key]}) < mystery.needed
            for way in ways_to[mystery.id]
            if way.secret and not holders[way.key]
        }
    chances = answer_chances(campaign, secrets, party, sheets) if secrets else {}

    def by_way(way: Way) -> WayProgress:
        own = chances.get(way.secret.id, {}) if way.secret else {}
        return WayProgress(way, holders[way.key], hearers[way.key], own)

    return [
        Progress(mystery, party, list(map(by_way, ways_to[mystery.id]))) for mystery in mysteries
    ]


@prepared
def _ways_to(mystery_ids: list[UUID]) -> QuerySet[Way]:
    ways = Way.objects.filter(mystery__in=mystery_ids)
    return ways.select_related("fact", "deception", "handout__deception", "revelation")


def _chance_of_linked(ways: list[WayProgress]) -> Fraction:
    """Each character spends their one attempt on the wording that suits them best."""
    if len(ways) == 1:
        return ways[0].chance
    party = {who for way in ways for who in way.chances}
    return _any_of(max(way.chances.get(who, Fraction()) for way in ways) for who in party)


def _at_least(number: int, chances: Iterable[Fraction]) -> Fraction:
    """The chance that so many of these independent things happen."""
    exactly = [Fraction(count == 0) for count in range(number)]  # for each smaller count
    for chance in chances:
        one_fewer = [Fraction(), *exactly]
        exactly = [
            now * (1 - chance) + was * chance for now, was in zip(exactly, one_fewer, strict=False)
        ]
    return 1 - sum(exactly, Fraction())


def _any_of(chances: Iterable[Fraction]) -> Fraction:
    """In whole numbers, because reducing a fraction at each of a club's rolls is slow."""
    ratios = [chance.as_integer_ratio() for chance in chances]
    all_fail = prod(throws - successes for successes, throws in ratios)
    return 1 - Fraction(all_fail, prod(throws for _, throws in ratios))


@prepared
def _seen_through(details: list[UUID]) -> QuerySet[Attempt, Holding]:
    """Who has the answer to each of these details: rolled, told or retold."""
    rolled = Attempt.objects.filter(
        Q(entry__isnull=False) | Q(awaits_wording=True), detail__in=details, band=Band.ANSWER
    )
    told = JournalEntry.objects.filter(band=Band.ANSWER).order_by()
    in_journals = (
        told.filter(**{f"{path}__in": details}).values_list(path, "character", "altered")
        for path in ("fact__detail", "deception__detail")
    )
    # There are no words to compare these with, but the teller has told the others.
    said_aloud = rolled.filter(entry__said_aloud=True).values("entry")
    retold = JournalEntry.objects.filter(original__in=said_aloud).order_by()
    return (
        rolled.order_by()
        .values_list("detail", "character", Value(False))
        .union(*in_journals, retold.values_list("fact__detail", "character", Value(True)))
        .order_by()
    )


@prepared
def _heard_or_shown(ids: list[UUID]) -> QuerySet[Offer, Holding]:
    """Who has each of these statements, handouts and tick boxes."""
    entries = JournalEntry.objects.order_by()
    in_journals = (
        entries.filter(**{f"{path}__in": ids}).values_list(path, "character", "altered")
        for path in (
            "deception",
            "showing__handout",
            "original__showing__handout",
            "disclosure__revelation",
            "original__disclosure__revelation",
        )
    )
    offered = Offer.objects.filter(deception__in=ids).order_by()
    return (
        offered.values_list("deception", "character", Value(False)).union(*in_journals).order_by()
    )
