from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import LineField, ListField, WholeNumberField
from campaign.forms.versioned import VersionedForm
from campaign.models import Member
from characters.models import Character, Counter
from characters.models.counters import LARGEST_COUNT
from rulebook.refusal import Refusal

CLOCK, PARTY = "clock", "party"


class CounterForm(forms.Form):
    name = LineField(max_length=limits.NAME)
    maximum = WholeNumberField(min_value=1, max_value=LARGEST_COUNT, required=False)
    visibility = forms.ChoiceField(label="Who sees it", choices=Counter.Visibility)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.viewer = viewer
        if not viewer.is_gm:
            self.withhold(Counter.Visibility.GM)

    def withhold(self, visibility: str) -> None:
        field: Any = self.fields["visibility"]
        field.choices = [choice for choice in field.choices if choice[0] != visibility]


class EditCounterForm(VersionedForm, CounterForm):
    def __init__(self, *args: Any, counter: Counter, **kwargs: Any) -> None:
        initial = {name: getattr(counter, name) for name in CounterForm.base_fields}
        has_player = counter.character and counter.character.player_id
        if not has_player and counter.visibility == Counter.Visibility.OWNER:
            initial["visibility"] = Counter.Visibility.GM
        super().__init__(*args, initial=initial, **kwargs)
        if not has_player:
            self.withhold(Counter.Visibility.OWNER)


class NewCounterForm(CounterForm):
    owner = forms.CharField(label="For")
    value = WholeNumberField(
        label="Starts at", min_value=-LARGEST_COUNT, max_value=LARGEST_COUNT, required=False
    )

    def clean_owner(self) -> list[Character | None]:
        owner = self.cleaned_data["owner"]
        characters = Character.objects.controlled_by(self.viewer).active()
        if owner == CLOCK:
            return [None]
        if owner == PARTY:
            characters = characters.party()
        else:
            characters = characters.filter(id=forms.UUIDField().clean(owner))
        if not characters:
            raise forms.ValidationError("There is no such character.")
        return [*characters]


class ChangeForm(forms.Form):
    """A button gives a `step`, or else the `sign` of an amount that was typed."""

    counters = ListField(
        forms.UUIDField(), required=True, error_messages={"required": "Choose one."}
    )
    step = WholeNumberField(min_value=-LARGEST_COUNT, max_value=LARGEST_COUNT, required=False)
    sign = forms.TypedChoiceField(choices=[(-1, "Take"), (1, "Add")], coerce=int, required=False)
    amount = WholeNumberField(min_value=-LARGEST_COUNT, max_value=LARGEST_COUNT, required=False)

    def change(self) -> int:
        data = self.cleaned_data
        if data["step"]:
            return data["step"]
        if not (data["sign"] and data["amount"]):
            raise Refusal("Type how much to take or add.")
        if data["amount"] < 0 < data["sign"]:
            raise Refusal("Type the amount without a sign, then tap Take or Add.")
        return data["sign"] * abs(data["amount"])
