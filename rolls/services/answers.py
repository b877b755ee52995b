"""The ways in which a character can answer a call."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from characters.services.sheets import Ability, Sheet
from rolls.models import Callee, CallOption, Visibility
from rolls.services.checks import Circumstances, modifiers_of
from rolls.services.knowledge.secret_resolution import usable
from rulebook.levels import Level
from rulebook.refusal import Refusal


@dataclass(frozen=True)
class AnswerChoice:
    """One button by which a character can answer a call."""

    key: str
    ability: Ability
    circumstances: Circumstances
    in_place_of: str = ""  # the skill that was called for, where the character lacks it
    is_fallback: bool = False  # the rules offer it, and the GM did not ask for it
    topic_is_settled: bool = False  # by the GM, so the player has no say in whether it applies

    def chance(self, sheet: Sheet) -> Fraction | None:
        level = self.circumstances.level_of(self.ability)
        return sheet.game.chance(level.value, self.circumstances.dc, self.circumstances.edge)


def answer_choices(
    callee: Callee, sheet: Sheet, options: Iterable[CallOption]
) -> list[AnswerChoice]:
    """Whoever can roll none of the skills called for is offered the attributes behind them."""
    own = [option for option in options if option.is_for(callee)]
    choices = [
        _choice(callee, sheet, option, ability, on_topic=on_topic)
        for option in own
        for ability in _abilities(sheet, option)
        for on_topic in _topic_choices(_topic_applies(callee, option), ability)
    ]
    if any(not choice.in_place_of for choice in choices):
        return choices
    return choices + [
        replace(_choice(callee, sheet, option, ability), in_place_of=str(option), is_fallback=True)
        for option in own
        if option.skill_id and not option.in_place_of_id
        for ability in sheet.attributes
        if ability.key == sheet.game.attribute_behind(sheet.catalogue[option.skill_id])
    ]


def best_choice(sheet: Sheet, choices: Iterable[AnswerChoice]) -> AnswerChoice:
    """The likeliest of what the GM asked for, and only failing that a fallback."""
    return max(
        choices,
        key=lambda choice: (
            not choice.is_fallback,
            choice.chance(sheet) or 0,
            choice.circumstances.level_of(choice.ability).value,
        ),
    )


def as_related(sheet: Sheet, ability: Ability, option: CallOption) -> Ability:
    """A skill at the level at which it stands in for another. The rules may refuse that."""

    def lowered(level: Level | None) -> Level | None:
        assert ability.skill
        wanted = sheet.catalogue[option.in_place_of_id]
        return level and sheet.game.related(level, ability.skill, wanted, option.penalty)

    return ability._replace(level=lowered(ability.level), on_topic=lowered(ability.on_topic))


def _choice(
    callee: Callee, sheet: Sheet, option: CallOption, ability: Ability, *, on_topic: bool = False
) -> AnswerChoice:
    circumstances = Circumstances(
        on_topic=on_topic,
        modifiers=modifiers_of(sheet.game, option.difficulty, option.modifier),
        dc=option.dc,
        edge=option.edge,
        visibility=Visibility.GM if sheet.character.is_npc else callee.call.visibility,
    )
    wanted = sheet.catalogue[option.in_place_of_id].name if option.in_place_of_id else ""
    key = f"{option.id}:{ability.key}:{on_topic:d}"
    is_settled = _topic_applies(callee, option) is not None
    return AnswerChoice(key, ability, circumstances, wanted, topic_is_settled=is_settled)


def _abilities(sheet: Sheet, option: CallOption) -> list[Ability]:
    if option.skill is None:
        return [ability for ability in sheet.attributes if ability.key == option.attribute]
    abilities = usable(sheet, [(option.skill, option.subject_name)])
    if not option.in_place_of_id:
        return abilities
    try:
        return [as_related(sheet, ability, option) for ability in abilities]
    except Refusal:  # one of the two skills has been edited since the GM named it
        return []


def _topic_applies(callee: Callee, option: CallOption) -> bool | None:
    """What the GM has said, if anything. Until then the player chooses."""
    return (option.on_topic or None) if callee.on_topic is None else callee.on_topic


def _topic_choices(applies: bool | None, ability: Ability) -> tuple[bool, ...]:
    if ability.on_topic is None:
        return (False,)
    return (False, True) if applies is None else (applies,)
