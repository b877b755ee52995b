"""What players have yet to read. The marks are made as events are stored: see `Unread`."""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Event, Member, Unread
from campaign.services import live
from campaign.services.permissions import refuse_if_preview
from campaign.services.writing import writing


def unread_ids(viewer: Member, kind: Event.Kind) -> QuerySet[Unread, UUID]:
    return viewer.unread.filter(kind=kind).values_list("subject_id", flat=True)


def mark_read(member: Member, kinds: Iterable[str], subject_ids: Collection[UUID] = ()) -> None:
    """Without any subjects, marks everything of those kinds."""
    refuse_if_preview(member)
    marks = member.unread.filter(kind__in=kinds)
    with writing(member.campaign):
        deleted, _ = (marks.filter(subject_id__in=subject_ids) if subject_ids else marks).delete()
        if deleted:
            live.signal_member(member)


def mark_seen(member: Member, entry_ids: Collection[UUID]) -> None:
    """Their cards stay, so no page changes. An undo counts these entries as read."""
    refuse_if_preview(member)
    with writing(member.campaign):
        member.unread.filter(kind=Event.Kind.TOLD, subject_id__in=entry_ids).update(seen=True)


def pass_on_unread(old: Member, new: Member, subjects: QuerySet[Any]) -> None:
    """For news that is now another player's to read."""
    old.unread.filter(subject_id__in=subjects.values("id")).update(member=new, seen=False)
