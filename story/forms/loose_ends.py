from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import ProseField
from campaign.models import Member
from characters.models import Character
from rolls.models import Deception, Fact
from story.models import Dismissal, Scene


class DismissalForm(forms.Form):
    kind = forms.ChoiceField(choices=Dismissal.Kind)
    about = forms.UUIDField()


class RevelationForm(forms.Form):
    """A tick box, by its Markdown."""

    secret = ProseField(max_length=limits.LONG_TEXT)


class FleshOutForm(forms.Form):
    """The first notes on something that was made up on the spot."""

    about = forms.UUIDField()
    text = ProseField(label="Your notes")

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.campaign = viewer.campaign

    def clean_about(self) -> Character | Fact | Deception | Scene:
        named = {"campaign": self.campaign, "id": self.cleaned_data["about"]}
        for model in (Character, Fact, Deception, Scene):
            if thing := model.objects.filter(**named).first():
                return thing
        raise forms.ValidationError("That has been deleted.")
