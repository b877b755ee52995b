from django import forms

from campaign import limits
from campaign.forms.fields import MomentField, ProseField
from campaign.forms.versioned import VersionedForm


class RecapForm(VersionedForm):
    title = forms.CharField(max_length=limits.NAME, required=False)
    summary = ProseField(required=False, help_text="Every player can read this.")
    gm_notes = ProseField(label="GM notes", required=False, help_text="No player sees these.")


class NextGameForm(forms.Form):
    when = MomentField(
        label="Date and time",
        required=False,
        help_text="In your own time zone. Each player sees it in theirs.",
    )
