"""The box in which the GM finds something to add to a scene or a mystery."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q

from campaign.models import Campaign
from campaign.text import search_words
from story.presenters.rows import Listing, listing_of
from story.services.contents import KINDS

FOUND_OF_EACH_KIND = 6
SUGGESTED_OF_EACH_KIND = 3


class Found(NamedTuple):
    label: str
    rows: list[Listing]
    more: bool


def find_to_add(campaign: Campaign, query: str, kinds: Iterable[str], held: Q) -> list[Found]:
    """With no query, it suggests the newest. `held` selects those that are there already."""
    most = FOUND_OF_EACH_KIND if search_words(query) else SUGGESTED_OF_EACH_KIND
    groups = []
    for kind in map(KINDS.__getitem__, kinds):
        rows = kind.rows().filter(campaign=campaign).matching(query, kind.search_field)
        if found := list(rows.exclude(held).order_by("-created_at")[: most + 1]):
            groups.append(Found(kind.label, list(map(listing_of, found[:most])), len(found) > most))
    return groups
