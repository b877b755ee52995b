from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import ProseField, WholeNumberField
from campaign.forms.versioned import VersionedForm
from campaign.models import Member
from characters.models import Character, Skill
from characters.services.sheets import load_catalogue
from rolls.forms.knowledge.fields import PickRow, subfields_field
from rolls.forms.pickers import character_labels, who_field
from rolls.models import Deception
from rolls.services.knowledge.deceptions import extra_subfields, is_examined
from rulebook.game import Feature, Game
from rulebook.knowledge import DECEPTION_KINDS

USUAL_MINUTES = 10


def minutes_field(*, required: bool = True) -> WholeNumberField:
    return WholeNumberField(
        label="Minutes that one reading takes",
        required=required,
        min_value=0,
        max_value=1_000_000,
        initial=USUAL_MINUTES,
    )


def total_field() -> WholeNumberField:
    return WholeNumberField(
        label="Or their check's total",
        required=False,
        min_value=-99,
        max_value=99,
        help_text="For a maker with no sheet. Left empty, the maker's check is rolled for you.",
    )


def degree_field(game: Game) -> forms.TypedChoiceField:
    """In a game with no targets, what is kept of a check is its degree."""
    successes = [(dc, game.dc_words(dc)) for dc in range(1, game.successful_outcomes + 1)]
    return forms.TypedChoiceField(
        label="Or their check's degree",
        required=False,
        choices=[("", "Roll it"), (0, "A failure"), *successes],
        coerce=int,
        empty_value=None,
        help_text="For a maker with no sheet.",
    )


class DeceptionForm(VersionedForm, forms.ModelForm):
    minutes = minutes_field(required=False)
    total = total_field()

    class Meta:
        model = Deception
        fields = ["kind", "question", "honest", "maker", "truth", "minutes", "subfields", "notes"]
        field_classes = {"truth": ProseField, "notes": ProseField}
        labels = {
            "question": "What the players hear or see",
            "honest": "It is true or genuine",
            "truth": "What else they learn on seeing through it",
        }
        help_texts = {
            "honest": "Ask about honest ones too, or being asked would give a lie away.",
            "truth": "For a code, the message.",
        }

    def __init__(
        self, *args: Any, viewer: Member, deception: Deception | None = None, **kwargs: Any
    ) -> None:
        campaign, contests = viewer.campaign, viewer.campaign.game.contests
        blank = Deception(campaign=campaign, kind=next(iter(contests)), minutes=USUAL_MINUTES)
        super().__init__(*args, instance=deception or blank, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["version"].required = deception is not None
        kinds = {key: DECEPTION_KINDS[key] for key in contests}
        fields["kind"].choices = [(key, kind.name) for key, kind in kinds.items()]
        if not campaign.game.has_targets:
            fields["total"] = degree_field(campaign.game)
        if not campaign.game.has(Feature.FORGERIES):
            fields["kind"].widget = forms.HiddenInput()
            fields["question"].label, fields["honest"].label = "What they say", "It is true"
            fields["truth"].help_text = ""
        characters = Character.objects.known_to(viewer)
        makers = {"": "Someone with no sheet", **character_labels(characters)}
        fields["maker"] = PickRow(characters, makers, label="Made by", required=False)
        fields["subfields"] = subfields_field(
            campaign, label="More subfields that count, on either side"
        )
        self.codes = " ".join(key for key, kind in kinds.items() if kind.repeatable)
        self.others = " ".join(key for key, kind in kinds.items() if not kind.repeatable)
        self.is_examined = deception is not None and is_examined(deception)
        if deception:
            self.initial.update(maker=deception.maker, subfields=extra_subfields(deception))
            fields["total"].help_text = "Left empty, the kept check stays unless the maker changes."

    def clean_minutes(self) -> int:
        return self.cleaned_data["minutes"] or 0


class StatementForm(forms.Form):
    question = forms.CharField(label="What they say", max_length=limits.LINE)
    honest = forms.BooleanField(required=False)
    roll_now = forms.BooleanField(required=False)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["characters"] = who_field(viewer, required=False)


class KnowledgeForm(forms.Form):
    total = total_field()

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        catalogue = load_catalogue(viewer.campaign).values()
        self.fields["skill"] = PickRow(
            Skill.objects.filter(campaign=viewer.campaign),
            {str(rule.id): rule.name for rule in catalogue if not (rule.retired or rule.useless)},
            label="The fitting skill",
            help_text="The speaker's check in it is rolled and kept. "
            "A listener uses one way or the other, never both.",
        )
