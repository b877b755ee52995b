"""Finding rolls by their words, whatever the case, accents, apostrophes or order."""

from functools import lru_cache
from uuid import UUID

from django.db import connection, models
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from campaign.models import Campaign, Member
from campaign.models.statements import prepared
from campaign.text import is_unspaced, search_words
from rolls.models.rolls import Roll, RollQuerySet
from rolls.models.visibility import Known, knows
from rolls.models.witnesses import Witness

LONGEST_WORD = 100  # PostgreSQL cannot index a word of over 2 kB
# For each word of a query, the rolls that have it in a witness's `about`, and in their `effect`.
Witnessed = dict[str, tuple[list[UUID], list[UUID]]]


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
    witnessed = _witnessed(viewer, query)
    rolls = _matching(viewer, witnessed, Roll.objects.all() if rolls is None else rolls)
    # The indexes lack the words that only witnesses read.
    starts = [word for word, ids in witnessed.items() if not (is_unspaced(word) or any(ids))]
    if not starts:
        return rolls
    through_index = _through_gin if connection.vendor == "postgresql" else _through_fts5
    return through_index(viewer, rolls, starts)


def matching(viewer: Member, query: str, rolls: RollQuerySet) -> RollQuerySet:
    """What a match is: each word of the query starts some word that the viewer may read.

    This alone reads every roll, which suits an export. The indexes only narrow it down.
    """
    return _matching(viewer, _witnessed(viewer, query), rolls)


def _matching(viewer: Member, witnessed: Witnessed, rolls: RollQuerySet) -> RollQuerySet:
    if not witnessed:
        return rolls.none()
    conditions = []
    for word, (by_about, by_effect) in witnessed.items():
        in_words = Q(text__words__contains=_start_of(word)) | Q(id__in=by_about)
        in_outcome = Q(text__outcome_words__contains=_start_of(word)) | Q(id__in=by_effect)
        conditions.append(in_words | in_outcome & knows(viewer, Known.OUTCOME))
    return rolls.known_to(viewer).filter(*conditions, text__isnull=False)


def _witnessed(viewer: Member, query: str) -> Witnessed:
    rows = _witnessed_words(viewer)
    return {
        word: (
            [roll for roll, about, _ in rows if _start_of(word) in folded(about)],
            [roll for roll, _, effect in rows if _start_of(word) in folded(effect)],
        )
        for word in _words(query)
    }


@prepared
def _witnessed_words(viewer: Member) -> QuerySet[Witness, tuple[UUID, str, str]]:
    own = Witness.objects.filter(campaign=viewer.campaign_id, player=Witness.player_for(viewer))
    return own.exclude(about="", effect="").values_list("roll", "about", "effect")


def _start_of(word: str) -> str:
    return word if is_unspaced(word) else f" {word}"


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
