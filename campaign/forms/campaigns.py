from typing import Any

from django import forms
from django.utils.html import format_html

from campaign import limits
from campaign.forms.fields import LiveRadios
from campaign.forms.versioned import VersionedForm
from campaign.models import Campaign, Member
from campaign.services.invites import USUAL_DAYS
from campaign.text import fold
from rulebook.games import GAME_KEYS, game_named


def name_field(label: str = "Name") -> forms.CharField:
    widget = forms.TextInput(attrs={"autofocus": True, "autocomplete": "off"})
    return forms.CharField(label=label, max_length=limits.NAME, widget=widget)


def _described_games() -> dict[str, str]:
    label = '{} <small class="faded d-block">{}</small>'
    games = {key: game_named(key) for key in GAME_KEYS}
    return {key: format_html(label, game.name, game.summary) for key, game in games.items()}


class NewCampaignForm(forms.Form):
    name = name_field()
    game_key = forms.ChoiceField(
        label="Game",
        choices=_described_games,
        help_text="For any other game, choose the nearest of the last seven, and then change its "
        "dice, degrees and skills under Rules.",
        widget=forms.RadioSelect,
    )


class NameForm(forms.Form):
    name = name_field()


class RenameForm(NameForm, VersionedForm):
    pass


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=limits.LINE)


class DeleteCampaignForm(forms.Form):
    name = name_field("Type the campaign's name")

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.campaign = campaign

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if fold(name) != fold(self.campaign.name):
            raise forms.ValidationError(f"That is not its name. Type: {self.campaign}")
        return name


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Member.Role.choices)


class AccountHolderField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Member) -> str:
        return f"{obj} (account: {obj.user})"


class GiveSeatForm(forms.Form):
    def __init__(self, *args: Any, seat: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        holders = seat.campaign.members.exclude(user=None).select_related("user")
        self.fields["member"] = AccountHolderField(holders, label="To", widget=LiveRadios)


class InviteForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Link lasts",
        choices=[(1, "A day"), (USUAL_DAYS, "A week"), (30, "30 days")],
        coerce=int,
        required=False,
        initial=USUAL_DAYS,
    )
