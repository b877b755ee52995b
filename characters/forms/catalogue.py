from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import LiveCheckboxes, ProseField, WholeNumberField
from campaign.forms.versioned import VersionedForm
from campaign.models import Campaign
from campaign.text import sort_key
from characters.forms.fields import (
    NameField,
    SkillField,
    SkillFinder,
    add_pairs,
    pairs_in,
    refuse_lone_numbers,
)
from characters.models import CharacterClass, Skill, SkillLink, Subfield
from characters.services.rules.catalogue import Source
from rulebook.game import Feature
from rulebook.skills import OPTIONAL, REQUIRED

MOST_SUGGESTIONS = 200
SPARE_DEFAULTS = 2
MOST_TRADEMARK_BOXES = 120
SPECIALIZATIONS = [
    ("", "By approval: +1 on topic, −2 off it"),
    (OPTIONAL, "Optional: +3 on topic, −1 off it"),
    (REQUIRED, "Required: each subject is bought separately"),
]


class ProposalForm(forms.Form):
    """The part of a skill that a player can propose."""

    name = NameField()
    type = forms.ChoiceField()
    specialization = forms.ChoiceField(choices=SPECIALIZATIONS, required=False)
    useless = forms.BooleanField(
        label="A useless skill",
        required=False,
        initial=True,
        help_text="So narrow that its checks gain half its bonus again. You invent its subfields.",
    )
    description = ProseField(label="What it covers", required=False)

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        game = campaign.game
        self.fields["type"] = forms.ChoiceField(
            label=game.type_name.capitalize(), choices=[("", "Choose"), *game.skill_types.items()]
        )
        offered = {
            "type": bool(game.skill_types),
            "specialization": game.has(Feature.SPECIALIZATIONS),
            "useless": game.has(Feature.USELESS_SKILLS),
        }
        self.fields = {
            name: field for name, field in self.fields.items() if offered.get(name, True)
        }


class SkillForm(ProposalForm, VersionedForm):
    ASKED_FIRST = {"version", "name", "type", "specialization", "useless", "description", "base"}
    fold_label = "More about it"
    PLAIN = (
        "name",
        "type",
        "specialization",
        "useless",
        "description",
        "base",
        "combat",
        "retired",
    )

    def __init__(self, *args: Any, skill: Skill, **kwargs: Any) -> None:
        stored = {name: getattr(skill, name) for name in self.PLAIN}
        super().__init__(*args, campaign=skill.campaign, initial=stored, **kwargs)
        game = skill.campaign.game
        if game.has(Feature.SPECIALIZATIONS):
            self._add_suggestions(skill)
        if game.has(Feature.BASE_LEVELS):
            self.fields["base"] = WholeNumberField(
                min_value=-game.highest_level,
                max_value=game.highest_level,
                required=False,
                help_text=f"The {game.level_name} of someone who has no training in it.",
            )
        if game.has(Feature.COMBAT_SKILLS):
            self.fields["combat"] = forms.BooleanField(
                label="A weapon or combat skill",
                required=False,
                help_text="Its row on a sheet offers fighting blind and throwing.",
            )
        if game.has(Feature.DEFAULTS):
            self._add_links(skill)
        self.fields["retired"] = _retired_field("It can rise no further.")
        self.folded = self.fields.keys() - self.ASKED_FIRST

    def clean(self) -> None:
        refuse_lone_numbers(self, "default")

    def clean_base(self) -> int:
        return self.cleaned_data["base"] or 0

    def clean_suggestions(self) -> str:
        names = [
            name for line in self.cleaned_data["suggestions"].split("\n") if (name := line.strip())
        ]
        if len(names) > MOST_SUGGESTIONS or any(len(name) > limits.NAME for name in names):
            raise forms.ValidationError(
                f"Keep to {MOST_SUGGESTIONS} lines of {limits.NAME} characters."
            )
        return "\n".join(names)

    @property
    def edits(self) -> dict[str, Any]:
        data = self.cleaned_data
        edits = {name: data[name] for name in self.PLAIN if name in data}
        if "suggestions" in data:
            edits["suggestions"] = data["suggestions"].splitlines()
        if "default0" in data:
            edits["defaults"] = [(source, by or 0) for source, by in pairs_in(data, "default")]
            edits["caps"] = [cap for cap, _ in pairs_in(data, "cap")]
        return edits

    def _add_suggestions(self, skill: Skill) -> None:
        self.fields["suggestions"] = ProseField(
            label="Suggested subjects", required=False, help_text="One on each line."
        )
        suggested = skill.specializations.select_related("subject")
        self.initial["suggestions"] = "\n".join(map(str, suggested))

    def _add_links(self, skill: Skill) -> None:
        names, links = SkillFinder(skill.campaign), skill.links.select_related("source")
        defaults: list[tuple[Source | None, int | None]] = [
            (link.attribute or link.source, link.modifier)
            for link in links
            if link.kind == SkillLink.Kind.DEFAULT
        ]
        defaults += [(None, None)] * SPARE_DEFAULTS
        modifier = WholeNumberField(min_value=-99, max_value=99, required=False, label="modifier")
        add_pairs(self, "default", len(defaults), SkillField(names, or_attribute=True), modifier)
        for index, (source, by) in enumerate(defaults):
            self.initial.update({f"default{index}": source, f"default{index}_number": by})
        caps = [link.source for link in links if link.kind == SkillLink.Kind.CAP]
        for index, cap in enumerate([*caps, None]):
            self.fields[f"cap{index}"] = SkillField(names, label=f"Cap {index + 1}")
            self.initial[f"cap{index}"] = cap
        self.fields["cap0"].help_text = "The skill is never rolled above the best of its caps."


