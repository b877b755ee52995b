"""Counters and clocks as one viewer may see them."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q, QuerySet

from campaign.models import Member
from campaign.models.statements import prepared
from characters.models import Character, Counter
from characters.models.counters import in_figures

MOST_PIPS = 12
MOST_AT_THE_TABLE = 200
COLUMNS = ("id", "character", "name", "value", "maximum", "visibility")
OWNER_COLUMNS = ("character__name", "character__player")


class ShownCounter(NamedTuple):
    id: UUID
    owner_id: UUID | None  # none for a clock
    owner: str
    name: str
    shown: str  # "7 / 9"
    pips: tuple[bool, ...]  # of a clock that is short enough to draw
    is_empty: bool
    is_full: bool
    is_public: bool
    is_gm_only: bool
    may_change: bool

    @property
    def label(self) -> str:
        return f"{self.owner}: {self.name}" if self.owner else self.name


def readings_at_the_table(viewer: Member, characters: Collection[UUID]) -> list[ShownCounter]:
    """The clocks, the counters of these characters, and any that everyone sees."""
    return readings(viewer, _at_the_table(viewer, characters))


def counters_of(viewer: Member, character: Character) -> list[ShownCounter]:
    return readings(viewer, _of_character(viewer, character))


def rows_of(counters: QuerySet[Counter]) -> QuerySet[Counter, tuple]:
    """What `readings` takes."""
    return counters.values_list(*COLUMNS, *OWNER_COLUMNS)


def readings(viewer: Member, rows: Iterable[tuple]) -> list[ShownCounter]:
    return [_reading(viewer, *row) for row in rows]


def by_owner(counters: Iterable[ShownCounter]) -> dict[UUID | None, list[ShownCounter]]:
    owned: dict[UUID | None, list[ShownCounter]] = {}
    for reading in counters:
        owned.setdefault(reading.owner_id, []).append(reading)
    return owned


@prepared
def _at_the_table(viewer: Member, characters: Collection[UUID]) -> QuerySet[Counter, tuple]:
    wanted = Q(character=None) | Q(character__in=characters)
    counters = Counter.objects.known_to(viewer).exclude(character__status=Character.Status.RETIRED)
    shown = counters.filter(wanted | Q(visibility=Counter.Visibility.EVERYONE))
    wanted_first = shown.alias(is_wanted=wanted).order_by(
        F("is_wanted").desc(), "created_at", "name"
    )
    return rows_of(wanted_first)[:MOST_AT_THE_TABLE]


@prepared
def _of_character(viewer: Member, character: Character) -> QuerySet[Counter, tuple]:
    return rows_of(Counter.objects.known_to(viewer).filter(character=character))


def _reading(
    viewer: Member,
    counter_id: UUID,
    owner_id: UUID | None,
    name: str,
    value: int,
    maximum: int | None,
    visibility: str,
    owner: str | None,
    player_id: UUID | None,
) -> ShownCounter:
    steps = maximum if owner_id is None and maximum and maximum <= MOST_PIPS else 0
    return ShownCounter(
        id=counter_id,
        owner_id=owner_id,
        owner=owner or "",
        name=name,
        shown=in_figures(value, maximum),
        pips=tuple(step < value for step in range(steps)),
        is_empty=value <= 0,
        is_full=value == maximum,
        is_public=visibility == Counter.Visibility.EVERYONE,
        is_gm_only=visibility == Counter.Visibility.GM,
        may_change=(viewer.is_gm or player_id == viewer.id) and not viewer.campaign.archived,
    )
