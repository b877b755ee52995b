from typing import Any

from django import forms

from campaign import limits
from campaign.models import Member
from characters.models import Character
from characters.services.sheets import load_sheet
from rolls.forms.circumstances import (
    edge_field,
    modifier_field,
    physical_dice_field,
    visibility_field,
)
from rolls.forms.pickers import PickCharacter, PickOne, ability_labels
from rolls.models import Visibility
from rolls.services.checks import Circumstances, modifiers_of
from rolls.services.other_rolls import Side

SIDES = ("first", "second")


class DiceForm(forms.Form):
    notation = forms.CharField(label="Dice")
    label = forms.CharField(max_length=limits.LINE, required=False)
    dice = physical_dice_field()

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["visibility"] = visibility_field(viewer)


class OpposedForm(forms.Form):
    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.campaign = campaign = viewer.campaign
        character = PickCharacter(Character.objects.known_to(viewer).active(), label="Who")
        abilities = ability_labels(campaign)
        for side in SIDES:
            self.fields[side] = character
            self.fields[f"{side}_skill"] = PickOne(abilities, label="Rolls")
            if campaign.game.has_topics:
                self.fields[f"{side}_on_topic"] = forms.BooleanField(
                    label=f"Their {campaign.game.topic_name} applies", required=False
                )
            if campaign.game.edges:
                self.fields[f"{side}_edge"] = edge_field(campaign.game)
            self.fields[f"{side}_modifier"] = modifier_field()
            if campaign.physical_dice:
                self.fields[f"{side}_dice"] = physical_dice_field()
        self.fields["second_skill"].required = False
        self.fields["second_skill"].label = "Rolls, if not the same"
        self.fields["visibility"] = visibility_field(viewer)

    def sides(self) -> list[list[forms.BoundField]]:
        return [[field for field in self if field.name.startswith(side)] for side in SIDES]

    def side(self, name: str) -> Side:
        data = self.cleaned_data
        data[name].campaign = self.campaign
        sheet = load_sheet(data[name])
        circumstances = Circumstances(
            on_topic=data.get(f"{name}_on_topic", False),
            edge=data.get(f"{name}_edge") or 0,
            modifiers=modifiers_of(sheet.game, None, data[f"{name}_modifier"]),
            visibility=data["visibility"] or Visibility.OPEN,
            typed_dice=data.get(f"{name}_dice", ""),
        )
        ability = sheet.ability(data[f"{name}_skill"] or data["first_skill"])
        return sheet.character, ability, circumstances
