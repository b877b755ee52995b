"""The one way in which the GM's lists show a fact, deception, NPC, handout or prepared check."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.urls import reverse

from characters.models import Character
from characters.presenters.avatars import Avatar, avatar_of
from rolls.models import Deception, Fact
from rolls.models.calls import terms_in_words
from rolls.presenters.knowledge import holdings
from story.models import Handout, Mystery, PreparedCheck, Revelation, Scene, SceneContent
from story.presenters import handouts


class Listing(NamedTuple):
    """What story/row.html draws."""

    kind: str  # a key of `KINDS` in story/services/contents.py
    id: UUID
    title: str
    detail: str
    url: str
    avatar: Avatar | None = None


def listing_of(content: SceneContent | Revelation) -> Listing:
    match content:
        case Fact():
            kind, detail = "fact", holdings.terms_of(content)
        case Deception():
            by = content.maker.name if content.maker else ""
            kind, detail = "deception", " · ".join(filter(None, (holdings.terms_of(content), by)))
        case Handout():
            kind, detail = "handout", handouts.tag_of(content)
        case PreparedCheck():
            kind, detail = "check", terms_in_words(content.campaign.game, content.options.all())
        case Revelation():
            kind, detail = "revelation", "Tick box"
        case Character():
            url = reverse("story:page", args=[content.campaign_id, content.id])
            return Listing(
                "person", content.id, content.name, content.role, url, avatar_of(content)
            )
    return Listing(kind, content.id, str(content), detail, content.get_absolute_url())


def links_to(pages: Iterable[Scene | Mystery]) -> list[tuple[str, str]]:
    """What story/links.html draws."""
    return [(str(page), page.get_absolute_url()) for page in pages]
