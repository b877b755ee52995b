from typing import Any

from django import forms

from campaign.forms.fields import ProseField
from campaign.forms.versioned import VersionedForm
from rolls.models import JournalEntry


class CorrectionForm(VersionedForm):
    text = ProseField(
        label="What their journal says",
        required=False,
        max_length=JournalEntry.LONGEST,
        help_text="It is marked unread again. History keeps the earlier words, for GMs only.",
    )

    def __init__(self, *args: Any, entry: JournalEntry, **kwargs: Any) -> None:
        super().__init__(*args, initial={"text": entry.text}, **kwargs)
        if entry.secret and not (entry.is_handout or entry.heard_from):
            bands = [("", "No change"), *entry.secret.band_choices]
            self.fields["band"] = forms.ChoiceField(
                label="It amounts to", choices=bands, required=False
            )
