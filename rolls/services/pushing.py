"""Rolling a failed check once more, in a game that allows it."""

from collections.abc import Mapping
from typing import Any

from campaign import limits
from campaign.models import Member
from campaign.services.acts import continuing
from campaign.services.permissions import acting, require_own_campaign
from characters.services.sheets import Ability
from rolls.models import Callee, Roll, Visibility, Void
from rolls.services.arithmetic import level_of, wording_to_keep
from rolls.services.checks import Check, Circumstances, faces_of, unsaved_roll
from rolls.services.recording import record_all
from rulebook.refusal import Refusal


def why_not_push(member: Member, roll: Mapping[str, Any]) -> str:
    """Takes a roll's columns. A hidden roll has no push, since the offer would tell its result."""
    if roll["visibility"] != Visibility.OPEN or roll["kind"] != Roll.Kind.CHECK:
        return "Only an open check can be pushed."
    if not (member.is_gm or roll["player_id"] == member.id):
        return "That roll is someone else's."
    if roll["void__reason"] is not None or member.campaign.archived:
        return "That roll no longer stands."
    if roll["pushed_from_id"]:
        return "A roll is pushed only once."
    if roll["dice_stamp"] != member.campaign.game.dice_stamp:
        return "The game's dice have changed since that roll."
    if not member.campaign.game.may_push(roll["outcome"], roll["faces"]):
        return "That result cannot be pushed."
    return ""


def is_latest(roll: Roll) -> bool:
    """Only its character's open rolls count, so that a refusal gives no hidden one away."""
    later = Roll.objects.filter(
        campaign=roll.campaign_id, character=roll.character_id, created_at__gt=roll.created_at
    )
    return not later.filter(visibility=Visibility.OPEN).exists()


def push(member: Member, roll: Roll, typed_dice: str = "") -> Roll:
    """The first roll stays as it was, and the push is another at the same level."""
    require_own_campaign(member, roll)
    with acting(member):
        roll.refresh_from_db()
        void = Void.objects.filter(roll=roll).values_list("reason", flat=True).first()
        if reason := why_not_push(member, vars(roll) | {"void__reason": void}):
            raise Refusal(reason)
        if not is_latest(roll) or Roll.objects.filter(pushed_from=roll).exists():
            raise Refusal(f"{roll.who} has rolled since, so it is too late to push that.")
        # Its DC or its edge may now mean something else.
        if roll.wording != wording_to_keep(member.campaign.game, roll):
            raise Refusal("The game's rules have changed since that roll.")
        # Undoing a call takes back the pushes of its answers too.
        with continuing(None if member.is_gm else roll.act):
            (pushed,) = record_all(member, [_pushed(member, roll, typed_dice)])
        Callee.objects.filter(roll=roll).update(roll=pushed)  # it is now their answer
        return pushed


def _pushed(member: Member, roll: Roll, typed_dice: str) -> Roll:
    assert roll.character
    campaign = roll.character.campaign = member.campaign
    game, level = campaign.game, level_of(roll.parts)
    kept = game.kept_in_a_push(roll.faces)
    faces = kept + faces_of(campaign, game.handful(level.value, roll.edge, len(kept)), typed_dice)
    check = Check(
        roll.character,
        Ability("", f"Pushed roll of {roll.what}"[: limits.LINE], level),
        Circumstances(dc=roll.dc, edge=roll.edge, typed_dice=typed_dice),
        level,
        faces,
        game.resolve(level.value, faces, roll.dc, roll.edge),
    )
    results = game.pushed_results(level.value, roll.dc, roll.edge, len(kept))
    return unsaved_roll(
        member,
        check,
        pushed_from=roll,
        about=roll.about,
        skill_id=roll.skill_id,
        chance=float(sum(chance for result, chance in results.items() if result.success)),
        thrown=None if kept else game.thrown(faces, roll.edge),
    )
