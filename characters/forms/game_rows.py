"""The lists in a game's form, such as its degrees, and the fields that all its parts use."""

import re
from typing import Any

from django import forms

from campaign.forms.fields import LineField, WholeNumberField
from rulebook.knowledge import Band
from rulebook.numbers import parse_integer
from rulebook.refusal import Refusal
from rulebook.resolution import Tone

BOUNDARIES = {
    "at_least": "At least",
    "share": "Within level ÷",
    "otherwise": "Any other roll",
    "natural": "Only a natural",
}


def choice_field(label: str, help_text: str = "", **choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, help_text=help_text, choices=list(choices.items()))


def number_field(label: str, help_text: str = "", largest: int = 9999) -> WholeNumberField:
    limits = {"min_value": -largest, "max_value": largest}
    return WholeNumberField(label=label, help_text=help_text, required=False, **limits)


def words_field(label: str, help_text: str = "", longest: int = 100) -> LineField:
    return LineField(label=label, help_text=help_text, required=False, max_length=longest)


def given(values: dict[str, Any]) -> dict[str, Any]:
    """What is left empty takes the definition's default."""
    return {name: value for name, value in values.items() if value not in (None, "")}


class NumbersField(LineField):
    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(label=label, help_text=help_text, required=False, max_length=2000)

    def clean(self, value: Any) -> list[int]:
        try:
            words = re.split(r"[\s,;:=]+", super().clean(value))
            return [parse_integer(word) for word in words if word]
        except Refusal as refusal:
            raise forms.ValidationError("Type whole numbers, with commas between.") from refusal


class GameRowForm(forms.Form):
    """One of a list. It counts only if its first field is filled in."""

    most = 0

    @property
    def is_filled(self) -> bool:
        return self.is_bound and bool((next(iter(self)).value() or "").strip())

    def full_clean(self) -> None:
        """A spare row has no errors, or the page would open at one."""
        super().full_clean()
        if not self.is_filled:
            self.errors.clear()

    @property
    def values(self) -> dict[str, Any]:
        return given(self.cleaned_data)

    @classmethod
    def initial_from(cls, values: dict[str, Any]) -> dict[str, Any]:
        return values


class DegreeRow(GameRowForm):
    most = 10
    name = words_field("Name", longest=40)
    tone = forms.ChoiceField(choices=[(tone.value, tone.capitalize()) for tone in Tone])
    boundary = choice_field("When", **BOUNDARIES)
    number = number_field("Number")
    tells = forms.ChoiceField(choices=[(band.value, band.label) for band in Band])
    critical = forms.BooleanField(required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("boundary") in ("at_least", "share") and data.get("number", 0) is None:
            self.add_error("number", "Type the number at which it begins.")

    @property
    def values(self) -> dict[str, Any]:
        values = super().values
        boundary, number = values.pop("boundary"), values.pop("number", None)
        if boundary == "natural":
            return values
        return values | {boundary: True if boundary == "otherwise" else number}

    @classmethod
    def initial_from(cls, values: dict[str, Any]) -> dict[str, Any]:
        boundary = next((key for key in BOUNDARIES if key in values), "natural")
        return values | {
            "boundary": boundary,
            "number": values.get("at_least", values.get("share")),
        }


class NaturalRow(GameRowForm):
    most = 10
    lowest = number_field("From")
    highest = number_field("To")
    sets = words_field("Is the degree", longest=40)
    shifts = number_field("Or shifts by")
    dice = number_field("On this many dice")
    needed_under = number_field("If needing under")

    @property
    def values(self) -> dict[str, Any]:
        return {"highest": self.cleaned_data["lowest"]} | super().values


class StepRow(GameRowForm):
    most = 20
    name = words_field("Name", longest=20)
    value = WholeNumberField(min_value=-999, max_value=999)


class AttributeRow(GameRowForm):
    most = 16
    name = words_field("Name", longest=20)
    lowest = WholeNumberField(min_value=-999, max_value=999)
    highest = WholeNumberField(min_value=-999, max_value=999)
    usual = WholeNumberField(min_value=-999, max_value=999)


class RankRow(GameRowForm):
    most = 12
    name = words_field("Name", longest=20)
    adds = number_field("Adds")
    times = number_field("Times the attribute")


class CounterRow(GameRowForm):
    most = 12
    name = words_field("Name", longest=40)
    start = number_field("Starts at")
    maximum = number_field("Maximum")


ROWS: dict[str, type[GameRowForm]] = {
    "degrees": DegreeRow,
    "naturals": NaturalRow,
    "steps": StepRow,
    "attributes": AttributeRow,
    "ranks": RankRow,
    "counters": CounterRow,
}
