"""Links that seat people: one for the whole group, or one for a seat that is waiting."""

from datetime import timedelta

from django.utils import timezone

from campaign.models import GMS, Invite, Member, User
from campaign.services import members
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish, writing
from rulebook.refusal import Refusal

USUAL_DAYS = 7
DEAD_LINK = "This invite has expired, been used or been revoked. Ask your GM for a new link."


def create_invite(gm: Member, days: int = USUAL_DAYS, seat: Member | None = None) -> Invite:
    with acting_as_gm(gm):
        if seat:
            require_own_campaign(gm, seat)
            seat.refresh_from_db(fields=["user"])
            if seat.user_id:
                raise Refusal(f"{seat} has already joined.")
            seat.invites.all().delete()
        publish(gm, GMS)
        expires_at = timezone.now() + timedelta(days=days)
        return gm.campaign.invites.create(seat=seat, expires_at=expires_at)


def revoke_invite(gm: Member, invite: Invite) -> None:
    """Works in an archived campaign too, whose links would live again with it."""
    with acting_as_gm(gm, even_if_archived=True):
        gm.campaign.invites.filter(id=invite.id).delete()
        publish(gm, GMS)


def accept_invite(invite: Invite, user: User) -> Member:
    """Seats the user, who never ends up with two seats."""
    campaign = invite.campaign
    with writing(campaign):
        own = campaign.members.filter(user=user).first()
        current = Invite.objects.open().filter(token=invite.token).first()  # as it is by now
        if own and not (current and can_swap(own, current)):
            return own
        if current is None:
            raise Refusal(DEAD_LINK)
        seat = seat_offered(current, user) or Member(campaign=campaign, name=user.username)
        if own:
            members.move_into(seat, own)
        else:
            members.take_seat(seat, user.pk)
    return seat


def seat_offered(invite: Invite, user: User | None) -> Member | None:
    """The existing seat that the link would give this person, if any. Refuses one it keeps out."""
    campaign = invite.campaign
    if campaign.archived:
        raise Refusal("This campaign is archived, so nobody can join it.")
    departure = campaign.departures.filter(user=user).first() if user else None
    if departure is None:
        return invite.seat
    if departure.barred and not (invite.seat and invite.seat == departure.seat):
        raise Refusal("You were removed from this campaign. Only its GM can invite you back.")
    return invite.seat or departure.seat


def can_swap(member: Member, invite: Invite) -> bool:
    """Whether someone who came in by the group's link can still use the link for their own seat.

    Once they have played, joining two seats could overspend a pool, so that is left to the GM.
    """
    waiting = invite.seat is not None and invite.seat.user_id is None
    return waiting and not member.is_gm and not members.has_played(member)


def discard_expired_invites() -> None:
    Invite.objects.filter(expires_at__lt=timezone.now()).delete()
