"""What every way of writing a fact shares, and the quick way."""

from dataclasses import replace
from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import WholeNumberField
from campaign.models import Member
from characters.models import Character, Subfield
from rolls.forms.circumstances import dc_field, edge_field
from rolls.forms.knowledge.fields import PickRows, PickSkills, SkillChoice, parse_ids
from rolls.forms.pickers import character_labels, who_field
from rolls.models import Fact
from rolls.services.knowledge.facts import SUBFIELD_KEY, SUBJECT_KEY, skills_of_preset
from rolls.services.knowledge.scopes import Scope
from rulebook.game import Game
from rulebook.refusal import Refusal

NEW_DETAIL = "new"
# The fields that only some kinds of fact read.
BY_KIND = ("dc", "modifier", "clue", "lead", "falsehood", "foreign_for", "deduced")


def kinds_reading(game: Game) -> dict[str, str]:
    """For each field that only some kinds read, the keys of those kinds."""
    return {
        name: " ".join(key for key, kind in game.fact_kinds.items() if name in kind.fields)
        for name in BY_KIND
    }


class SameFactField(forms.ModelChoiceField):
    empty_values = [*forms.Field.empty_values, NEW_DETAIL]


class QuestionForm(forms.ModelForm):
    """Only the question is required."""

    dc = WholeNumberField(label="DC", required=False, min_value=-99, max_value=99)
    modifier = WholeNumberField(
        label="Hidden difficulty", required=False, min_value=-99, max_value=99
    )
    same_as = SameFactField(Fact.objects.none(), required=False)

    class Meta:
        model = Fact
        fields = ["question", "kind", "dc", "modifier", "foreign_for", "legendary", "deduced"]

    def __init__(self, *args: Any, viewer: Member, fact: Fact | None = None, **kwargs: Any) -> None:
        self.campaign, self.kinds = viewer.campaign, viewer.campaign.game.fact_kinds
        kwargs["instance"] = fact or Fact(campaign=self.campaign, kind=next(iter(self.kinds)))
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        rows = fact.skills.select_related("skill", "subject") if fact else ()
        self.initial["skills"] = [
            SkillChoice(row.skill, row.subject, row.subject_name) for row in rows
        ]
        fields["skills"] = PickSkills(
            self.campaign,
            self.initial["skills"],
            label="Skills allowed",
            help_text="With none chosen, any skill will do"
            + (", or the one that the kind names." if len(self.kinds) > 1 else "."),
        )
        fields["kind"].choices = [(key, kind.name) for key, kind in self.kinds.items()]
        fields["kind"].required = False
        game = self.campaign.game
        if game.usual_dcs and not game.has_targets:
            fields["dc"] = dc_field(game)
        fields["dc"].label = game.dc_name
        fields["same_as"].queryset = Fact.objects.filter(campaign=self.campaign)
        characters = Character.objects.known_to(viewer)
        labels = character_labels(characters)
        fields["foreign_for"] = PickRows(characters, labels, label="Foreign for")

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or self.instance.kind

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        kind = self.kinds[data.get("kind", self.instance.kind)]
        data["modifier"] = ("modifier" in kind.fields and data.get("modifier")) or 0
        try:
            data["dc"] = kind.dc(data.get("dc")) if "dc" in kind.fields else None
        except Refusal as refusal:
            self.add_error("dc", str(refusal))
        return data

    def scope(self) -> Scope:
        data = self.cleaned_data
        return Scope(
            skills=[option.named for option in data.get("skills", ())]
            or skills_of_preset(self.instance),
            foreign_for=list(data.get("foreign_for", ())),
            same_as=data.get("same_as"),
            is_new_detail=self.data.get("same_as") == NEW_DETAIL,
        )

    def kinds_reading(self) -> dict[str, str]:
        return kinds_reading(self.campaign.game)


class QuickFactForm(QuestionForm):
    roll_now = forms.BooleanField(required=False)
    topics = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def __init__(self, data: Any, *, viewer: Member) -> None:
        super().__init__(data, viewer=viewer)
        self.fields["characters"] = who_field(viewer)
        self.fields["edge"] = edge_field(self.campaign.game)

    def clean_topics(self) -> tuple[list[Subfield], list[str]]:
        """Takes the keys of `topic_keys`."""
        keys = self.cleaned_data["topics"] or []
        ids = [key.removeprefix(SUBFIELD_KEY) for key in keys if not key.startswith(SUBJECT_KEY)]
        subfields = Subfield.objects.filter(campaign=self.campaign, id__in=parse_ids(" ".join(ids)))
        name_field = forms.CharField(max_length=limits.NAME)
        names = [key.removeprefix(SUBJECT_KEY) for key in keys if key.startswith(SUBJECT_KEY)]
        return list(subfields), [name_field.clean(name) for name in names]

    def scope(self) -> Scope:
        subfields, subjects = self.cleaned_data["topics"]
        return replace(super().scope(), subfields=subfields, subjects=subjects)


class SameDetailForm(forms.Form):
    question = forms.CharField(max_length=limits.LINE, required=False)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        facts = Fact.objects.filter(campaign=viewer.campaign)
        self.fields["same_as"] = SameFactField(facts, required=False)
        self.fields["other_than"] = SameFactField(facts, required=False)
