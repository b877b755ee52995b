"""Every roll that is made in play is stored here, whether alone or with eighty others."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils import timezone

from campaign.models import Act, Audience, Campaign, Event, GameSession, Member
from campaign.models.acts import id_of_act_in_progress
from campaign.models.statements import prepared
from campaign.services.acts import recording
from campaign.services.permissions import acting, require_own_campaign
from campaign.services.writing import publish
from campaign.text import sorted_names
from characters.models import Character
from characters.services.advancement.practice import record_practice
from characters.services.play import admit_to_roll
from rolls.models import Roll, Visibility, Witness
from rolls.models.visibility import audience_of
from rolls.services.indexing import index_new_rolls
from rulebook.game import Feature
from rulebook.refusal import Refusal

TICK = timedelta(microseconds=1)


def record_all(author: Member, rolls: Sequence[Roll]) -> list[Roll]:
    """Stores all of these rolls, or refuses them all. They count once towards the rate limit."""
    if not rolls:
        return []
    campaign = author.campaign
    for roll in rolls:
        _require_right_to(author, roll)
    with _as_an_act(author, rolls):
        refuse_if_too_fast(author)
        session = campaign.open_session()
        start = _next_moment(campaign, session)
        for position, roll in enumerate(rolls):
            roll.session, roll.created_at = session, start + position * TICK
            roll.act_id = id_of_act_in_progress()
            admit(roll, in_session=session is not None)
        if session and campaign.game.has(Feature.PRACTICE):
            _practise(rolls, start)
        elif session and campaign.game.has(Feature.TICKS):
            # A tick shows on the sheet, so it would tell the result of a hidden roll.
            _practise([r for r in rolls if r.success and r.visibility == Visibility.OPEN], start)
        stored = Roll.objects.bulk_create(rolls)
        index_new_rolls(stored)
        Witness.objects.bulk_create(w for roll in stored for w in roll.unsaved_witnesses)
        for roll in stored:
            saw = Audience.gms_and(*(w.player_id for w in roll.unsaved_witnesses if w.saw))
            publish(
                author, audience_of(roll.visibility, roll.player_id) | saw, Event.Kind.ROLLED, roll
            )
    return stored


def admit(roll: Roll, *, in_session: bool) -> None:
    """Refuses a character who may not roll, and lets a first draft enter play."""
    # A roll that the player never hears of must not change their sheet.
    if roll.character and roll.visibility != Visibility.GM:
        counts = in_session or roll.kind in Roll.AT_A_SECRET
        admit_to_roll(roll.character, counts=counts, is_open=roll.visibility == Visibility.OPEN)


def refuse_if_too_fast(member: Member) -> None:
    """Stops a stuck key or a script from flooding the history."""
    key = f"rolls:{member.id}"
    if cache.add(key, 1, timeout=60):
        return
    try:
        count = cache.incr(key)
    except ValueError:  # the minute ended just now
        return
    if count > settings.ROLLS_PER_MINUTE:
        raise Refusal(f"That is over {settings.ROLLS_PER_MINUTE} rolls in a minute. Wait a moment.")


def _as_an_act(author: Member, rolls: Sequence[Roll]) -> AbstractContextManager[object]:
    """A GM's roll is an act that can be undone, except the check that prepares a deception."""
    first = rolls[0]
    if not author.is_gm or first.kind == Roll.Kind.DECEPTION:
        return acting(author)
    words = f"{sorted_names({roll.who for roll in rolls})} rolled {first.what}"
    for_gms = next((w.about for w in first.unsaved_witnesses if w.player_id is None), "")
    return recording(author, Act.Kind.ROLL, words, text=for_gms or first.about)


def _require_right_to(author: Member, roll: Roll) -> None:
    require_own_campaign(author, roll, *filter(None, [roll.character]))
    if author.is_gm:
        return
    if roll.player_id != author.id or roll.visibility == Visibility.GM:
        raise PermissionDenied("Only a GM can roll for someone else, or unseen.")
    if roll.physical and roll.visibility == Visibility.BLIND:
        raise Refusal(
            "You would see physical dice, so a blind roll is made here. Leave them empty."
        )


def _next_moment(campaign: Campaign, session: GameSession | None) -> datetime:
    """Now, unless the clock is coarse or has stepped back: then just after the latest roll.

    Time alone therefore puts rolls in the order made, and no counter is needed that might reach
    a player. Pages show no fraction of a second.
    """
    earlier = [at for (at,) in _time_of_latest_roll(campaign)]
    if session:
        earlier.append(session.created_at)
    return max([timezone.now(), *(moment + TICK for moment in earlier)])


@prepared
def _time_of_latest_roll(campaign: Campaign) -> QuerySet[Roll, tuple[datetime]]:
    rolls = Roll.objects.filter(campaign=campaign).order_by("-created_at")
    return rolls.values_list("created_at")[:1]


def _practise(rolls: Sequence[Roll], at: datetime) -> None:
    characters: dict[tuple[UUID, UUID | None], list[Character]] = defaultdict(list)
    for roll in rolls:
        if roll.character and roll.player_id and roll.skill_id and roll.visibility != Visibility.GM:
            roll.practised = True
            characters[roll.skill_id, roll.subject_id].append(roll.character)
    for (skill_id, subject_id), practising in characters.items():
        record_practice(practising, skill_id, subject_id, at)
