"""Checks that are written ahead of play, and called with one tap."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from campaign.models import Member
from characters.models import Character
from rolls.models import Call, CallOption
from rolls.services.calls import make_call
from rolls.services.game_changes import carried_dc
from rulebook.game import Game
from rulebook.refusal import Refusal
from story.models import PreparedCheck, PreparedOption
from story.services.permissions import preparing

# The fields of `CheckTerms`, which a call's option copies from a prepared one.
TERMS = ("skill", "subject", "spelling", "attribute", "dc", "difficulty", "modifier", "edge")


def save_check(
    gm: Member, check: PreparedCheck, options: Sequence[PreparedOption]
) -> PreparedCheck:
    """Stores a new check or an edited one. The options replace any that it had."""
    if not options:
        raise Refusal("Choose a skill for this check.")
    with preparing(gm, None if check._state.adding else check):
        check.campaign = gm.campaign
        check.save()
        check.options.all().delete()
        for position, option in enumerate(options):
            option.campaign, option.prepared_check, option.position = gm.campaign, check, position
        PreparedOption.objects.bulk_create(options)
    return check


def delete_check(gm: Member, check: PreparedCheck) -> None:
    with preparing(gm, check):
        check.delete()


def call_prepared_check(
    gm: Member, check: PreparedCheck, characters: Iterable[Character], *, roll_now: bool = False
) -> Call:
    with preparing(gm, check):
        call = Call(task=check.task, action_cost=check.action_cost, visibility=check.visibility)
        options = [
            CallOption(**{term: getattr(option, term) for term in TERMS})
            for option in check.options.select_related("skill", "subject")
        ]
        return make_call(gm, call, characters, options, roll_now=roll_now)


def fit_checks_to_game(
    gm: Member, before: Game, renamed: Mapping[str, str], notes: list[str], **kwargs: Any
) -> None:
    """Receives `game_changed`. A prepared check loses the terms that the game no longer has."""
    game, options = gm.campaign.game, PreparedOption.objects.filter(campaign=gm.campaign)
    for option in options.select_related("prepared_check", "skill", "subject"):
        check, was = option.prepared_check, option.in_words(before)
        held = [getattr(option, term) for term in TERMS]
        option.attribute = renamed.get(option.attribute, option.attribute)
        if option.attribute not in ("", *game.rolled_attributes):
            raise Refusal(f"The check “{check}” rolls {option.attribute}. Edit or delete it first.")
        if option.dc is not None:
            option.dc = carried_dc(option.dc, before, game)
        if option.difficulty not in dict(game.difficulties):
            option.difficulty = ""
        option.edge = game.capped_edge(option.edge)
        if held != [getattr(option, term) for term in TERMS]:
            option.save()
            notes.append(f"The check “{check}”: {was} → {option.in_words(game)}")
