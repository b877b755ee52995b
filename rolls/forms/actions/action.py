from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django import forms

from characters.models import Character
from characters.models.sheets import CharacterQuerySet
from characters.services.sheets import Ability, Sheet
from rolls.forms.circumstances import CircumstancesForm
from rolls.forms.pickers import PickCharacter
from rolls.models import Roll, Visibility
from rolls.services.actions.context import ActionContext
from rulebook.refusal import Refusal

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
    known = Character.objects.known_to(context.author).active()
    return PickCharacter(known, help_text=who_is_listed(context))


def who_is_listed(context: ActionContext) -> str:
    return "" if context.author.is_gm else "An NPC is listed once the GM has shown them to you."


def other_characters(context: ActionContext) -> CharacterQuerySet:
    return Character.objects.known_to(context.author).active().exclude(id=context.character.id)


class ActionForm(CircumstancesForm):
    """The action's own fields, then those circumstances of a check that its rule leaves open."""

    def __init__(self, *args: Any, action: Action, context: ActionContext, **kwargs: Any) -> None:
        super().__init__(*args, viewer=context.author, **kwargs)
        self.action, self.context, self.own_fields = action, context, action.fields(context)
        usual = {name: field for name, field in self.fields.items() if name not in action.without}
        if not context.author.campaign.physical_dice:
            usual.pop("dice", None)
        if context.character.regiment_size < 2:
            usual.pop("regiment", None)
        self.circumstance_names = list(usual)
        self.fields = {**self.own_fields, **self._topic_field(), **usual}
        if context.character.is_npc:
            self.initial["visibility"] = Visibility.GM

    def particulars(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.circumstance_names]

    def circumstance_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.circumstance_names]

    def perform(self) -> Roll:
        context = replace(self.context, circumstances=self.circumstances())
        return self.action.perform(context, **{n: self.cleaned_data[n] for n in self.own_fields})

    def _topic_field(self) -> dict[str, forms.Field]:
        in_use = (
            self.context.sheet.trained if "weapon" in self.own_fields else [self.context.ability]
        )
        if not any(ability.on_topic for ability in in_use):
            return {}
        label = f"My {self.game.topic_name} applies"
        return {"on_topic": forms.BooleanField(label=label, required=False)}
