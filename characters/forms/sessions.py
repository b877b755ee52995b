from typing import Any

from django import forms

from campaign.forms.fields import MomentField, WholeNumberField
from campaign.forms.sessions import RecapForm
from campaign.models import Campaign
from characters.forms.campaigns import LARGEST_AWARD, AwardForm
from rulebook.game import Feature


class EndSessionForm(AwardForm, RecapForm):
    # A page that was opened before an upgrade from 0.2 has none, and can still end its session.
    version = forms.CharField(widget=forms.HiddenInput, required=False)
    next_game_at = MomentField(label="Next game", required=False)
    points = WholeNumberField(
        label="Points for each",
        min_value=0,
        max_value=LARGEST_AWARD,
        required=False,
    )
    ended_at = MomentField(label="When it ended, if it was left running", required=False)

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, campaign=campaign, **kwargs)
        self.order_fields(
            ["title", "summary", "gm_notes", "next_game_at", "points", "recipients", "reason"]
        )
        self.fields["points"].widget.attrs["placeholder"] = "None"
        if not campaign.game.has(Feature.POINTS):
            del self.fields["points"], self.fields["recipients"], self.fields["reason"]
