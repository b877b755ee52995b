"""Points that the GM gives: to a character or, where the pool is shared, to its player."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from campaign.models import Campaign, GameSession, Member
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.sessions import end_session
from characters.models import Character, LedgerLine
from characters.services.advancement.budgets import overruling_budgets
from characters.services.ledger import new_line, write_lines
from rulebook.game import Feature
from rulebook.refusal import Refusal

Recipient = Character | Member


def party_recipients(campaign: Campaign) -> QuerySet[Character] | QuerySet[Member]:
    return _recipients(campaign, Character.objects.filter(campaign=campaign).with_players())


def usual_recipients(campaign: Campaign) -> QuerySet[Character] | QuerySet[Member]:
    """A draft that has not joined the party can be chosen, but is not by default."""
    return _recipients(campaign, Character.objects.filter(campaign=campaign).party())


def _recipients(
    campaign: Campaign, characters: QuerySet[Character]
) -> QuerySet[Character] | QuerySet[Member]:
    if campaign.game.has(Feature.SHARED_POOL):
        return campaign.members.filter(id__in=characters.values("player"))
    return characters


def award_points(
    gm: Member,
    points: int,
    recipients: Iterable[Recipient] | None = None,
    *,
    reason: str = "",
    session: GameSession | None = None,
    agreed: str | None = None,
) -> None:
    """To the whole party unless told otherwise. A negative award corrects a mistaken one."""
    campaign = gm.campaign
    if not campaign.game.has(Feature.POINTS):
        raise Refusal(f"{campaign.game.name} has no points to award.")
    with acting_as_gm(gm):
        chosen = list(party_recipients(campaign) if recipients is None else recipients)
        require_own_campaign(gm, *chosen)
        owners = dict.fromkeys(_pool_owner(campaign, recipient) for recipient in chosen)
        lines = [new_line(owner, LedgerLine.Kind.AWARD, reason, points=points) for owner in owners]
        party = (
            Character.objects.filter(campaign=campaign).with_players().select_related("campaign")
        )
        with overruling_budgets(list(party) if points < 0 else [], agreed):
            write_lines(gm, lines, session)


def end_session_with_award(
    gm: Member,
    session: GameSession,
    points: int = 0,
    recipients: Iterable[Recipient] | None = None,
    *,
    reason: str = "",
    **ending: Any,
) -> None:
    """`ending` is whatever else `end_session` takes."""
    with acting_as_gm(gm):
        end_session(gm, session, **ending)
        if points:
            award_points(gm, points, recipients, reason=reason, session=session)


def awards_to_both(seat: Member, other: Member) -> list[LedgerLine]:
    """The awards to `seat` that `other` had too: the same points, reason, session and day."""

    def occasion(line: LedgerLine) -> tuple[object, ...]:
        return line.points, line.words, line.session_id, line.created_at.date()

    awards = LedgerLine.objects.awards()
    unmatched = Counter(map(occasion, awards.filter(player=other)))
    shared = []
    for line in awards.filter(player=seat).select_related("session"):
        if unmatched[occasion(line)]:
            unmatched[occasion(line)] -= 1
            shared.append(line)
    return shared


def _pool_owner(campaign: Campaign, recipient: Recipient) -> Recipient:
    if isinstance(recipient, Character) and campaign.game.has(Feature.SHARED_POOL):
        return recipient.player or recipient
    return recipient
