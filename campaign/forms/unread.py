from uuid import UUID

from django import forms

from campaign.models import Unread


class SubjectsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> list[UUID]:
        return [forms.UUIDField().clean(subject) for subject in value or ()]


class ReadForm(forms.Form):
    section = forms.ChoiceField(choices=[(key, key) for key in Unread.KINDS], required=False)
    subject = SubjectsField(required=False)
