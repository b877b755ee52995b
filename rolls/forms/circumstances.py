"""What the table adds to a check: difficulty or DC, a modifier, who sees it, physical dice."""

from typing import Any

from django import forms

from campaign.forms.fields import WholeNumberField
from campaign.models import Member
from rolls.models import Visibility
from rolls.services.checks import Circumstances, modifiers_of
from rulebook.dice import LARGEST_MODIFIER
from rulebook.game import Game
from rulebook.numbers import signed


def modifier_field(label: str = "Modifier", **kwargs: Any) -> WholeNumberField:
    return WholeNumberField(
        label=label,
        required=False,
        min_value=-LARGEST_MODIFIER,
        max_value=LARGEST_MODIFIER,
        **kwargs,
    )


def difficulty_field(game: Game) -> forms.ChoiceField:
    usual = next((name for name, step in game.difficulties if not step), None)
    return forms.ChoiceField(
        required=False, choices=difficulties(game), initial=usual, label="Difficulty"
    )


def dc_field(game: Game) -> forms.Field:
    """Any number where DCs are targets, and otherwise one of the game's own."""
    if game.has_targets:
        return modifier_field(game.dc_name)
    return forms.TypedChoiceField(
        label=game.dc_name, required=False, choices=game.dc_choices, coerce=int, empty_value=None
    )


def edge_field(game: Game) -> forms.Field:
    choices = [("", "None"), *game.edges]
    return forms.TypedChoiceField(
        label="Edge", required=False, choices=choices, coerce=int, empty_value=None
    )


def terms_fields(game: Game) -> dict[str, forms.Field]:
    """What makes a check harder or easier. Each is named like its field of `CheckTerms`."""
    fields: dict[str, forms.Field] = {}
    if game.difficulties:
        fields["difficulty"] = difficulty_field(game)
    if game.usual_dcs:
        fields["dc"] = dc_field(game)
    if game.edges:
        fields["edge"] = edge_field(game)
    return fields | {"modifier": modifier_field()}


def difficulties(game: Game) -> list[tuple[str, str]]:
    return [
        (name, f"{name} {signed(value)}" if value else name) for name, value in game.difficulties
    ]


def visibilities(viewer: Member) -> list[Visibility]:
    choices = [Visibility.OPEN, Visibility.PRIVATE, Visibility.BLIND]
    return [*choices, Visibility.GM] if viewer.is_gm else choices


def visibility_field(viewer: Member) -> forms.ChoiceField:
    choices = [(choice.value, choice.label) for choice in visibilities(viewer)]
    return forms.ChoiceField(label="Who sees it", required=False, choices=choices)


def physical_dice_field() -> forms.CharField:
    return forms.CharField(
        label="Physical dice",
        required=False,
        max_length=500,
        help_text="Type the faces, or leave this empty to roll here.",
    )


class CircumstancesForm(forms.Form):
    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.viewer, self.game = viewer, viewer.campaign.game
        self.fields |= terms_fields(self.game)
        self.fields["visibility"] = visibility_field(viewer)
        self.fields["dice"] = physical_dice_field()
        self.fields["regiment"] = forms.BooleanField(label="Roll for every member", required=False)

    def circumstances(self) -> Circumstances:
        data = self.cleaned_data
        return Circumstances(
            on_topic=data.get("on_topic", False),
            modifiers=modifiers_of(self.game, data.get("difficulty"), data.get("modifier")),
            dc=data.get("dc") if data.get("other_dc") is None else data["other_dc"],
            visibility=data.get("visibility") or Visibility.OPEN,
            typed_dice=data.get("dice", ""),
            whole_regiment=data.get("regiment", False),
            edge=data.get("edge") or 0,
        )


class ChipsForm(CircumstancesForm):
    """Drawn as one-tap chips, beside which a DC off the usual scale can be typed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.game.has_targets:
            self.fields["other_dc"] = dc_field(self.game)


class PushForm(forms.Form):
    dice = physical_dice_field()


class CheckForm(ChipsForm):
    """The button that was pressed names the ability, as `ability` or as `on_topic_ability`."""

    ability = forms.CharField(required=False)
    on_topic_ability = forms.CharField(required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["on_topic"] = bool(data.get("on_topic_ability"))
        data["ability"] = data.get("on_topic_ability") or data.get("ability", "")
        return data
