"""Rolls that are not one character's check: plain dice, and two that are opposed."""

from uuid import UUID, uuid4

from campaign import limits
from campaign.models import Member
from campaign.services.permissions import require_gm
from characters.models import Character
from characters.services.sheets import Ability
from rolls.models import Roll, Visibility
from rolls.services.checks import Check, Circumstances, faces_of, throw, unsaved_roll
from rolls.services.recording import record_all
from rolls.services.witnesses import naming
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


def roll_opposed(gm: Member, first: Side, second: Side, task: str = "") -> list[Roll]:
    """Each side's roll holds its own arithmetic, and of the other side only who won."""
    require_gm(gm)
    if first[0] == second[0]:
        raise Refusal("Choose two different characters.")
    checks, contest = (throw(*first), throw(*second)), uuid4()
    return record_all(gm, [_side(gm, *pair, contest, task) for pair in (checks, checks[::-1])])


def _side(gm: Member, own: Check, other: Check, contest: UUID, task: str) -> Roll:
    mine, theirs = (gm.campaign.game.score(check.result) for check in (own, other))
    return unsaved_roll(
        gm,
        own,
        kind=Roll.Kind.OPPOSED,
        contest=contest,
        about=naming(f"{task} · Against" if task else "Against", other.character),
        effect="Wins."
        if mine > theirs
        else "Loses."
        if mine < theirs
        else "A tie: the GM decides.",
        **({"visibility": Visibility.GM} if own.character.is_npc else {}),
    )
