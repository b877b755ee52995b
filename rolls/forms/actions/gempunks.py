from typing import Any

from django import forms

from characters.models import Character
from rolls.forms.actions.action import (
    Action,
    Fields,
    on_skill,
    other_characters,
    patient_field,
    who_is_listed,
)
from rolls.forms.pickers import PickCharacters
from rolls.models import Roll
from rolls.services.actions.context import ActionContext
from rolls.services.actions.gempunks import care_for, frighten, use_legerdemain
from rulebook.gempunks import actions as rules


class NoticedForm(forms.Form):
    """Which of those who watched a Legerdemain check noticed it at once."""

    def __init__(self, *args: Any, roll: Roll, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        characters = Character.objects.filter(campaign=roll.campaign_id)
        self.fields["noticed_by"] = forms.ModelMultipleChoiceField(characters, required=False)


def _pick_others(context: ActionContext, label: str) -> PickCharacters:
    return PickCharacters(other_characters(context), label=label, help_text=who_is_listed(context))


def _legerdemain_fields(context: ActionContext) -> Fields:
    fields: Fields = {"observers": _pick_others(context, "Who is watching")}
    if context.author.is_gm:
        label = "Whose Perception noticed at once"
        fields["noticed_by"] = PickCharacters(
            other_characters(context), label=label, required=False
        )
    return fields


ACTIONS = {
    "frighten": Action(
        "Frighten",
        "Frighten",
        "A standard action against any creatures within 8 m, or one who can hear you. A target "
        "whose Insight bonus is above your check − 3 is unaffected, and only the highest scare "
        "since their last turn counts. Everyone sees the roll.",
        on_skill("bluff"),
        frighten,
        lambda context: {"targets": _pick_others(context, "Targets")},
        without=("dc", "visibility"),
    ),
    "legerdemain": Action(
        "Fool observers",
        "Fool",
        "Each observer's Insight is rolled silently, and your check must be at least as high. "
        "If another player's character is watching, the roll is never an open one.",
        on_skill("legerdemain"),
        use_legerdemain,
        _legerdemain_fields,
        without=("dc", "regiment"),
    ),
    "care": Action(
        "Care for the sick",
        "Care",
        f"Tend someone poisoned or diseased for the affliction's Repeat Time, then roll against "
        f"DC {rules.CARE_DC}.",
        on_skill("nature"),
        care_for,
        lambda context: {"patient": patient_field(context)},
        without=("dc",),
    ),
}
