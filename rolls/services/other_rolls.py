"""Rolls that are not one character's check: plain dice, two opposed, a whole regiment."""

from dataclasses import replace
from uuid import UUID, uuid4

from campaign import limits
from campaign.models import Member
from campaign.services.permissions import require_gm
from characters.models import Character
from characters.services.sheets import Ability
from rolls.models import Roll, Visibility
from rolls.services.checks import Check, Circumstances, faces_of, record, throw, unsaved_roll
from rolls.services.recording import record_all
from rulebook.dice import Dice
from rulebook.dice_notation import read_dice
from rulebook.refusal import Refusal

Side = tuple[Character, Ability, Circumstances]


def roll_dice(
    author: Member,
    notation: str,
    label: str = "",
    visibility: str = Visibility.OPEN,
    typed: str = "",
) -> Roll:
    """Any words after the dice in `notation` are the label, or the start of it."""
    dice, words = read_dice(notation)
    label = ": ".join(filter(None, [words, label]))
    if len(label) > limits.LINE:
        raise Refusal(f"A label can be {limits.LINE} characters at most.")
    faces = faces_of(author.campaign, dice, typed)
    sides = dice.sides(faces)
    roll = Roll(
        campaign=author.campaign,
        kind=Roll.Kind.DICE,
        visibility=visibility,
        author=author,
        player=author,
        who=author.name,
        what=str(dice)[: limits.LINE],
        about=label,
        sides=max(sides),
        faces=faces,
        mixed_sides=sides if len(set(sides)) > 1 else None,
        dropped=dice.dropped(faces) or None,
        physical=bool(typed),
        parts=[],
        total=dice.total(faces),
    )
    return record_all(author, [roll])[0]


def roll_regiment(
    author: Member, character: Character, ability: Ability, circumstances: Circumstances
) -> Roll:
    """One die for each member, recorded as one roll whose total is the best of them."""
    campaign, size, dc = author.campaign, character.regiment_size, circumstances.dc
    if size < 2:
        raise Refusal(f"{character} is not a regiment.")
    level = circumstances.level_of(ability)
    faces = faces_of(campaign, Dice(size, campaign.game.dice.sides), circumstances.typed_dice)
    results = [campaign.game.resolve(level.value, (face,), dc) for face in faces]
    best = max(results, key=lambda result: result.total)
    if dc is not None:
        summary = f"{sum(bool(result.success) for result in results)} of {size} succeed"
    elif character.is_npc:  # totals would give away its numbers
        summary = f"All {size} rolled"
    else:
        summary = f"Totals from {min(result.total for result in results)} to {best.total}"
    summarised = replace(best, margin=None, outcome=summary)
    check = Check(character, ability, circumstances, level, faces, summarised)
    return record(author, check, Roll.Kind.REGIMENT, thrown=None, chance=None)


def roll_opposed(gm: Member, first: Side, second: Side) -> list[Roll]:
    """Each side's roll holds its own arithmetic, and of the other side only who won."""
    require_gm(gm)
    if first[0] == second[0]:
        raise Refusal("Choose two different characters.")
    checks, contest = (throw(*first), throw(*second)), uuid4()
    return record_all(gm, [_side(gm, *pair, contest) for pair in (checks, checks[::-1])])


def _side(gm: Member, own: Check, other: Check, contest: UUID) -> Roll:
    lead = own.result.score - other.result.score
    return unsaved_roll(
        gm,
        own,
        kind=Roll.Kind.OPPOSED,
        contest=contest,
        about=f"Against {'an unseen opponent' if other.character.hidden else other.character}",
        effect="Wins." if lead > 0 else "Loses." if lead < 0 else "A tie: the GM decides.",
        **({"visibility": Visibility.GM} if own.character.is_npc else {}),
    )