class SubfieldForm(VersionedForm):
    name = NameField()
    subjects = forms.TypedChoiceField(
        label="Named when taken",
        coerce=int,
        choices=[(0, "Nothing"), (1, "One subject: a specific subfield"), (2, "Two subjects")],
    )
    needs_cybergems = forms.BooleanField(label="Only with Cybergems", required=False)
    cybergems_name = NameField(label="Its name with Cybergems, if different", required=False)

    def __init__(self, *args: Any, subfield: Subfield, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not subfield.campaign.game.has(Feature.CYBERGEMS):
            del self.fields["needs_cybergems"], self.fields["cybergems_name"]
        self.fields["retired"] = _retired_field("Nobody else can take it.")
        self.initial = {name: getattr(subfield, name) for name in self.fields if name != "version"}


class ClassForm(VersionedForm):
    name = NameField()

    def __init__(self, *args: Any, character_class: CharacterClass, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        held = list(character_class.trademarks.all())
        skills = Skill.objects.filter(campaign=character_class.campaign)
        # A long catalogue gets boxes only for the class's own, and more are added by name.
        is_long = skills.count() > MOST_TRADEMARK_BOXES
        self.fields["trademarks"] = boxes = forms.ModelMultipleChoiceField(
            skills,
            label="Trademark skills",
            required=False,
            widget=LiveCheckboxes,
            help_text="Characters of other classes pay double for these.",
        )
        listed = sorted(held if is_long else skills, key=sort_key)
        boxes.choices = [(skill.id, skill.name) for skill in listed]
        if is_long:
            names = SkillFinder(character_class.campaign)
            self.fields["another"] = SkillField(names, label="Another trademark skill")
        self.fields["retired"] = _retired_field("Nobody else can join it.")
        self.initial = {
            "name": character_class.name,
            "trademarks": held,
            "retired": character_class.retired,
        }

    @property
    def edits(self) -> dict[str, Any]:
        edits = self.values
        if another := edits.pop("another", None):
            edits["trademarks"] = [*edits["trademarks"], another]
        return edits


def _retired_field(effect: str) -> forms.BooleanField:
    return forms.BooleanField(required=False, help_text=f"Sheets that have it keep it. {effect}")
