"""Finding rolls by their words, whatever the case, accents, apostrophes or order."""

from functools import lru_cache

from django.db import connection, models
from django.db.models import Q
from django.db.models.expressions import RawSQL

from campaign.models import Campaign, Member
from campaign.text import is_unspaced, search_words
from rolls.models.rolls import Roll, RollQuerySet
from rolls.models.visibility import Known, knows

LONGEST_WORD = 100  # PostgreSQL cannot index a word of over 2 kB


class RollText(models.Model):
    """A roll's words, folded for searching. They can be made again, so archives leave them out.

    SQLite's full-text index needs a whole number for a key, which is why they are not columns of
    the roll. These ids rise in the order of the rolls, so they must never reach a player.

    A migration makes the index. On SQLite it is the FTS5 table `rolls_search`, kept up by triggers
    that any later migration of this table must make again.
    """

    campaign = models.ForeignKey(
        Campaign, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    roll = models.OneToOneField(Roll, models.CASCADE, related_name="text")
    words = models.TextField()  # for whoever knows that the roll happened
    outcome_words = models.TextField()  # only for whoever knows its outcome

    def __str__(self) -> str:
        return self.words


@lru_cache(maxsize=4096)
def folded(*texts: str | None) -> str:
    """A space comes before each word, so that a search can ask for the start of one."""
    words = dict.fromkeys(_words(" ".join(filter(None, texts))))
    return "".join(f" {word}" for word in words)


def search_rolls(viewer: Member, query: str, rolls: RollQuerySet | None = None) -> RollQuerySet:
    """The rolls that the viewer knows of and that match, newest first. Take a slice of them."""
    rolls = matching(viewer, query, Roll.objects.all() if rolls is None else rolls)
    starts = [word for word in _words(query) if not is_unspaced(word)]
    if not starts:
        return rolls
    through_index = _through_gin if connection.vendor == "postgresql" else _through_fts5
    return through_index(viewer, rolls, starts)


def matching(viewer: Member, query: str, rolls: RollQuerySet) -> RollQuerySet:
    """What a match is: each word of the query starts some word that the viewer may read.

    This alone reads every roll, which suits an export. The indexes only narrow it down.
    """
    words = _words(query)
    if not words:
        return rolls.none()
    conditions = []
    for word in words:
        text = word if is_unspaced(word) else f" {word}"
        in_outcome = Q(text__outcome_words__contains=text) & knows(viewer, Known.OUTCOME)
        conditions.append(Q(text__words__contains=text) | in_outcome)
    return rolls.known_to(viewer).filter(*conditions, text__isnull=False)


def _words(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in search_words(text)]


def _through_fts5(viewer: Member, rolls: RollQuerySet, starts: list[str]) -> RollQuerySet:
    # Ordering by the index's own key lets SQLite stop at a pageful. A subquery would be plainer
    # than `extra`, but would collect every match first.
    terms = " ".join(f'"{start}"*' for start in starts)
    return rolls.extra(
        tables=["rolls_search"],
        where=["rolls_search MATCH %s", "rolls_search.rowid = rolls_rolltext.id"],
        params=[f"campaign_id:{viewer.campaign_id.hex} AND {{words outcome_words}}:({terms})"],
        order_by=["-rolls_search.rowid"],
    )


def _through_gin(viewer: Member, rolls: RollQuerySet, starts: list[str]) -> RollQuerySet:
    terms = " & ".join(f"'{start}':*" for start in starts)
    # The same expression as the index has, which splits at spaces and nowhere else.
    matching_ids = RawSQL(
        "array_to_tsvector(string_to_array(ltrim(words || outcome_words), ' ')) @@ %s::tsquery",
        [terms],
        output_field=models.BooleanField(),
    )
    # That index suits a rare word. For a common one, PostgreSQL walks the campaign's words in this
    # order instead, and stops at a pageful. In the rolls' own order it would join every roll.
    return rolls.filter(matching_ids, text__campaign=viewer.campaign_id).order_by("-text__id")
