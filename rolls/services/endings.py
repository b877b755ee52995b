"""What stops waiting when a session ends, a character retires or a player leaves."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Act, GameSession, Member
from characters.models import Character
from rolls.models import Attempt, Call, Callee, JournalEntry, Offer, Roll, Scare, Treatment
from rolls.services.corrections import undo_practice
from rolls.services.indexing import recounting


def wind_up_session(gm: Member, session: GameSession, backdated: bool, **kwargs: Any) -> None:
    """Receives `session_ended`, whose own event tells everyone."""
    Call.objects.filter(campaign=gm.campaign, closed=False).update(closed=True)
    unanswered = Offer.objects.filter(campaign=gm.campaign, state=Offer.State.OPEN)
    # A statement has been heard even if nobody weighed it, and its offer is the record of that.
    unanswered.filter(fact=None).update(state=Offer.State.DECLINED)
    unanswered.delete()
    for effect in (Treatment, Scare):  # they last for a battle or a turn
        effect.objects.filter(campaign=gm.campaign).delete()
    if not backdated:
        return
    later = Roll.objects.filter(campaign=gm.campaign, created_at__gt=session.ended_at)
    moved = later.filter(session=session)
    # Only a roll in a session is practice.
    for roll in moved.filter(practised=True).not_voided().select_related("character"):
        undo_practice(roll)
    with recounting(later):
        moved.update(session=None, practised=False)
    for model in (Act, Attempt, JournalEntry):
        model.objects.filter(session=session, created_at__gt=session.ended_at).update(session=None)


def stop_waiting_for(character: Character, **kwargs: Any) -> None:
    """Receives `character_retired`, whose own event tells everyone who knows the character."""
    _decline_for(Character.objects.filter(id=character.id), character.campaign_id)


def stop_waiting_for_player(seat: Member, **kwargs: Any) -> None:
    """Receives `seat_vacated`, whose own event tells everyone."""
    _decline_for(seat.characters.all(), seat.campaign_id)


def _decline_for(characters: QuerySet[Character], campaign_id: UUID) -> None:
    Callee.objects.waiting(campaign_id).filter(character__in=characters).update(declined=True)
    offers = Offer.objects.filter(character__in=characters, state=Offer.State.OPEN)
    offers.update(state=Offer.State.DECLINED)
