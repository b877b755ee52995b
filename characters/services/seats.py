"""Joining two seats, whose characters may then draw on one pool."""

from campaign.models import Member
from campaign.services import members
from campaign.services.permissions import acting_as_gm
from characters.services.advancement.budgets import budgets, overspending
from characters.services.awards import award_points, awards_to_both
from characters.services.consequences import require_agreement
from rulebook.game import Feature


def give_seat(gm: Member, seat: Member, member: Member, *, agreed: str | None = "") -> None:
    """An award that went to both seats counts once, since they are one player's.

    If the joined pool would be overspent, the GM must first agree to the sum.
    """
    campaign = gm.campaign
    with acting_as_gm(gm):
        if not campaign.game.has(Feature.SHARED_POOL):
            members.give_seat(gm, seat, member)
            return
        apart = budgets(campaign, [seat.id, member.id]).values()
        doubled = awards_to_both(seat, member)
        members.give_seat(gm, seat, member)
        reason = "Awarded to both seats, and counted once"
        for award in doubled:
            award_points(gm, -award.points, [seat], reason=reason, session=award.session)
        joined = budgets(campaign, [seat.id])[seat.id]
        spender = seat.characters.active().first()
        if spender and all(map(joined.is_worse_than, apart)):
            require_agreement({spender: [overspending(spender, joined)]}, agreed)
