"""What the pages take for granted of a row, beyond its fields' types and the constraints."""

from functools import singledispatch
from typing import Any

from campaign import limits
from campaign.models import Act, Picture
from campaign.text import fold
from characters.models import Character, Request, SheetSkill, Skill, SkillLink, Subfield, Subject
from characters.services.traits import LARGEST_REGIMENT
from rolls.models import CallOption, Deception, Fact, Roll, Visibility
from rulebook.dice import FUDGE, MOST_SIDES, faces_of_die
from rulebook.dice_notation import MOST_FACES
from rulebook.game import Game
from rulebook.refusal import Refusal
from story.models import PreparedOption
from transfer.services.archives.values import Damage, NewIds, RowReader, is_text

MOST_PARTS = 50
LARGEST_NUMBER = 10_000
MOST_RANKED_POINTS = 10_000  # a Xina rank is found by counting up to it
PROPOSED = ("name", "type", "specialization", "description", "useless", "combat")


@singledispatch
def check_row(row: object, game: Game) -> None:
    """Most rows need nothing more."""


@check_row.register
def _picture(picture: Picture, game: Game) -> None:
    content = bytes(picture.content[:12])
    _expect(content[:4] + content[8:] == b"RIFFWEBP", "it is not a WebP picture")


@check_row.register
def _act(act: Act, game: Game) -> None:
    _expect(isinstance(act.data, dict), "its data are not valid")


@check_row.register
def _skill(skill: Skill, game: Game) -> None:
    if not (skill.retired and game.is_editable):  # its attribute may have left the game since
        _expect(skill.type in (game.skill_types or [""]), "its type does not suit the game")


@check_row.register
def _subject(subject: Subject, game: Game) -> None:
    subject.folded = fold(subject.name)[: limits.LINE]


@check_row.register
def _subfield(subfield: Subfield, game: Game) -> None:
    _expect(subfield.subjects <= 2, "it names more than two subjects")


@check_row.register
def _character(character: Character, game: Game) -> None:
    _expect(1 <= character.regiment_size <= LARGEST_REGIMENT, "its regiment's size is impossible")
    scores = character.attributes
    _expect(isinstance(scores, dict), "its attributes are not valid")
    _expect(
        all(type(n) is int and abs(n) <= LARGEST_NUMBER for n in scores.values()),
        "its attributes are impossible",
    )


@check_row.register
def _skill_link(link: SkillLink, game: Game) -> None:
    _expect(link.attribute in ("", *game.attributes), "its attribute is not of this game")


@check_row.register
def _sheet_skill(line: SheetSkill, game: Game) -> None:
    _check_points(line.points, game)


@check_row.register
def _request(request: Request, game: Game) -> None:
    _check_points(request.points or 0, game)
    details = request.details
    _expect(isinstance(details, dict), "its details are not valid")
    if game.is_editable and request.status != Request.Status.WAITING:
        return  # only its summary is read now, and the game may have been edited since
    if request.kind in (Request.Kind.SKILL, Request.Kind.USELESS):
        _expect("name" in details, "it proposes a skill with no name")
        check_row(Skill(**_read_details(Skill, PROPOSED, details)), game)
    elif request.kind == Request.Kind.TRAITS:
        named = game.attributes_by_key
        scores = {named[key]: value for key, value in details.items() if key in named}
        others = {name: value for name, value in details.items() if name not in named}
        size = _read_details(Character, ("regiment_size",), others)
        check_row(Character(attributes=scores, **size), game)
    else:
        _expect(not details, "its details are not valid")


