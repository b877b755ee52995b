from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import WholeNumberField
from campaign.models import Member
from characters.models import Character
from rolls.forms.circumstances import (
    CircumstancesForm,
    terms_fields,
    visibility_field,
)
from rolls.forms.pickers import PickOne, ability_labels, who_field
from rolls.models import Call, CallOption, Visibility
from rolls.services.calls import named_by

MOST_OPTIONS = 4


class MadeUpCheckForm(forms.Form):
    """Several skills, each with its own DC or difficulty, and an action cost."""

    task = forms.CharField(label="What they are trying", max_length=limits.LINE, required=False)
    action_cost = forms.CharField(max_length=limits.NAME, required=False)

    def __init__(self, *args: Any, viewer: Member, rows: int = MOST_OPTIONS, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.campaign, game, self.rows = viewer.campaign, viewer.campaign.game, range(rows)
        abilities = ability_labels(viewer.campaign)
        self.fields["visibility"] = visibility_field(viewer)
        self.terms = tuple(terms_fields(game))
        for row in self.rows:
            self.fields[f"skill{row}"] = PickOne(abilities, label="Skill", required=not row)
            self.fields |= {f"{term}{row}": field for term, field in terms_fields(game).items()}

    def clean_visibility(self) -> str:
        return self.cleaned_data["visibility"] or Visibility.OPEN

    def option_rows(self) -> list[tuple[forms.BoundField, list[forms.BoundField]]]:
        return [
            (self[f"skill{row}"], [self[f"{term}{row}"] for term in self.terms])
            for row in self.rows
        ]

    def check_fields(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("task", "action_cost", "visibility")}

    def option_fields(self) -> list[dict[str, Any]]:
        """For each skill that was picked, the fields of its option."""
        data = self.cleaned_data
        return [
            named_by(self.campaign, key)
            | {term: value for term in self.terms if (value := data[f"{term}{row}"]) is not None}
            for row in self.rows
            if (key := data[f"skill{row}"])
        ]


class FullCallForm(MadeUpCheckForm):
    roll_now = forms.BooleanField(label="Roll for them now", required=False)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, viewer=viewer, **kwargs)
        self.fields["characters"] = who_field(viewer)

    def parts(self) -> tuple[Call, list[Character], list[CallOption]]:
        options = [CallOption(**fields) for fields in self.option_fields()]
        return Call(**self.check_fields()), self.cleaned_data["characters"], options


class AnswerForm(CircumstancesForm):
    """The pressed button names how to roll."""

    roll_with = forms.CharField(required=False)


class RelatedSkillForm(forms.Form):
    skill = forms.CharField()
    penalty = WholeNumberField(min_value=-99, max_value=99)


class WrapUpForm(forms.Form):
    roll_for = forms.UUIDField(required=False)
