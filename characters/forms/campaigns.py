from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import LiveCheckboxes, WholeNumberField
from campaign.forms.versioned import VersionedForm
from campaign.models import Campaign, Member
from characters.services.awards import party_recipients, usual_recipients
from rulebook.game import Feature

LARGEST_AWARD = 1_000_000


def _switch(label: str, help_text: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class HouseRulesForm(VersionedForm):
    fold_label = "A different limit for one player"

    points = WholeNumberField(
        label="Starting points",
        min_value=0,
        max_value=limits.POINTS,
        help_text="For new characters and drafts. To give more to those in play, award points.",
    )
    healing = forms.ChoiceField(
        choices=[
            (Campaign.Healing.DETAILED, "Detailed: criticals heal more, a minute per point"),
            (Campaign.Healing.FLAT, "Flat: usually 1 HP, in 30 minutes"),
        ],
        widget=forms.RadioSelect,
    )
    cybergems = _switch("Cybergems", "Adds the technology subfield to Items.")
    open_dice = _switch("Open dice", "Players see the dice of their own knowledge rolls.")
    physical_dice = _switch("Physical dice", "Real dice can be typed in, and are marked as such.")
    open_sheets = _switch("Open sheets", "Players can read each other's sheets and ledgers.")
    auto_approve = _switch(
        "Approve automatically", "Requests are granted as they are made. New characters still wait."
    )

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for feature in (Feature.POINTS, Feature.HEALING, Feature.CYBERGEMS):
            if not campaign.game.has(feature):
                del self.fields[feature]  # each is named like its field
        self.setting_names = [name for name in self.fields if name != "version"]
        self.initial = {name: getattr(campaign, name) for name in self.setting_names}
        self.players: dict[str, Member] = {}
        if campaign.game.has(Feature.SHARED_POOL):
            self._add_point_limits(campaign)
        is_set = any(player.point_limit is not None for player in self.players.values())
        self.folded = () if is_set else self.players.keys()

    @property
    def edits(self) -> dict[str, Any]:
        data = self.cleaned_data
        point_limits = {player: data[name] for name, player in self.players.items()}
        return {"point_limits": point_limits, **{name: data[name] for name in self.setting_names}}

    def _add_point_limits(self, campaign: Campaign) -> None:
        self.fields["points"].label = "Point limit"
        self.fields["points"].help_text = "Each player's pool, before awards."
        for player in campaign.members.filter(removed=False):
            name = f"limit_{player.id}"
            self.players[name], self.initial[name] = player, player.point_limit
            self.fields[name] = WholeNumberField(
                label=f"{player}'s own limit", min_value=0, max_value=limits.POINTS, required=False
            )
            self.fields[name].widget.attrs["placeholder"] = "The campaign's"


class AwardForm(forms.Form):
    points = WholeNumberField(
        label="Points for each",
        min_value=-LARGEST_AWARD,
        max_value=LARGEST_AWARD,
        help_text="A negative number takes back a mistaken award.",
    )
    reason = forms.CharField(label="What for", max_length=limits.LINE, required=False)

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        party, usual = party_recipients(campaign), usual_recipients(campaign)
        self.fields["recipients"] = forms.ModelMultipleChoiceField(
            party, label="To", initial=usual, required=False, widget=LiveCheckboxes
        )
        self.order_fields(["points", "recipients"])

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("points") and "recipients" in data and not data["recipients"]:
            self.add_error("recipients", "Choose who gets the points.")
        if data.get("points") == 0 and self.fields["points"].required:
            self.add_error("points", "An award of 0 would change nothing.")
