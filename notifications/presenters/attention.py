"""What waits for one member, on every page of their campaign.

Every page pays for one query, which counts. The cards are read only if something waits.
"""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Func, IntegerField, QuerySet, Subquery
from django.http import HttpRequest

from campaign.models import Event, Member, Notice, Unread
from campaign.models.statements import prepared
from campaign.services.unread import unread_ids
from characters.models import Request
from characters.presenters.requests import RequestCard, queue_for
from notifications.models import DiscordChannel
from rolls.models import Attempt, Callee, Observer, Offer, Research, Roll
from rolls.presenters import calls, log
from rolls.presenters.actions import Sleight, unsettled_sleights
from rolls.presenters.knowledge import journal, waiting

MOST_REQUESTS = 3  # the next comes up as one is answered
GM_KINDS = ("results", "research", "deceptions", "sleights", "requests", "discord")
PLAYER_KINDS = ("calls", "offers", "notices", *Unread.KINDS)
# Unread news is counted under its tab's own name.
KINDS_BY_TAB = {
    "table": ["calls", "offers", "notices", "results", "research", "deceptions", "sleights"],
    "characters": ["requests"],
    "settings": ["discord"],
}
PAGES_THAT_SHOW_NEWS = {
    **{f"rolls:{page}": "journal" for page in ("journal", "entry", "offer")},
    **{f"characters:{page}": "sheet" for page in ("list", "sheet", "plan", "ledger")},
}


def context(request: HttpRequest) -> dict[str, Any]:
    viewer = getattr(request, "viewer", None)
    return {"attention": Attention(request, viewer)} if viewer else {}


def counts_for(seat: Member) -> Counter[str]:
    """How many things of each kind wait for a member."""
    if seat.campaign.archived:
        return Counter()
    row = _counts.first(seat) or ()
    return Counter(dict(zip(GM_KINDS if seat.is_gm else PLAYER_KINDS, row, strict=False)))


def total_of(counts: Counter[str]) -> int:
    """Leaves out an unread chronicle, since nobody is waiting for the player to read it."""
    return counts.total() - counts["previously"]


