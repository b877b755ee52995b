"""A character's own lies, disguises, forgeries and codes, in any game that has them."""

from functools import partial

from django import forms

from campaign import limits
from campaign.forms.fields import ProseField
from rolls.forms.actions.action import (
    Action,
    Fields,
    on_skill,
    other_characters,
)
from rolls.forms.knowledge.deceptions import minutes_field
from rolls.forms.pickers import PickCharacters
from rolls.services.actions.context import ActionContext, deceive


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
        lambda sheet, ability: on_skill(sheet.game.contests[kind].maker_skill)(sheet, ability),
        partial(deceive, kind),
        fields,
        without=("dc", "visibility", "dice", "regiment"),
    )


ACTIONS = {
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
}
