from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import LineField, ProseField
from campaign.forms.versioned import VersionedForm
from campaign.models import Campaign
from story.forms.fields import LinkedField
from story.models import Adventure, Mystery, Revelation, Scene, SceneContent
from story.services.contents import EVIDENCE_KINDS, KINDS


class AdventureForm(VersionedForm):
    title = LineField()
    notes = LinkedField(max_length=limits.PAGE_TEXT)

    def __init__(self, *args: Any, adventure: Adventure, **kwargs: Any) -> None:
        initial = {"title": adventure.title, "notes": adventure.notes}
        super().__init__(*args, initial=initial, **kwargs)


class SceneForm(VersionedForm):
    title = LineField()
    notes = LinkedField(max_length=limits.PAGE_TEXT)

    def __init__(self, *args: Any, scene: Scene, **kwargs: Any) -> None:
        initial = {"title": scene.title, "notes": scene.notes, "adventure": scene.adventure}
        super().__init__(*args, initial=initial, **kwargs)
        self.fields["adventure"] = forms.ModelChoiceField(
            Adventure.objects.filter(campaign=scene.campaign).only("title"),
            required=False,
            empty_label="None",
        )


class MysteryForm(VersionedForm):
    conclusion = LineField(
        label="The conclusion", help_text="What you hope they will work out. No player sees it."
    )

    needed = forms.IntegerField(
        label="Clues needed",
        min_value=1,
        max_value=limits.WAYS_TO_A_MYSTERY,
        help_text="How many of the ways to it the party must hold before they can work it out.",
    )

    def __init__(self, *args: Any, mystery: Mystery, **kwargs: Any) -> None:
        initial = {"conclusion": mystery.conclusion, "needed": mystery.needed}
        super().__init__(*args, initial=initial, **kwargs)


class ContentForm(forms.Form):
    """The pressed button names one thing of the campaign, as in `fact=<id>`."""

    def __init__(self, *args: Any, campaign: Campaign, kinds: Any = KINDS, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for key in kinds:
            self.fields[key] = forms.ModelChoiceField(
                KINDS[key].rows().filter(campaign=campaign),
                label=KINDS[key].label,
                required=False,
                error_messages={"invalid_choice": "That one has been deleted."},
            )

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError("Choose one thing.")

    @property
    def content(self) -> SceneContent:
        return next(filter(None, self.cleaned_data.values()))


class WayForm(ContentForm):
    """A tick box has no row until it is needed, so it is added by its words."""

    tick_box = ProseField(required=False)

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args, campaign=campaign, kinds=EVIDENCE_KINDS)
        stored = Revelation.objects.filter(campaign=campaign)
        self.fields["revelation"] = forms.ModelChoiceField(stored, required=False)