class Attention:
    """For templates. Nothing is read until one asks."""

    def __init__(self, request: HttpRequest, viewer: Member) -> None:
        assert request.resolver_match, "only a view finds a viewer"
        self._request, self._viewer, self._route = request, viewer, request.resolver_match

    @cached_property
    def counts(self) -> Counter[str]:
        return counts_for(self._viewer)

    @property
    def total(self) -> int:
        return total_of(self.counts)

    def under(self, tab: str) -> int:
        return sum(self.counts[kind] for kind in KINDS_BY_TAB.get(tab, [tab]))

    @property
    def section_to_mark_read(self) -> str:
        """The tab whose news this page shows, if it has any. Looking as a player reads nothing."""
        if self._viewer.is_gm or self._viewer.is_preview:
            return ""
        section = PAGES_THAT_SHOW_NEWS.get(self._route.view_name, "")
        return section if self.counts[section] else ""

    # For a player

    @property
    def own_unread(self) -> int:
        """For the page's socket, which under “View as” is the GM's."""
        return 0 if self._viewer.is_preview else sum(self.counts[tab] for tab in Unread.KINDS)

    @property
    def unread_entries(self) -> QuerySet[Unread, UUID]:
        return unread_ids(self._viewer, Event.Kind.TOLD).order_by("id")

    @cached_property
    def calls(self) -> list[calls.CallCard]:
        asked = calls.asked_of(self._viewer) if self.counts["calls"] else []
        return [call for call in asked if not self._is_on_the_page(call.id)]

    @cached_property
    def asks(self) -> list[journal.Ask]:
        asked = journal.asks(self._viewer) if self.counts["offers"] else []
        return [ask for ask in asked if not self._is_on_the_page(ask.id)]

    @cached_property
    def notices(self) -> list[Notice]:
        """One at a time."""
        return list(self._viewer.notices.all()[:1]) if self.counts["notices"] else []

    @cached_property
    def result(self) -> list[log.Entry]:
        """The roll that answered a call from this page, which names it in its address."""
        with suppress(KeyError, ValueError):
            callee_id = UUID(self._request.GET["answered"])
            answered = Callee.objects.known_to(self._viewer).filter(id=callee_id)
            return log.entries(self._viewer, Roll.objects.filter(id__in=answered.values("roll")))
        return []

    @cached_property
    def latest_told(self) -> journal.Told | None:
        if not self.counts["journal"]:
            return None
        return next(map(journal.told, journal.unread(self._viewer, limit=1)), None)

    # For a GM

    @property
    def waiting_elsewhere(self) -> int:
        """The page of approvals shows its requests itself."""
        is_queue = self._route.view_name == "characters:approvals"
        return self.under("table") + (0 if is_queue else self.counts["requests"])

    @property
    def is_unfolded(self) -> bool:
        return "waiting" in self._request.GET

    @cached_property
    def waiting(self) -> waiting.Waiting | None:
        if not (self._viewer.is_gm and self.under("table")):
            return None
        cards = waiting.waiting_for_gm(self._viewer.campaign)
        held = [card for card in cards.held if not self._is_on_the_page(card.fact_id)]
        return cards._replace(held=held, offers=[])

    @cached_property
    def sleights(self) -> list[Sleight]:
        return unsettled_sleights(self._viewer) if self.counts["sleights"] else []

    @cached_property
    def requests(self) -> list[RequestCard]:
        if not self.counts["requests"] or self._route.view_name == "characters:approvals":
            return []
        return queue_for(self._viewer).cards[:MOST_REQUESTS]

    def _is_on_the_page(self, row_id: UUID) -> bool:
        """A call's, an offer's or a fact's own page has its card already."""
        return row_id in self._route.kwargs.values()


@prepared
def _counts(seat: Member) -> QuerySet[Member, tuple[int, ...]]:
    counts, kinds = (_for_gm(seat), GM_KINDS) if seat.is_gm else (_for_player(seat), PLAYER_KINDS)
    return Member.objects.filter(id=seat.id).order_by().values_list(*(counts[k] for k in kinds))


def _for_player(player: Member) -> dict[str, Subquery]:
    called = Callee.objects.known_to(player).waiting(player.campaign_id)
    offers = Offer.objects.filter(
        campaign=player.campaign_id, state=Offer.State.OPEN, character__player=player
    )
    notices = _count(Notice.objects.filter(member=player))
    unread = {
        tab: _count(Unread.objects.filter(member=player, kind__in=kinds))
        for tab, kinds in Unread.KINDS.items()
    }
    return {"calls": _count(called), "offers": _count(offers), "notices": notices, **unread}


def _for_gm(gm: Member) -> dict[str, Subquery]:
    held = Attempt.objects.filter(campaign=gm.campaign_id, awaits_wording=True)
    observers = Observer.objects.filter(campaign=gm.campaign_id, settled_in=None)
    channels = DiscordChannel.objects.filter(campaign=gm.campaign_id)
    return {
        "results": _count(held, distinct="fact"),
        "research": _count(Research.objects.filter(campaign=gm.campaign_id)),
        "deceptions": _count(waiting.unsettled(gm.campaign_id)),
        "sleights": _count(observers, distinct="roll"),
        "requests": _count(Request.objects.filter(campaign=gm.campaign_id).waiting()),
        "discord": _count(channels.filter(status=DiscordChannel.Status.GONE)),
    }


def _count(rows: QuerySet[Any], distinct: str = "pk") -> Subquery:
    """Django's Count would group the rows, which a subquery of one number must not do."""
    count = Func(distinct, template="COUNT(DISTINCT %(expressions)s)", output_field=IntegerField())
    return Subquery(rows.order_by().values(count=count))
