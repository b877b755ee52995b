"""Who may open a campaign's pages: an outsider gets 404, a member without the right 403."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaign.models import CampaignRow, Member, User
from campaign.models.statements import prepared
from campaign.services import live
from campaign.services.permissions import refuse_if_read_only, require_gm
from campaign.web.idempotency import first_reply, respond_once

View = Callable[..., Any]
Row = TypeVar("Row", bound=CampaignRow)


def member_view(view: View, *, gm_only: bool = False) -> View:
    """Calls `view(request, viewer, ...)` with the signed-in user's seat in place of its id."""

    @wraps(view)
    def guarded(request: HttpRequest, campaign_id: UUID, **kwargs: Any) -> Any:
        try:
            viewer = _viewer(request, campaign_id)
        except Http404:
            # The first half of a double click may have left the campaign, or deleted it.
            if request.method == "POST" and (reply := first_reply(request)):
                return reply
            raise
        request.viewer = viewer  # type: ignore[attr-defined]
        if gm_only:
            require_gm(viewer)
        respond = partial(view, request, viewer, **kwargs)
        if request.method != "POST":
            return respond()
        if not getattr(view, "even_if_read_only", False):
            refuse_if_read_only(viewer)
        if getattr(view, "responds_once_itself", False):
            return respond()
        return respond_once(request, viewer.campaign, respond)

    guarded.gm_only = gm_only  # type: ignore[attr-defined]
    return guarded


def gm_view(view: View) -> View:
    return member_view(view, gm_only=True)


def account_view(view: View, *, host_only: bool = False) -> View:
    """For a page outside any campaign. Calls `view(request, user, ...)`."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> Any:
        user = cast(User, request.user)
        if host_only and not user.is_host:
            raise PermissionDenied("Only the host of this server can do that.")
        respond = partial(view, request, user, **kwargs)
        if getattr(view, "responds_once_itself", False):
            return respond()
        return respond_once(request, user, respond)

    return guarded


def host_view(view: View) -> View:
    return account_view(view, host_only=True)


def even_if_read_only(view: View) -> View:
    """Lets a view take a POST in an archived campaign, or while a GM looks as a player."""
    view.even_if_read_only = True  # type: ignore[attr-defined]
    return view


def responds_once_itself(view: View) -> View:
    """For a view with slow work to do before it calls `respond_once`, which takes the lock."""
    view.responds_once_itself = True  # type: ignore[attr-defined]
    return view


def find(viewer: Member, rows: type[Row] | QuerySet[Row], row_id: UUID) -> Row:
    """A row of the viewer's campaign. One that `rows` hides looks like one that never was."""
    row = get_object_or_404(rows, campaign=viewer.campaign_id, id=row_id)
    row.campaign = viewer.campaign
    return row


def _viewer(request: HttpRequest, campaign_id: UUID) -> Member:
    """The user's seat or, under “View as”, the player's."""
    seat = _seat_of.first(cast(User, request.user), campaign_id)
    if seat is None:
        raise Http404
    request.seat = seat  # type: ignore[attr-defined]
    if player_id := getattr(request, "previewed_id", None):
        require_gm(seat)
        seat = get_object_or_404(_seats(campaign_id), id=player_id, role=Member.Role.PLAYER)
        seat.is_preview = True
    return seat


def _seats(campaign_id: UUID) -> QuerySet[Member]:
    return Member.objects.select_related("campaign").filter(campaign=campaign_id).order_by()


@prepared
def _seat_of(user: User, campaign_id: UUID) -> QuerySet[Member]:
    return live.with_versions(_seats(campaign_id).filter(user=user))
