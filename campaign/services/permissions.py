"""Services decide who may. A view's decorator is a convenience, and never the only guard."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from campaign.models import CampaignRow, Member
from campaign.models.statements import prepared
from campaign.services.writing import writing
from rulebook.refusal import Refusal


@contextmanager
def acting(member: Member, *, even_if_archived: bool = False) -> Iterator[None]:
    """`writing`, for a change that any member may make."""
    refuse_if_preview(member)
    with writing(member.campaign) as transaction:
        if member not in transaction.admitted:
            _confirm_seat(member)
            transaction.admitted.add(member)
        if not even_if_archived:
            refuse_if_read_only(member)
        yield


@contextmanager
def acting_as_gm(member: Member, *, even_if_archived: bool = False) -> Iterator[None]:
    require_gm(member)
    with acting(member, even_if_archived=even_if_archived):
        yield


def _confirm_seat(member: Member) -> None:
    """A GM may have changed the seat or archived the campaign while this waited for the lock.

    Refusing a seat that has changed keeps true every check of `member` made before the lock.
    """
    user_id, role, archived = _seat_as_stored.first(member) or (None, None, False)
    if (user_id, role) != (member.user_id, member.role):
        raise PermissionDenied("Your place in this campaign has just changed. Reload the page.")
    member.campaign.archived = archived


@prepared
def _seat_as_stored(member: Member) -> QuerySet[Member, tuple[int | None, str, bool]]:
    seats = Member.objects.filter(id=member.id).order_by()
    return seats.values_list("user", "role", "campaign__archived")


def require_gm(member: Member) -> None:
    if not member.is_gm:
        raise PermissionDenied("Only a GM of this campaign can do that.")


def require_own_campaign(member: Member, *rows: CampaignRow) -> None:
    if any(row.campaign_id != member.campaign_id for row in rows):
        raise PermissionDenied("That belongs to another campaign.")


def refuse_if_read_only(member: Member) -> None:
    refuse_if_preview(member)
    if member.campaign.archived:
        raise Refusal("This campaign is archived. A GM can bring it back under Settings.")


def refuse_if_preview(member: Member) -> None:
    if member.is_preview:
        raise Refusal(f"You are only looking as {member}. Go back to the GM's view to do that.")
