"""The box in which the GM finds something to add to a scene or a mystery."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q

from campaign.models import Campaign
from campaign.text import has_words, search_words
from characters.models import Page
from story.models import Adventure, Mystery, Scene
from story.presenters.rows import Listing, listing_of
from story.services.contents import KINDS
from story.services.revelations import TEXTS, digest_of, revelations_in

FOUND_OF_EACH_KIND = 6
SUGGESTED_OF_EACH_KIND = 3
MOST_TEXTS_READ = 5  # of each kind, for their tick boxes


class Addable(NamedTuple):
    label: str
    rows: list[Listing]
    more: bool


def find_to_add(campaign: Campaign, query: str, kinds: Iterable[str], held: Q) -> list[Addable]:
    """With no query, it suggests the newest. `held` selects those that are there already."""
    most = FOUND_OF_EACH_KIND if search_words(query) else SUGGESTED_OF_EACH_KIND
    groups = []
    for kind in map(KINDS.__getitem__, kinds):
        rows = kind.rows().filter(campaign=campaign).matching(query, kind.search_field)
        if matches := list(rows.exclude(held).order_by("-created_at")[: most + 1]):
            groups.append(
                Addable(kind.label, list(map(listing_of, matches[:most])), len(matches) > most)
            )
    return groups


def find_tick_boxes(mystery: Mystery, query: str) -> list[Addable]:
    """Those that do not lead to it yet. With no query, it starts at the pinned scene."""
    words, boxes = search_words(query), dict[str, Listing]()
    held = set(mystery.ways.values_list("revelation__wordings__digest", flat=True))
    for holder, text in _texts_with_boxes(mystery.campaign_id, query):
        for secret in revelations_in(text):
            if (digest := digest_of(secret)) not in held and has_words(secret, words):
                url = holder.get_absolute_url()
                boxes.setdefault(
                    digest, Listing("tick_box", UUID(digest), secret, str(holder), url)
                )
    rows = list(boxes.values())
    more = len(rows) > FOUND_OF_EACH_KIND
    return [Addable("Tick boxes", rows[:FOUND_OF_EACH_KIND], more)] if rows else []


def _texts_with_boxes(campaign_id: UUID, query: str) -> Iterator[tuple[Any, str]]:
    holders: list[Any] = [
        Scene.objects.matching(query).order_by("-pinned", "-created_at"),
        Adventure.objects.matching(query).reverse(),
        Page.objects.matching(query, "gm_search_text").order_by("-created_at"),
    ]
    for rows in holders:
        field = TEXTS[rows.model]
        has_a_box = Q(**{f"{field}__contains": "[ ]"}) | Q(**{f"{field}__icontains": "[x]"})
        for row in rows.filter(has_a_box, campaign=campaign_id)[:MOST_TEXTS_READ]:
            yield row, getattr(row, field)
