from collections.abc import Callable

from django import forms

from campaign.forms.fields import WholeNumberField
from characters.services.sheets import Ability, Sheet
from rolls.forms.actions.action import Action, Applies, Fields, on_skill, patient_field
from rolls.forms.pickers import PickOne
from rolls.services.actions.context import ActionContext
from rolls.services.actions.xina import (
    don_armour,
    fight_blind,
    jump,
    lacked_skills,
    shoot_mounted,
    throw_weapon,
    use_lore_socially,
    use_related,
)
from rolls.services.actions.xina_healing import heal
from rulebook.xina import actions as rules
from rulebook.xina import healing

IsWeapon = Callable[[Ability], bool]


def _healing_fields(context: ActionContext) -> Fields:
    bleeding = [
        ("", "None"),
        (healing.ORDINARY_BLEEDING, "From an ordinary wound"),
        (healing.GRAVE_BLEEDING, "From a lost limb or an organ (Physician only)"),
    ]
    return {
        "patient": patient_field(context),
        "damage": WholeNumberField(label="Damage taken this battle", min_value=0, max_value=9999),
        "bleeding": forms.ChoiceField(choices=bleeding, required=False),
    }


def _is_bought(sheet: Sheet, ability: Ability) -> bool:
    return ability.key in sheet.lines


def _related_fields(context: ActionContext) -> Fields:
    lacked = {key: skill.name for key, skill in lacked_skills(context.sheet).items()}
    return {
        "wanted": PickOne(lacked, label="In place of"),
        "penalty": WholeNumberField(
            label="The GM's penalty",
            min_value=-99,
            max_value=99,
            initial=rules.USUAL_RELATED_PENALTY,
        ),
    }


def _is_combat(ability: Ability) -> bool:
    return ability.skill is not None and ability.skill.combat


def _is_bow(ability: Ability) -> bool:
    return ability.skill is not None and ability.skill.key in ("bow", "crossbow")


def _is_throwable(ability: Ability) -> bool:
    unarmed = ability.skill is not None and ability.skill.key in ("boxing", "brawling")
    return _is_combat(ability) and not unarmed and not _is_bow(ability)


def _weapons(sheet: Sheet, is_weapon: IsWeapon) -> list[Ability]:
    return [ability for ability in sheet.rollable if is_weapon(ability)]


def _with_a_weapon(key: str, is_weapon: IsWeapon) -> Applies:
    """On a weapon's row, and on the skill's own row if there is a weapon to use."""
    on_own_row = on_skill(key)
    return lambda sheet, ability: (
        is_weapon(ability) or (on_own_row(sheet, ability) and bool(_weapons(sheet, is_weapon)))
    )


def _weapon_field(context: ActionContext, is_weapon: IsWeapon) -> Fields:
    weapons = {weapon.key: weapon.name for weapon in _weapons(context.sheet, is_weapon)}
    in_hand = context.ability.key if context.ability.key in weapons else next(iter(weapons))
    return {"weapon": PickOne(weapons, initial=in_hand)}


ACTIONS = {
    "heal": Action(
        "Treat a patient",
        "Treat",
        "First Aid and Physician each heal a patient once a battle, on their first success. "
        "The later adds only what it would heal beyond the earlier. Everyone sees the roll.",
        on_skill(healing.FIRST_AID, healing.PHYSICIAN),
        heal,
        _healing_fields,
        without=("visibility",),
    ),
    "blind": Action(
        "Fight blind",
        "Fight blind",
        "Rolls the lower of Blindfighting and the weapon skill, or the weapon skill at −8 if "
        "that is better.",
        _with_a_weapon("blindfighting", _is_combat),
        fight_blind,
        lambda context: _weapon_field(context, _is_combat),
    ),
    "mounted": Action(
        "Shoot from a mount",
        "Mounted",
        "Rolls Mounted Archery, never above the weapon being fired. By default that weapon is "
        "at −3, or −6 on a moving mount.",
        _with_a_weapon("mounted-archery", _is_bow),
        shoot_mounted,
        lambda context: {
            **_weapon_field(context, _is_bow),
            "moving": forms.BooleanField(label="The mount is moving", required=False),
        },
    ),
    "throw": Action(
        "Throw a weapon",
        "Throw",
        "Rolls Throwing, or the weapon skill at −6 if that is better, and never above the weapon "
        "skill. For a rock, or a weapon that you have no skill in, roll Throwing itself.",
        _with_a_weapon("throwing", _is_throwable),
        throw_weapon,
        lambda context: _weapon_field(context, _is_throwable),
    ),
    "don-armour": Action(
        "Don armour",
        "Don",
        "Each point of margin saves a fifth of the time, down to one round a piece.",
        on_skill("fast-arm"),
        don_armour,
        lambda context: {
            "rounds": WholeNumberField(
                label="Rounds it usually takes", min_value=1, max_value=9999
            ),
            "pieces": WholeNumberField(label="Pieces", min_value=1, max_value=99, initial=1),
        },
    ),
    "jump": Action("Jump", "Jump", "Acrobatics stands in for DX.", on_skill("acrobatics"), jump),
    "savoir-faire": Action(
        "Use as Savoir Faire",
        "Socially",
        "In company concerned with its topic, Lore stands in for Savoir Faire at −1.",
        on_skill("lore"),
        use_lore_socially,
    ),
    "related": Action(
        "Use as a related skill",
        "Related",
        "When things are desperate, the GM may let this stand in for a skill that you lack, "
        "if that one is no more complex.",
        _is_bought,
        use_related,
        _related_fields,
    ),
}
