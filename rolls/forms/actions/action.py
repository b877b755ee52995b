from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from django import forms

from characters.models import Character
from characters.models.sheets import CharacterQuerySet
from characters.services.sheets import Ability, Sheet
from rolls.forms.pickers import PickCharacter
from rolls.models import Roll
from rolls.services.actions.context import ActionContext
from rulebook.refusal import Refusal

ONLY_SHOWN = "An NPC is listed once the GM has shown them to the players."

Fields = dict[str, forms.Field]
Applies = Callable[[Sheet, Ability], bool]


def no_fields(context: ActionContext) -> Fields:
    return {}


@dataclass(frozen=True)
class Action:
    label: str
    short: str  # for a button on the skill's row
    explanation: str
    applies: Applies
    perform: Callable[..., Roll]  # takes an ActionContext, and the value of each of `fields`
    fields: Callable[[ActionContext], Fields] = no_fields
    without: tuple[str, ...] = ()  # the usual circumstances that its own rule settles

    def row_of(self, sheet: Sheet, ability_key: str) -> Ability | None:
        """The row of the sheet that the key names or, failing that, the first with this action."""
        with suppress(Refusal):
            if (named := sheet.ability(ability_key)).level and self.applies(sheet, named):
                return named
        return next((row for row in sheet.rollable if self.applies(sheet, row)), None)


def on_skill(*keys: str) -> Applies:
    return lambda sheet, ability: ability.skill is not None and ability.skill.key in keys


def patient_field(context: ActionContext) -> PickCharacter:
    """Anyone whom the players know of, since the roll names its patient."""
    visible = Character.objects.known_to(context.author).active().filter(hidden=False)
    return PickCharacter(visible, help_text=ONLY_SHOWN)


def other_characters(context: ActionContext) -> CharacterQuerySet:
    return Character.objects.known_to(context.author).active().exclude(id=context.character.id)
