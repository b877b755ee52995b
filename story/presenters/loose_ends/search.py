"""What the finders of every kind of loose end are given, and return."""

from collections.abc import Callable
from typing import Any, Concatenate, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from campaign.models import Member
from campaign.models.statements import Arguments, Result, prepared
from story.models import Dismissal


class LooseEnd(NamedTuple):
    about: UUID  # the row by which it is dismissed
    title: str
    detail: str
    url: str = ""
    # What its next step needs, which story/loose_end_steps.html draws for its kind.
    step: Any = None


# Ends a list for which only the newest scenes or mysteries were examined.
UNEXAMINED = LooseEnd(UUID(int=0), "", "")


class Search(NamedTuple):
    """What is being looked for: the newest `most` that are open or, if `dismissed`, set aside."""

    gm: Member
    kind: str
    most: int
    dismissed: bool = False
    is_thorough: bool = False  # it also examines what is old and slow to work out

    def among(self, rows: QuerySet[Any], about: str = "id", *, anew: bool = False) -> QuerySet[Any]:
        """With `anew`, a row that came after the dismissal opens the loose end again."""
        dismissals = Dismissal.objects.filter(
            campaign=self.gm.campaign_id, kind=self.kind, about=OuterRef(about)
        )
        if anew:
            dismissals = dismissals.filter(created_at__gte=OuterRef("created_at"))
        is_dismissed = Exists(dismissals)
        own = rows.filter(campaign=self.gm.campaign_id)
        return own.filter(is_dismissed if self.dismissed else ~is_dismissed)


def prepared_search(
    build: Callable[Concatenate[Search, Arguments], QuerySet[Any, Result]],
) -> Callable[Concatenate[Search, Arguments], list[Result]]:
    """`prepared`, for a function whose first argument is a search."""

    @prepared
    def rows(gm: Member, *args: Any, terms: tuple, **kwargs: Any) -> QuerySet[Any, Result]:
        return build(Search(gm, *terms), *args, **kwargs)

    return lambda search, /, *args, **kwargs: rows(search.gm, *args, terms=search[1:], **kwargs)
