"""Keeps the tallies equal to the rolls that stand."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import blake2b
from operator import add, attrgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection

from campaign.models import Member
from rolls.models import Roll, Tally
from rolls.models.rolls import RollQuerySet
from rolls.models.tallies import MILLION, SUMS
from rulebook.resolution import Tone


class TallyKey(NamedTuple):
    """What the rolls in one tally have in common."""

    campaign_id: UUID
    session_id: UUID | None
    character_id: UUID | None
    player_id: UUID | None
    visibility: str
    reveal: bool | None
    skill_id: UUID | None = None
    thrown: int | None = None
    physical: bool = False
    dice_stamp: int | None = None


class Counted(NamedTuple):
    """What the tallies read of a roll."""

    campaign_id: UUID
    session_id: UUID | None
    character_id: UUID | None
    player_id: UUID | None
    visibility: str
    skill_id: UUID | None
    thrown: int | None
    physical: bool
    dice_stamp: int | None
    tone: str
    chance: float | None
    critical: bool
    reveal: UUID | None = None

    @classmethod
    def fresh(cls, roll: Roll) -> "Counted":
        """A roll just made, which nobody has revealed."""
        return cls(*_own_columns(roll))

    def tally_keys(self) -> Iterator[TallyKey]:
        seen = (self.player_id, self.visibility, True if self.reveal else None)
        yield TallyKey(self.campaign_id, None, self.character_id, *seen, self.skill_id)
        if self.thrown is not None:
            throw = (self.thrown, self.physical, self.dice_stamp)
            yield TallyKey(self.campaign_id, None, self.character_id, *seen, None, *throw)
        if self.session_id:
            yield TallyKey(self.campaign_id, self.session_id, None, *seen)

    def sums(self) -> tuple[int, ...]:
        if self.chance is None or not self.tone:
            return (1, 0, 0, 0, self.critical, 0, 0)
        expected, variance = self.chance * MILLION, self.chance * (1 - self.chance) * MILLION
        success, partial = self.tone != Tone.FAILURE, self.tone == Tone.PARTIAL
        return (1, 1, success, partial, self.critical, round(expected), round(variance))


_own_columns = attrgetter(*(name for name in Counted._fields if name != "reveal"))
# The ORM's upsert can replace a column but not add to it.
_COLUMNS = ("id", *TallyKey._fields, *SUMS)
_UPSERT = (
    f"INSERT INTO rolls_tally ({', '.join(_COLUMNS)}) VALUES ({', '.join(['%s'] * len(_COLUMNS))}) "
    "ON CONFLICT (id) DO UPDATE SET "
    + ", ".join(f"{name} = rolls_tally.{name} + excluded.{name}" for name in SUMS)
)


def add_to_tallies(rolls: Iterable[Counted], sign: int = 1) -> None:
    totals: dict[TallyKey, tuple[int, ...]] = {}
    for roll in rolls:
        sums = roll.sums()
        for key in roll.tally_keys():
            before = totals.get(key)
            totals[key] = tuple(map(add, before, sums)) if before else sums
    rows = [(*_stored(key), *(sign * n for n in sums)) for key, sums in totals.items()]
    with connection.cursor() as cursor:
        cursor.executemany(_UPSERT, rows)


@contextmanager
def recounting(rolls: RollQuerySet) -> Iterator[None]:
    """Takes rolls out of the tallies as they were, and puts them back as they have become.

    `rolls` must select the same rolls after the change as before it.
    """
    not_voided = rolls.not_voided().order_by().values_list(*Counted._fields)
    add_to_tallies(map(Counted._make, not_voided.all()), sign=-1)
    yield
    add_to_tallies(map(Counted._make, not_voided.all()))


def rekey_tallies(seat: Member, **kwargs: Any) -> None:
    """Receives `seats_joined`. A tally's id is a digest that names its player, who has changed."""
    tallies = Tally.objects.filter(campaign=seat.campaign_id, player=seat)
    width = len(TallyKey._fields)
    rows = [
        (*_stored(TallyKey(*row[:width])), *row[width:])
        for row in tallies.values_list(*TallyKey._fields, *SUMS)
    ]
    tallies.delete()
    with connection.cursor() as cursor:
        cursor.executemany(_UPSERT, rows)


@lru_cache(maxsize=4096)  # an import meets the same keys in every batch
def _stored(key: TallyKey) -> tuple[Any, ...]:
    values = [value.hex if isinstance(value, UUID) else value for value in key]
    # Tallies from before dice had stamps must keep their ids, so an empty stamp is left out.
    named = values[:-1] if key.dice_stamp is None else values
    return (blake2b(" ".join(map(str, named)).encode(), digest_size=16).hexdigest(), *values)
