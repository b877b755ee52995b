from functools import partial

from django import forms

from campaign import limits
from campaign.forms.fields import MomentField, ProseField
from campaign.forms.versioned import VersionedForm

TitleField = partial(forms.CharField, max_length=limits.NAME, required=False)
SummaryField = partial(ProseField, required=False, help_text="Every player can read this.")
NotesField = partial(
    ProseField, label="GM notes", required=False, help_text="No player sees these."
)


class RecapForm(VersionedForm):
    title = TitleField()
    summary = SummaryField()
    gm_notes = NotesField()


class NextGameForm(forms.Form):
    when = MomentField(
        label="Date and time",
        required=False,
        help_text="In your own time zone. Each player sees it in theirs.",
    )
