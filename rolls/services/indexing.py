"""The tallies and search words kept beside the rolls, to sum and search them quickly."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import starmap
from operator import add, attrgetter, itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection

from campaign.models import Campaign, Member
from campaign.services.bulk import BulkInsert
from campaign.services.writing import writing
from rolls.models import Reveal, Roll, RollText, Tally, Void
from rolls.models.rolls import RollQuerySet
from rolls.models.search import folded
from rolls.models.tallies import MILLION, SUMS
from rolls.models.witnesses import UNSEEN
from rulebook.resolution import Tone

ROLLS_PER_BATCH = 1000
SEARCHED = ("id", "campaign_id", "outcome", "effect", "who", "what", "about")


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


def index_new_rolls(rolls: Sequence[Roll]) -> None:
    """For rolls just stored, which are newer than every other in their campaign."""
    add_to_tallies(map(Counted.fresh, rolls))
    _storing_words(rolls)()


def indexing_in_bulk(rows: Sequence[Any]) -> AbstractContextManager[None]:
    """Wraps the bulk insert of rolls, oldest first, or of their voids or reveals.

    For other rows it does nothing. Call it before taking the write lock, and enter it inside.
    """
    if rows and isinstance(rows[0], Roll):
        return _indexed_afterwards(list(map(Counted.fresh, rows)), _storing_words(rows))
    if rows and isinstance(rows[0], Void | Reveal):
        return _amended(Roll.objects.filter(id__in=[row.roll_id for row in rows]))
    return nullcontext()


def _storing_words(rolls: Sequence[Roll]) -> Callable[[], None]:
    """Folds their words now, and returns the step that stores them."""
    insert, read = BulkInsert(RollText), attrgetter(*SEARCHED)
    texts = insert.prepare(_words_of(*read(roll)) for roll in rolls)
    return partial(insert.execute_together, texts)


@contextmanager
def _indexed_afterwards(counted: list[Counted], store_words: Callable[[], None]) -> Iterator[None]:
    yield
    add_to_tallies(counted)
    store_words()


@contextmanager
def _amended(rolls: RollQuerySet) -> Iterator[None]:
    with recounting(rolls):
        yield
    reindex_words(rolls.filter(void__isnull=False))


def reindex_words(rolls: RollQuerySet) -> None:
    """For a few rolls that have gained words: an effect, or the reason for a void."""
    for text in starmap(_words_of, rolls.values_list(*SEARCHED, "void__reason")):
        stored = RollText.objects.filter(roll=text.roll_id)
        stored.update(words=text.words, outcome_words=text.outcome_words)


def index_campaign(campaign: Campaign) -> None:
    """Builds a campaign's tallies and search words afresh, after rolls were stored in bulk.

    It works in short batches so that other tables can play on. Nobody may be playing this one.
    """
    with writing(campaign):
        Tally.objects.filter(campaign=campaign).delete()
        RollText.objects.filter(roll__campaign=campaign).delete()
    rolls, insert = Roll.objects.filter(campaign=campaign), BulkInsert(RollText)
    searched = itemgetter(*SEARCHED, "void__reason")
    for rows in rolls.in_batches(ROLLS_PER_BATCH, *SEARCHED, *Counted._fields, "void__reason"):
        not_voided = (row for row in rows if row["void__reason"] is None)
        counted = [Counted(*(row[name] for name in Counted._fields)) for row in not_voided]
        texts = insert.prepare(_words_of(*searched(row)) for row in rows)
        with writing(campaign):
            add_to_tallies(counted)
            insert.execute_together(texts)


class Words(NamedTuple):
    """The columns of a `RollText`, which as a model takes far longer to make."""

    roll_id: UUID
    campaign_id: UUID
    words: str
    outcome_words: str


def _words_of(roll_id: UUID, campaign_id: UUID, outcome: str, effect: str, *others: str) -> Words:
    # A witness reads a name there, and must not find the roll by what the others read.
    known_to_all = (text.removesuffix(UNSEEN) for text in others if text)
    return Words(roll_id, campaign_id, folded(*known_to_all), folded(outcome, effect))
