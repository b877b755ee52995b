"""What the GM adds to a roll afterwards. Its dice and numbers never change."""

from collections.abc import Sequence

from django.utils import timezone

from campaign.models import EVERYONE, GMS, Audience, Event, Member
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Character
from characters.services.advancement.practice import take_back_practice
from rolls.models import (
    Call,
    Callee,
    Observer,
    Recovery,
    Reveal,
    Roll,
    Scare,
    Treatment,
    Visibility,
    Void,
    Witness,
)
from rolls.models.rolls import NOT_A_CHECK
from rolls.models.visibility import audience_of, is_public
from rolls.services.counter_moves import take_back_moves
from rolls.services.indexing import recounting, reindex_words
from rolls.services.witnesses import Wording, reveal_to, reword_effect, who_saw
from rulebook.refusal import Refusal

# The GM's own reason stays with the side that they voided, which may be an NPC's hidden roll.
CONTEST_IS_VOID = "The contest is void."


def void_roll(gm: Member, roll: Roll, reason: str) -> None:
    """Takes back its healing, scares and unspent practice. Purchases, journals and locks stay."""
    with acting_as_gm(gm):
        require_own_campaign(gm, roll)
        if Void.objects.filter(roll=roll).exists():
            raise Refusal("That roll is void already.")
        for pushed in Roll.objects.filter(pushed_from=roll).not_voided():
            _void(gm, pushed, reason)
        _void(gm, roll, reason)
        if roll.contest:
            contests = Roll.objects.filter(NOT_A_CHECK, campaign=gm.campaign, kind=roll.kind)
            for other_side in contests.filter(contest=roll.contest).not_voided():
                _void(gm, other_side, CONTEST_IS_VOID)


def hide_and_void(gm: Member, rolls: Sequence[Roll], reason: str) -> None:
    """For an act that is undone. Its rolls stay in the history of the GMs alone."""
    ids = [roll.id for roll in rolls]
    stored, voids = Roll.objects.filter(id__in=ids), Void.objects.filter(roll__in=ids)
    revealed = set(Reveal.objects.filter(roll__in=ids).values_list("roll", flat=True))
    void_already = set(voids.values_list("roll", flat=True))
    not_voided = [roll for roll in rolls if roll.id not in void_already]
    with recounting(stored):
        voids.update(reason=reason)
        Void.objects.bulk_create(
            Void(campaign=gm.campaign, roll=roll, author=gm, reason=reason) for roll in not_voided
        )
        Reveal.objects.filter(roll__in=ids).delete()
        stored.update(visibility=Visibility.GM)
    reindex_words(stored)
    _take_back_effects(gm, not_voided)
    publish(gm, who_saw(rolls))
    Witness.objects.filter(roll__in=ids).update(saw=False, revealed_at=None)
    for roll in rolls:
        publish(gm, audience_of(roll.visibility, roll.player_id, revealed=roll.id in revealed))


def reveal_roll(gm: Member, roll: Roll) -> None:
    with acting_as_gm(gm):
        require_own_campaign(gm, roll)
        if is_public(roll.visibility, revealed=_is_revealed(roll)):
            raise Refusal("Everyone can see that roll already.")
        if who_saw([roll]) != GMS:
            raise Refusal(f"Those who knew of {roll.who} can see that roll already.")
        if roll.character and roll.character.acquaintances == GMS:
            raise Refusal(f"{roll.character} is hidden. Show them to the players first.")
        reveal_all(gm, [roll])


def reveal_all(gm: Member, rolls: Sequence[Roll]) -> None:
    """For rolls that no player but their own has seen. An NPC's goes to those who know the NPC."""
    with acting_as_gm(gm), recounting(Roll.objects.filter(id__in=[roll.id for roll in rolls])):
        require_own_campaign(gm, *rolls)
        now = timezone.now()
        for roll in rolls:
            audience = roll.character.acquaintances if roll.character else EVERYONE
            if audience.public:
                Reveal.objects.create(campaign=gm.campaign, roll=roll, author=gm, created_at=now)
            else:
                reveal_to(roll, audience.players, now)
            publish(gm, audience)


def give_effect(gm: Member, roll: Roll, effect: Wording) -> None:
    """For a roll whose effect had to wait for the GM."""
    with acting_as_gm(gm):
        reword_effect(roll, effect)
        stored = Roll.objects.filter(id=roll.id)
        stored.update(effect=roll.effect)
        reindex_words(stored)
        publish(gm, _audience(roll))


def undo_practice(roll: Roll) -> None:
    if roll.practised and roll.character and roll.skill_id:
        take_back_practice(roll.character, roll.skill_id, roll.subject_id, roll.created_at)


def _void(gm: Member, roll: Roll, reason: str) -> None:
    stored = Roll.objects.filter(id=roll.id)
    with recounting(stored):
        Void.objects.create(campaign=gm.campaign, roll=roll, author=gm, reason=reason)
    reindex_words(stored)
    _take_back_effects(gm, [roll])
    publish(gm, _audience(roll), Event.Kind.VOIDED, roll)
    _ask_again(gm, roll)


def _take_back_effects(gm: Member, rolls: Sequence[Roll]) -> None:
    take_back_moves(gm, Recovery.objects.filter(roll__in=rolls))
    for effect in (Treatment, Scare, Observer):
        effect.objects.filter(roll__in=rolls).delete()
    for roll in rolls:
        undo_practice(roll)
        if roll.pushed_from_id:  # the first roll is the answer to its call again
            Callee.objects.filter(roll=roll).update(roll=roll.pushed_from_id)


def _ask_again(gm: Member, roll: Roll) -> None:
    """If the roll answered a call that still waits for others, the character answers afresh."""
    callee = Callee.objects.filter(
        roll=roll,
        character__in=Character.objects.with_players(),
        call__in=Call.objects.waiting_for(gm).exclude(visibility=Visibility.GM),
    ).first()
    if callee:
        Callee.objects.filter(id=callee.id).update(roll=None)
        publish(gm, callee.call.audience([callee.character]), Event.Kind.CALLED, callee.call)


def _audience(roll: Roll) -> Audience:
    audience = audience_of(roll.visibility, roll.player_id, revealed=_is_revealed(roll))
    return audience | who_saw([roll])


def _is_revealed(roll: Roll) -> bool:
    return Reveal.objects.filter(roll=roll).exists()
