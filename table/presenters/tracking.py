"""What a Table keeps track of: counters, clocks and whose turn it is."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.text import fold
from characters.models import Character
from characters.presenters.counters import ShownCounter, by_owner, readings_at_the_table
from characters.services.counters import HEALTH_NAMES
from table.models import Turn
from table.services.turns import Order


class Place(NamedTuple):
    """Someone in the turn order, with any counters that stand nowhere else on the page."""

    id: UUID
    name: str
    is_current: bool
    is_own: bool
    is_hidden: bool  # from every player
    counters: Sequence[ShownCounter]

    @property
    def has_only_health(self) -> bool:
        return len(self.counters) == 1 and fold(self.counters[0].name) in HEALTH_NAMES


class CounterAcrossParty(NamedTuple):
    name: str
    cells: tuple[tuple[ShownCounter, ...], ...]  # for each head of the grid


class Tracked(NamedTuple):
    clocks: Sequence[ShownCounter]
    own: Sequence[ShownCounter]  # of the characters in focus: the grid's, or a player's one
    others: Sequence[Sequence[ShownCounter]]  # by owner
    turns: Sequence[Place]
    round: int
    began: int | None  # for GMs alone, because it counts hidden turns


def tracked_for(viewer: Member, in_focus: Collection[UUID], nearby: Iterable[UUID] = ()) -> Tracked:
    """Of those nearby or in the turn order, it gives every counter that the viewer may know of."""
    order = Order.of(_known_turns(viewer))
    in_turns = [turn.character_id for turn in order.turns]
    owned = by_owner(readings_at_the_table(viewer, [*in_focus, *in_turns, *nearby]))
    clocks = owned.pop(None, [])
    own = [reading for owner in in_focus for reading in owned.pop(owner, ())]
    places = [
        Place(
            id=turn.character_id,
            name=turn.character.name,
            is_current=turn == order.current,
            is_own=turn.character.player_id == viewer.id,
            is_hidden=viewer.is_gm and turn.character.hidden,
            counters=owned.pop(turn.character_id, ()),
        )
        for turn in order.turns
    ]
    began = order.current.began if order.current and viewer.is_gm else None
    return Tracked(clocks, own, list(owned.values()), places, order.round, began)


def across_party(
    counters: Iterable[ShownCounter], heads: Sequence[UUID]
) -> tuple[CounterAcrossParty, ...]:
    """A row of the grid for each name."""
    named: dict[str, list[ShownCounter]] = {}
    for reading in counters:
        named.setdefault(fold(reading.name), []).append(reading)
    return tuple(
        CounterAcrossParty(
            alike[0].name,
            tuple(
                tuple(reading for reading in alike if reading.owner_id == head) for head in heads
            ),
        )
        for alike in named.values()
    )


@prepared
def _known_turns(viewer: Member) -> QuerySet[Turn]:
    turns = Turn.objects.filter(campaign=viewer.campaign_id).select_related("character")
    if not viewer.is_gm:
        turns = turns.filter(character__in=Character.objects.known_to(viewer))
    shown = (f"character__{name}" for name in ("name", "player", "hidden", "status"))
    return turns.only("round", "began", "has_left", *shown)
