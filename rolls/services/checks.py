"""Throwing the dice for a character's check, and turning the result into a roll."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from campaign.models import Campaign, Member
from characters.models import Character
from characters.services.sheets import Ability
from rolls.models import Roll, Visibility
from rolls.services.arithmetic import wording_to_keep
from rolls.services.recording import record_all
from rolls.services.witnesses import Wording, word_roll
from rulebook.dice import Dice, Faces, RandomSource
from rulebook.dice_expressions import Expression
from rulebook.game import Game, Result
from rulebook.levels import Level, Part
from rulebook.refusal import Refusal
from rulebook.resolution import CheckDice

random_source: RandomSource = secrets.SystemRandom()


@dataclass(frozen=True)
class Circumstances:
    """What the table adds to a character's level."""

    on_topic: bool = False
    modifiers: tuple[Part, ...] = ()
    dc: int | None = None
    visibility: str = Visibility.OPEN
    typed_dice: str = ""
    whole_regiment: bool = False  # one die for each member, of which the best is the total
    edge: int = 0  # steps for the roll or, below zero, against it

    def level_of(self, ability: Ability) -> Level:
        return ability.rolled_at(on_topic=self.on_topic).plus(*self.modifiers)


PLAINLY = Circumstances()
UNSEEN = Circumstances(visibility=Visibility.GM)


def modifiers_of(game: Game, difficulty: str | None, modifier: int | None) -> tuple[Part, ...]:
    step = dict(game.difficulties).get(difficulty or "", 0)
    return Part(difficulty or "", step), Part("modifier", modifier or 0)


@dataclass(frozen=True)
class Check:
    """Dice that have fallen, not yet recorded, so that an action can word their effect."""

    character: Character
    ability: Ability
    circumstances: Circumstances
    level: Level
    faces: Faces
    result: Result


def roll_check(
    author: Member,
    character: Character,
    ability: Ability,
    circumstances: Circumstances,
    **more: Any,
) -> Roll:
    return record(author, throw(character, ability, circumstances), **more)


def throw(character: Character, ability: Ability, circumstances: Circumstances) -> Check:
    game = character.campaign.game
    level = circumstances.level_of(ability)
    if circumstances.whole_regiment:
        faces, result = _throw_for_each_member(character, level, circumstances)
    else:
        dice = game.handful(level.value, circumstances.edge)
        faces = faces_of(character.campaign, dice, circumstances.typed_dice)
        result = game.resolve(level.value, faces, circumstances.dc, circumstances.edge)
    return Check(character, ability, circumstances, level, faces, result)


def _throw_for_each_member(
    regiment: Character, level: Level, circumstances: Circumstances
) -> tuple[Faces, Result]:
    """Returns the best member's result, with a summary of them all as its outcome."""
    campaign, size, dc = regiment.campaign, regiment.regiment_size, circumstances.dc
    if size < 2:
        raise Refusal(f"{regiment} is not a regiment.")
    faces = faces_of(campaign, Dice(size, campaign.game.dice.sides), circumstances.typed_dice)
    results = [campaign.game.resolve(level.value, (face,), dc) for face in faces]
    best = max(results, key=lambda result: result.total)
    if dc is not None:
        summary = f"{sum(bool(result.success) for result in results)} of {size} succeed"
    elif regiment.is_npc:  # totals would give away its numbers
        summary = f"All {size} rolled"
    else:
        summary = f"Totals from {min(result.total for result in results)} to {best.total}"
    return faces, replace(best, outcome=summary)


def faces_of(campaign: Campaign, dice: CheckDice | Expression, typed: str = "") -> Faces:
    if not typed:
        return dice.roll(random_source)
    if not campaign.physical_dice:
        raise Refusal("This campaign does not take physical dice. Leave them empty to roll here.")
    return dice.read(typed)


def record(author: Member, check: Check, kind: str = Roll.Kind.CHECK, **more: Any) -> Roll:
    return record_all(author, [unsaved_roll(author, check, kind=kind, **more)])[0]


def unsaved_roll(
    author: Member, check: Check, *, about: Wording = "", effect: Wording = "", **more: Any
) -> Roll:
    """`more` adds to, or replaces, the fields that the check itself gives."""
    character, ability, result = check.character, check.ability, check.result
    game = character.campaign.game
    dc, edge = check.circumstances.dc, check.circumstances.edge
    dice, chance = game.handful(check.level.value, edge), game.chance(check.level.value, dc, edge)
    snapshot = {
        "campaign": author.campaign,
        "author": author,
        "kind": Roll.Kind.CHECK,
        "visibility": check.circumstances.visibility,
        "player_id": character.player_id,
        "character": character,
        "skill_id": ability.skill and ability.skill.id,
        "subject_id": ability.subject_id,
        "who": character.name,
        "what": ability.name,
        "sides": dice.sides,
        "faces": check.faces,
        "physical": bool(check.circumstances.typed_dice),
        "dropped": dice.dropped(check.faces) or None,
        "thrown": game.thrown(check.faces, edge),
        "dice_stamp": game.dice_stamp,
        "dc": game.assumed_dc if dc is None else dc,
        "edge": edge,
        "parts": check.level.parts,
        "total": result.total,
        "target": result.target,
        "margin": result.margin,
        "chance": None if chance is None else float(chance),
        "outcome": result.outcome,
        "tone": result.tone or "",
        "critical": result.critical,
    }
    if check.circumstances.whole_regiment:
        # Statistics count single checks, so they must not take the best of many for one.
        more |= dict.fromkeys(("thrown", "chance", "margin"))
        more |= {"kind": Roll.Kind.REGIMENT, "tone": ""}
    roll = Roll(**snapshot | more)
    is_seen = character.hidden and roll.visibility == Visibility.OPEN
    seen_by = character.acquaintances.players if is_seen else ()
    roll.unsaved_witnesses = word_roll(roll, about, effect, seen_by)
    if character.hidden:
        roll.visibility = Visibility.GM
    if game.is_editable:
        roll.wording = wording_to_keep(game, roll)
    return roll
