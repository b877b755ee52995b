from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q
from django.urls import reverse

from campaign.models.unions import meeting_either
from campaign.text import sort_key
from characters.presenters.avatars import Avatar, Colours, avatar_of
from rolls.models import JournalEntry
from story.models import Handout, Showing
from story.presenters.excerpts import opening_of

SHOWN = "Shown"


class HandoutCard(NamedTuple):
    id: UUID
    title: str
    opening: str
    tag: str
    shown_to: int
    url: str
    picture_url: str


class Holder(NamedTuple):
    id: UUID
    name: str
    avatar: Avatar
    how: str


def tag_of(handout: Handout) -> str:
    if handout.secret is None:
        return ""
    return "In code" if handout.secret.rules.repeatable else "Forged"


def picture_url(handout: Handout) -> str:
    if handout.picture_id is None:
        return ""
    return reverse("story:picture", args=[handout.campaign_id, handout.picture_id])


def cards_of(handouts: Iterable[Handout]) -> list[HandoutCard]:
    handouts = list(handouts)
    showings = Showing.objects.filter(handout__in=handouts).order_by().values_list("handout")
    readers = dict(showings.annotate(Count("entry__character", distinct=True)))
    return [
        HandoutCard(
            handout.id,
            handout.title,
            opening_of(handout.text),
            tag_of(handout),
            readers.get(handout.id, 0),
            handout.get_absolute_url(),
            picture_url(handout),
        )
        for handout in handouts
    ]


def holders_of(handout: Handout, colours: Colours) -> list[Holder]:
    """The latest showing to each character who has a copy."""
    shown = handout.showings.values("entry")
    entries = meeting_either(JournalEntry.objects.all(), Q(id__in=shown), Q(original__in=shown))
    # Later rows win, and a copy that the GM showed wins over one that was passed on.
    ordered = sorted(entries.select_related("character").reverse(), key=lambda e: not e.heard_from)
    latest = {entry.character: entry for entry in ordered}
    return [
        Holder(
            character.id,
            character.name,
            avatar_of(character, colours),
            _how(latest[character], handout),
        )
        for character in sorted(latest, key=sort_key)
    ]


def _how(entry: JournalEntry, handout: Handout) -> str:
    if entry.heard_from:
        return f"From {entry.heard_from}" + (", with the words changed" if entry.altered else "")
    copy = (entry.question, entry.text, entry.picture_id)
    is_current = copy == (handout.title, handout.text, handout.picture_id)
    return SHOWN if is_current else "Shown before you edited it"
