import re
from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import ProseField
from campaign.forms.versioned import VersionedForm
from campaign.models import Member
from campaign.text import searchable
from rolls.forms.knowledge.fields import subfields_field, subjects_field
from rolls.forms.knowledge.questions import QuestionForm
from rolls.models.secrets import FACT_FLAGS, FACT_TEXTS
from rolls.services.knowledge.scopes import Scope
from rolls.services.knowledge.similar_facts import with_same_words
from rulebook.knowledge import Band
from rulebook.skills import REQUIRED

# The page has a place for each band's text and for the question's terms. The rest come last.
PLACED = {*QuestionForm.Meta.fields, *Band} - {Band.NO_IDEA}
EXTRAS = [name for name in (*FACT_TEXTS, *FACT_FLAGS) if name not in {*PLACED, "delivered"}]


class FactForm(VersionedForm, QuestionForm):
    skill_subject = forms.CharField(
        label="Subject of a bracketed skill",
        required=False,
        max_length=limits.NAME,
        help_text="For a chosen skill that takes one, such as Elves for Area Lore. "
        "Left empty, any subject will do.",
    )
    new_subjects = forms.CharField(
        label="Other subjects that count",
        required=False,
        max_length=limits.LINE,
        help_text="Separated by commas. Players are never shown these.",
    )

    class Meta(QuestionForm.Meta):
        fields = list(
            dict.fromkeys(
                [*QuestionForm.Meta.fields, *FACT_TEXTS, *EXTRAS, "subfields", "subjects"]
            )
        )
        field_classes = dict.fromkeys(FACT_TEXTS, ProseField)
        labels = {
            "no_idea": "Instead of “You have no idea.”",
            "deduced": "It must be deduced",
            "legendary": "Legendary, so never foreign",
            "always_held": "Let me word every result",
        }
        help_texts = {
            "lead": "A person or a place to ask.",
            "falsehood": "Word it like a clue: someone too unskilled to earn a complete answer "
            "would know that one is false.",
            "always_held": "You word them anyway while a text that they could need is missing.",
        }

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, viewer=viewer, **kwargs)
        self.is_new = self.instance._state.adding
        fields: dict[str, Any] = self.fields
        fields["version"].required = not self.is_new
        fields["subfields"] = subfields_field(self.campaign, label="Subfields that count")
        fields["subjects"] = subjects_field(
            self.campaign,
            label="Subjects that count",
            help_text="Someone who has specialized in one gets their bonus.",
        )

    def clean_new_subjects(self) -> list[str]:
        names = [name.strip() for name in re.split("[,;]", self.cleaned_data["new_subjects"])]
        if any(len(name) > limits.NAME for name in names):
            raise forms.ValidationError(f"A subject has {limits.NAME} characters at most.")
        return [name for name in names if name]

    def extras(self) -> list[forms.BoundField]:
        return [self[name] for name in EXTRAS]

    def has_modifiers(self) -> bool:
        names = ("subfields", "subjects", "foreign_for", "legendary", "deduced")
        return any(self[name].value() for name in names)

    def scope(self) -> Scope:
        data, scope = self.cleaned_data, super().scope()
        typed = data.get("skill_subject", "")
        same_as = scope.same_as
        stored_question = self.initial.get("question", "")
        is_reworded = searchable(stored_question) != searchable(self.instance.question)
        if (self.is_new or is_reworded) and not same_as and not scope.is_new_detail:
            same_as = with_same_words(self.campaign, self.instance.question)
        return Scope(
            skills=[
                (skill, subject or typed if skill.specialization == REQUIRED else "")
                for skill, subject in scope.skills
            ],
            subfields=list(data.get("subfields", ())),
            subjects=[*(s.name for s in data.get("subjects", ())), *data.get("new_subjects", ())],
            foreign_for=scope.foreign_for,
            same_as=same_as,
        )