@check_row.register
def _roll(roll: Roll, game: Game) -> None:
    _expect(
        roll.sides != 1 and roll.sides <= MOST_SIDES and _are_faces(roll), "its dice are impossible"
    )
    has_parts = _are_parts(roll.parts) or (roll.kind == Roll.Kind.DICE and roll.parts == [])
    _expect(has_parts, "its arithmetic is not valid")
    for numbers in filter(None, (roll.mixed_sides, roll.dropped)):
        whole = _is_list(numbers, len(roll.faces)) and all(type(n) is int for n in numbers)
        _expect(whole, "its dice are impossible")
    _expect(len(roll.mixed_sides or roll.faces) == len(roll.faces), "its dice are impossible")
    _expect(roll.chance is None or 0 <= roll.chance <= 1, "its odds are impossible")
    if game.is_editable:  # its dice may have been different then, so the roll keeps its own words
        _expect(_is_wording(roll), "its arithmetic is not valid")
    elif roll.wording is not None:
        raise Damage("its arithmetic is not valid")
    elif roll.thrown is not None:
        own_dice = (len(roll.faces), roll.sides) == (game.dice.count, game.dice.sides)
        _expect(own_dice and roll.thrown == game.dice.total(roll.faces), "its dice do not add up")
    if roll.visibility == Visibility.DICE:
        _expect(roll.known_level is not None, "it has no level")


@check_row.register
def _call_option(option: CallOption | PreparedOption, game: Game) -> None:
    if game.is_editable and isinstance(option, CallOption):  # it may be from before an edit
        _expect(option.skill_id or option.attribute, "it names no skill")
        return
    _expect(option.skill_id or option.attribute in game.attributes, "it names no skill")
    _expect(option.difficulty in ("", *dict(game.difficulties)), "its difficulty is unknown")


@check_row.register
def _fact(fact: Fact, game: Game) -> None:
    _expect(fact.kind in game.fact_kinds, "its kind is not of this game")
    try:
        fact.rules.dc(fact.dc)
    except Refusal as refusal:
        raise Damage("its DC is too high") from refusal


@check_row.register
def _deception(deception: Deception, game: Game) -> None:
    _expect(deception.kind in game.contests, "its kind is not of this game")


def _check_points(points: int, game: Game) -> None:
    most = MOST_RANKED_POINTS if game.attributes and not game.is_editable else limits.POINTS
    _expect(points <= most, "it has more points than any level costs")


def _read_details(model: type[Any], names: tuple[str, ...], details: object) -> dict[str, Any]:
    return RowReader([model._meta.get_field(name) for name in names], NewIds())(details)


def _is_wording(roll: Roll) -> bool:
    if roll.kind == Roll.Kind.DICE:
        return roll.wording is None
    expected: dict[str, dict[str, type]] = {"whole": {"terms": str, "dc": str, "arithmetic": str}}
    if roll.known_level is not None:
        expected["open"] = {"total": int, "terms": str, "arithmetic": str}
    wording = roll.wording
    if not (isinstance(wording, dict) and all(isinstance(part, dict) for part in wording.values())):
        return False
    types = {name: {key: type(part[key]) for key in part} for name, part in wording.items()}
    texts = (str(value) for part in wording.values() for value in part.values())
    return types == expected and all(is_text(text, limits.TEXT) for text in texts)


def _are_faces(roll: Roll) -> bool:
    kinds = roll.mixed_sides if isinstance(roll.mixed_sides, list) else [roll.sides]
    lowest, highest = faces_of_die(FUDGE if FUDGE in kinds else roll.sides)[0], max(roll.sides, 1)
    if roll.dice_stamp is not None:  # a defined game's dice can show anything
        lowest, highest = -MOST_SIDES, MOST_SIDES
    return _is_list(roll.faces, max(MOST_FACES, LARGEST_REGIMENT)) and all(
        type(face) is int and lowest <= face <= highest for face in roll.faces
    )


def _are_parts(parts: Any) -> bool:
    return _is_list(parts, MOST_PARTS) and all(map(_is_part, parts))


def _is_part(part: object) -> bool:
    match part:
        case [label, int(value)]:
            return is_text(label, limits.TEXT) and abs(value) <= LARGEST_NUMBER
    return False


def _is_list(value: object, longest: int) -> bool:
    return isinstance(value, list) and 1 <= len(value) <= longest


def _expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Damage(otherwise)
