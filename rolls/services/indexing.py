"""What is kept beside the rolls so that they can be searched and summed quickly."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import starmap
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from campaign.models import Campaign
from campaign.services.bulk import BulkInsert
from campaign.services.writing import writing
from rolls.models import Reveal, Roll, RollText, Tally, Void
from rolls.models.rolls import RollQuerySet
from rolls.models.search import folded
from rolls.models.witnesses import UNSEEN
from rolls.services.tallies import Counted, add_to_tallies, recounting

ROLLS_PER_BATCH = 1000
SEARCHED = ("id", "campaign_id", "outcome", "effect", "who", "what", "about")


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
