"""Acts as the GM's feed and History show them, each with its Undo while it has one."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.text import Truncator

from campaign.models import Act, Member
from campaign.models.acts import ActQuerySet
from campaign.models.statements import prepared
from campaign.models.unions import meeting_either
from campaign.services.acts import obstacle_to_undoing
from campaign.web.pages import url_in
from rolls.models import JournalEntry
from rolls.presenters.blocks import Block, latest_blocks

EXCERPT = 200


class ActSummary(NamedTuple):
    id: UUID
    at: datetime
    words: str
    text: str
    by: str  # a GM other than the viewer
    is_altered: bool  # a retelling, in other words than were first told
    undone: str  # "Undone", with by whom if not by the viewer
    remark: str
    undo_url: str


class FeedItem(NamedTuple):
    """Rolls, with the act that they are part of if there is one, or else an act alone."""

    at: datetime
    block: Block | None
    act: ActSummary | None


def acts_of(gm: Member) -> QuerySet[Act]:
    """The newest first, ready for `summary_of`."""
    return _with_details(Act.objects.filter(campaign=gm.campaign_id).exclude(kind=Act.Kind.SCENE))


def summary_of(gm: Member, act: Act, length: int = EXCERPT) -> ActSummary:
    can_undo = not (gm.campaign.archived or obstacle_to_undoing(act))
    undone = "Undone" if act.undone_by == gm else f"Undone by {act.undone_by}"
    return ActSummary(
        id=act.id,
        at=act.created_at,
        words=act.words,
        text=act.text if len(act.text) <= length else Truncator(act.text).chars(length),
        by=act.author.name if act.author.is_gm and act.author != gm else "",
        is_altered=act.is_altered,  # type: ignore[attr-defined]
        undone=undone if act.undone_at else "",
        remark=act.remark,
        undo_url=url_in(gm, "rolls:undo", act.id) if can_undo else "",
    )


def latest_items(gm: Member, count: int) -> list[FeedItem]:
    """The newest first, each thing once. An act that was undone stands in for its rolls."""
    blocks = latest_blocks(gm, count)
    behind_blocks = {block.act_id for block in blocks if block.act_id}
    acts = {act.id: act for act in _latest(gm, behind_blocks, limit=count)}
    items, shown = [], set()
    for block in blocks:
        act = acts.get(block.act_id) if block.act_id else None
        if act is None or (act.kind == Act.Kind.SHOWING and not act.undone_at):
            items.append(FeedItem(block.at, block, None))  # a showing keeps a line of its own
        elif not act.undone_at:
            items.append(FeedItem(block.at, block, summary_of(gm, act)))
            shown.add(act.id)
    # Further back than this, there are rolls that the feed does not hold.
    since = blocks[count - 1].at if len(blocks) >= count else None
    items += (
        FeedItem(act.created_at, None, summary_of(gm, act))
        for act in acts.values()
        if act.id not in shown and (since is None or act.created_at > since)
    )
    return sorted(items, key=lambda item: item.at, reverse=True)


@prepared
def _latest(gm: Member, also: Collection[UUID], *, limit: int) -> QuerySet[Act]:
    in_feed = Act.objects.filter(campaign=gm.campaign_id).exclude(kind__in=Act.RECORD_ONLY)
    latest = Q(id__in=in_feed.values("id")[:limit])
    # Naming the campaign here too would have SQLite read all of its acts.
    return _with_details(meeting_either(Act.objects.all(), latest, Q(id__in=also)))


def _with_details(acts: ActQuerySet) -> QuerySet[Act]:
    altered = JournalEntry.objects.filter(act=OuterRef("id"), altered=True)
    annotated = acts.with_lateness().annotate(is_altered=Exists(altered))
    return annotated.select_related("author", "undone_by")
