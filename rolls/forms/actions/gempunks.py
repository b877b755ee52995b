from functools import partial
from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import ProseField
from characters.models import Character
from rolls.forms.actions.action import (
    ONLY_SHOWN,
    Action,
    Fields,
    on_skill,
    other_characters,
    patient_field,
)
from rolls.forms.knowledge.deceptions import minutes_field
from rolls.forms.pickers import PickCharacters
from rolls.models import Roll
from rolls.services.actions.context import ActionContext
from rolls.services.actions.gempunks import care_for, deceive, frighten, use_legerdemain
from rulebook.gempunks import actions as rules
from rulebook.gempunks.deceptions import CONTESTS


class NoticedForm(forms.Form):
    """Which of those who watched a Legerdemain check noticed it at once."""

    def __init__(self, *args: Any, roll: Roll, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        characters = Character.objects.filter(campaign=roll.campaign_id)
        self.fields["noticed_by"] = forms.ModelMultipleChoiceField(characters, required=False)


def _deception(kind: str, label: str, short: str, question: str, honest: str = "") -> Action:
    def fields(context: ActionContext) -> Fields:
        shown: Fields = {"question": forms.CharField(label=question, max_length=limits.LINE)}
        if honest:
            shown["honest"] = forms.BooleanField(label=honest, required=False)
        else:
            shown["truth"] = ProseField(label="The message", required=False)
            shown["minutes"] = minutes_field()
        shown["addressed_to"] = PickCharacters(
            other_characters(context), label="To whom", required=False
        )
        return shown

    return Action(
        label,
        short,
        "Your check is rolled once, blind, and kept. The GM decides who gets to examine it.",
        on_skill(CONTESTS[kind].maker_skill),
        partial(deceive, kind),
        fields,
        without=("dc", "visibility", "dice", "regiment"),
    )


def _pick_others(context: ActionContext, label: str) -> PickCharacters:
    hint = "" if context.author.is_gm else ONLY_SHOWN
    return PickCharacters(other_characters(context), label=label, help_text=hint)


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
    "statement": _deception(
        "statement", "Lie, or tell the truth", "Lie", "What you say", "It is true"
    ),
    "disguise": _deception(
        "disguise", "Pose as someone", "Pose", "Who you seem to be", "It is really me"
    ),
    "document": _deception(
        "document", "Forge a document", "Forge", "What it seems to be", "It is genuine"
    ),
    "code": _deception("code", "Write in code", "Code", "What it looks like"),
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
