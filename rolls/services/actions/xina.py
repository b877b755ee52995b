"""Checks whose rank comes from more than one skill, and Fast Arm's time."""

from django.template.defaultfilters import pluralize

from characters.services.sheets import Ability, Sheet, ability_key
from rolls.models import Roll
from rolls.services.actions.context import ActionContext, rule_of
from rulebook.levels import Level
from rulebook.refusal import Refusal
from rulebook.skills import SkillRule
from rulebook.xina import actions as rules
from rulebook.xina.game import XINA
from rulebook.xina.ranks import specialized


def lacked_skills(sheet: Sheet) -> dict[str, SkillRule]:
    """By ability key, the skills in which the character has bought no rank."""
    ranks = XINA.ranks(sheet.build)
    bought = {key for key, line in sheet.lines.items() if ranks.bought(line.training)}
    skills = {ability_key(rule.id): rule for rule in sheet.catalogue.values() if not rule.retired}
    return {key: rule for key, rule in skills.items() if key not in bought}


def use_related(context: ActionContext, wanted: str, penalty: int) -> Roll:
    lacked = lacked_skills(context.sheet)[wanted]
    level = rules.related(context.level(), rule_of(context.ability), lacked, penalty)
    return context.record(context.throw(level), f"In place of {lacked.name}")


def use_lore_socially(context: ActionContext) -> Roll:
    level = context.level().plus(rules.LORE_FOR_SAVOIR_FAIRE)
    return context.record(context.throw(level), "In place of Savoir Faire")


def jump(context: ActionContext) -> Roll:
    return context.record(context.throw(), "A jump, in place of DX")


def fight_blind(context: ActionContext, weapon: str) -> Roll:
    held, skill = context.sheet.ability(weapon), _special(context, "blindfighting")
    level = rules.fighting_blind(context.level(held), skill.level and context.level(skill))
    return context.record(context.throw(level, skill), f"Fighting blind with {held.name}")


def shoot_mounted(context: ActionContext, weapon: str, moving: bool) -> Roll:
    held, skill = context.sheet.ability(weapon), _special(context, "mounted-archery")
    default = dict(rule_of(skill).defaults).get(rule_of(held).id, -3)
    level = rules.mounted(
        context.level(held), _bought(context, skill), moving=moving, default=default
    )
    mount = "moving" if moving else "standing"
    return context.record(context.throw(level, skill), f"{held.name} from a {mount} mount")


def throw_weapon(context: ActionContext, weapon: str) -> Roll:
    held, skill = context.sheet.ability(weapon), _special(context, "throwing")
    level = rules.thrown(context.level(held), skill.level and context.level(skill))
    return context.record(context.throw(level, skill), f"Throwing a weapon: {held.name}")


def don_armour(context: ActionContext, rounds: int, pieces: int) -> Roll:
    check = context.throw()
    taken = rules.rounds_to_arm(rounds, pieces, check.result.score)
    effect = f"Takes {taken} round{pluralize(taken)}: usually {rounds}, at least {pieces}."
    return context.record(check, "Donning armour", effect)


def _special(context: ActionContext, key: str) -> Ability:
    skill = context.sheet.special(key)
    if skill is None:
        raise Refusal("The skill for that is no longer in this campaign's catalogue.")
    return skill


def _bought(context: ActionContext, ability: Ability) -> Level | None:
    """Leaves out the catalogue's default, which assumes a standing mount and the best bow."""
    assert ability.training
    rank = XINA.ranks(context.sheet.build).bought(ability.training)
    return rank and specialized(rank, ability.training, on_topic=context.circumstances.on_topic)
