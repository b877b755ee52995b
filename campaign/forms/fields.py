from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from campaign import limits
from rulebook.numbers import parse_integer
from rulebook.refusal import Refusal

FIRST_YEAR, LAST_YEAR = 2000, 2200


class IdsByValue(forms.widgets.ChoiceWidget):
    """A live page matches elements by id, so ids by position would move a tick to another row."""

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["id"] = f"id_{name}_{value}"
        return option


class LiveCheckboxes(IdsByValue, forms.CheckboxSelectMultiple):
    pass


class LiveRadios(IdsByValue, forms.RadioSelect):
    pass


class WholeNumberField(forms.IntegerField):
    """Takes any dash for a minus, and spaces anywhere around the sign."""

    widget = forms.TextInput(attrs={"autocomplete": "off"})

    def __init__(self, *, min_value: int, max_value: int, **kwargs: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **kwargs)
        self.is_signed = min_value < 0
        if not self.is_signed:  # a phone's number pad has no minus key
            self.widget.attrs["inputmode"] = "numeric"

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        try:
            return parse_integer(str(value))
        except Refusal as refusal:
            # The usual message gives a negative number as an example.
            message = str(refusal) if self.is_signed else self.error_messages["invalid"]
            raise forms.ValidationError(message) from refusal


class LineField(forms.CharField):
    """One line, with its spacing evened out."""

    def __init__(self, *, max_length: int = limits.LINE, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, **kwargs)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class ProseField(forms.CharField):
    """Several lines of text, stored with the same line ends from every browser."""

    widget = forms.Textarea(attrs={"rows": 2})

    def __init__(self, *, max_length: int | None = None, **kwargs: Any) -> None:
        kwargs.pop("widget", None)  # a model's TextField asks for ten rows
        super().__init__(max_length=max_length or limits.TEXT, **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class MomentField(forms.DateTimeField):
    """A date and time in the viewer's zone, chosen with the browser's own picker."""

    widget = forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        try:
            moment = super().to_python(value)
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone" or not error.params:
                raise
            raise forms.ValidationError(_clock_change(error.params["datetime"])) from error
        if moment and not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise forms.ValidationError(f"Choose a year from {FIRST_YEAR} to {LAST_YEAR}.")
        return moment


def _clock_change(typed: datetime) -> str:
    first, second = (timezone.make_aware(typed.replace(fold=fold)) for fold in (0, 1))
    if first.timestamp() > second.timestamp():
        return f"The clocks go forward that night, and skip {typed:%H:%M}. Choose another time."
    return f"The clocks go back that night, so {typed:%H:%M} comes twice. Choose another time."


class ListField(forms.Field):
    """Any number of values under one name, as ticked boxes send them, each read by `item`."""

    widget = forms.MultipleHiddenInput

    def __init__(self, item: forms.Field, *, required: bool = False, **kwargs: Any) -> None:
        super().__init__(required=required, **kwargs)
        self.item = item

    def to_python(self, value: Any) -> list[Any]:
        return [self.item.clean(sent) for sent in value or ()]
