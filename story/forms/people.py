from typing import Any

from django import forms

from campaign.forms.fields import ProseField
from campaign.forms.pictures import PictureField
from campaign.models import Member
from campaign.services.pictures import PORTRAIT_SIDE
from characters.forms.characters import NpcForm
from rolls.forms.pickers import who_field


class PersonForm(NpcForm):
    """A new NPC, with its part in the story as well as its skills."""

    WORDS = ("role", "description", "gm_notes")

    description = ProseField(required=False, help_text="Players see this once you show the NPC.")
    gm_notes = ProseField(label="GM notes", required=False, help_text="No player ever sees these.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["name", *self.WORDS])

    @property
    def details(self) -> dict[str, Any]:
        words = {name: self.cleaned_data[name] for name in self.WORDS}
        return {"hidden": not self.cleaned_data["shown"], **words, **self.traits}


class PortraitForm(forms.Form):
    picture = PictureField(PORTRAIT_SIDE, label="A new portrait")


class WhoForm(forms.Form):
    """Whom a handout is shown to, or a prepared check is called from."""

    roll_now = forms.BooleanField(required=False)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["characters"] = who_field(viewer)
