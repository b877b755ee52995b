from dataclasses import replace
from typing import Any

from django import forms

from rolls.forms.actions.action import Action
from rolls.forms.circumstances import CircumstancesForm
from rolls.models import Roll, Visibility
from rolls.services.actions.context import ActionContext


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
