"""Actions that wait for the GM."""

from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.web.pages import url_in
from rolls.models import Observer
from rulebook.game import Feature

MOST_SLEIGHTS = 5  # the rest follow as these are settled


@dataclass(frozen=True)
class Sleight:
    """A player's Legerdemain check, ready to settle."""

    id: UUID
    url: str
    who: str
    what: str
    about: str
    total: int
    observers: list[tuple[UUID, str]] = field(default_factory=list)


def unsettled_sleights(viewer: Member) -> list[Sleight]:
    """Oldest first. Only a GM has any."""
    if not (viewer.is_gm and viewer.campaign.game.has(Feature.FORGERIES)):
        return []
    sleights: dict[UUID, Sleight] = {}
    for character_id, name, roll_id, who, what, about, total in _observers(viewer):
        if roll_id not in sleights:
            url = url_in(viewer, "rolls:settle_legerdemain", roll_id)
            sleights[roll_id] = Sleight(roll_id, url, who, what, about, total)
        sleights[roll_id].observers.append((character_id, name))
    return list(sleights.values())[:MOST_SLEIGHTS]


@prepared
def _observers(viewer: Member) -> QuerySet[Observer, tuple]:
    observers = Observer.objects.filter(campaign=viewer.campaign_id, settled_in=None)
    return observers.order_by("roll__created_at", "character__name").values_list(
        *("character", "character__name"),
        *("roll", "roll__who", "roll__what", "roll__about", "roll__total"),
    )
