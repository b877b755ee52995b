from collections.abc import Collection
from typing import Any

from django import forms
from django.db.models import Q
from django.utils.html import format_html

from campaign import limits
from campaign.forms.fields import ProseField, WholeNumberField
from campaign.forms.versioned import VersionedForm
from campaign.models import Campaign, Member
from campaign.text import fold
from characters.forms.fields import (
    LevelField,
    NameField,
    SkillAndSubjectField,
    SkillField,
    SkillFinder,
    add_pairs,
    pairs_in,
    refuse_lone_numbers,
)
from characters.models import Character, CharacterClass
from characters.services.advancement.plans import Change
from characters.services.npcs import preset_levels
from characters.services.traits import LARGEST_REGIMENT, traits_of
from rulebook.game import Feature

TYPED_LEVELS = 4
ROLE_HINT = "Such as “Runs the night shift”. Whoever knows the name sees this."


class TraitsForm(forms.Form):
    """A name and the traits of the campaign's game. An empty number keeps its initial value."""

    name = NameField()
    # Fields that few people need, which wait in a fold with this label.
    folded: Collection[str] = ()
    fold_label = ""

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.usual = traits_of(Character(campaign=campaign))
        for name, attribute in campaign.game.attributes.items():
            self._add_number(attribute.key, attribute.lowest, attribute.highest, label=name)
            self.fields[attribute.key].widget.attrs["data-attribute"] = True
        if campaign.game.classes:
            held = getattr(self.initial.get("character_class"), "id", None)
            self.fields["character_class"] = forms.ModelChoiceField(
                CharacterClass.objects.filter(Q(retired=False) | Q(id=held), campaign=campaign),
                label="Class",
                required=False,
                empty_label="No class",
                help_text="Another class's trademark skills cost double.",
            )
        if campaign.game.has(Feature.REGIMENTS):
            hint = "Leave it at 1 for one character. Identical minions pay for the first four."
            self._add_number("regiment_size", 1, LARGEST_REGIMENT, help_text=hint)

    @property
    def trait_names(self) -> list[str]:
        return [name for name in self.usual if name in self.fields]

    @property
    def traits(self) -> dict[str, Any]:
        traits = {name: self.cleaned_data[name] for name in self.trait_names}
        return {n: v for n, v in traits.items() if v is not None or n == "character_class"}

    def _add_number(self, name: str, lowest: int, highest: int, **words: str) -> None:
        self.fields[name] = WholeNumberField(
            min_value=lowest, max_value=highest, required=False, initial=self.usual[name], **words
        )


class NewCharacterForm(TraitsForm):
    fold_label = "It is a regiment"

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, campaign=viewer.campaign, **kwargs)
        self.folded = self.fields.keys() & {"regiment_size"}
        if viewer.is_gm:
            self.fields["player"] = _player_field(viewer.campaign, required=False)
            self.fields["new_player"] = NameField(
                label="Or a player who has no account",
                required=False,
                help_text="Type their name. You keep the sheet for them.",
            )
            self.order_fields(["name", "player", "new_player"])

    def clean(self) -> None:
        data = self.cleaned_data
        if "player" in data and bool(data["player"]) == bool(data.get("new_player")):
            self.add_error("player", "Choose a player or name a new one, but not both.")


class NpcForm(TraitsForm):
    role = NameField(required=False, help_text=ROLE_HINT)
    fold_label = "More skills and numbers"

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, campaign=campaign, **kwargs)
        game, skills = campaign.game, SkillFinder(campaign)
        self.presets = game.npc_presets
        self.fields.pop("character_class", None)
        if self.presets:
            presets = [("", "None"), *((key, preset.name) for key, preset in self.presets.items())]
            self.fields["preset"] = forms.ChoiceField(choices=presets, required=False)
            self.fields["known_for"] = SkillField(skills, label="The preset's skill")
        self.order_fields(["name", "role", "preset", "known_for"])
        lowest = -game.highest_level if game.has_bonuses and game.is_editable else 1
        level = LevelField(
            min_value=lowest, max_value=game.highest_level, required=False, label=game.level_name
        )
        add_pairs(self, "skill", TYPED_LEVELS, SkillAndSubjectField(skills), level)
        self.fields["shown"] = forms.BooleanField(
            label="Show the name to players now", required=False
        )
        self.folded = self.fields.keys() - {"name", "role", "skill0", "skill0_number", "shown"}

    def clean(self) -> None:
        data = self.cleaned_data
        refuse_lone_numbers(self, "skill")
        if "known_for" in data and bool(data.get("preset")) != bool(data["known_for"]):
            self.add_error("known_for", "A preset and its skill go together: choose both.")
        if not self.errors and any(level is None for _, level in pairs_in(data, "skill")):
            raise forms.ValidationError("Type a level beside each skill that you picked.")
        typed = [(skill, fold(subject)) for (skill, subject), _ in pairs_in(data, "skill")]
        if twice := next((key[0] for key in typed if typed.count(key) > 1), None):
            raise forms.ValidationError(f"{twice} is there twice.")

    @property
    def levels(self) -> list[Change]:
        data = self.cleaned_data
        preset = self.presets.get(data.get("preset", ""))
        by_preset = preset_levels(preset, data["known_for"]) if preset else []
        typed = pairs_in(data, "skill")
        return [*by_preset, *(Change(skill, subject, level) for (skill, subject), level in typed)]


class EditCharacterForm(TraitsForm, VersionedForm):
    WORDS = ("name", "role", "description", "notes", "gm_notes")

    def __init__(self, *args: Any, viewer: Member, character: Character, **kwargs: Any) -> None:
        stored = {name: getattr(character, name) for name in self.WORDS}
        stored |= traits_of(character)
        super().__init__(*args, campaign=viewer.campaign, initial=stored, **kwargs)
        if not viewer.is_gm and character.status == Character.Status.IN_PLAY:
            self.fields["why"] = forms.CharField(
                label="Why, if you changed any of these",
                max_length=limits.LINE,
                required=False,
                help_text="In play, the GM approves such a change. A new name needs no approval.",
            )
        for request in character.requests.waiting().select_related("character_class"):
            for name in request.traits.keys() & self.fields.keys():
                self.fields[name].help_text = format_html("Waiting for the GM: {}", request)
        self.fields["role"] = NameField(required=False, help_text=ROLE_HINT)
        self.fields["description"] = ProseField(
            required=False, help_text="Whoever knows the name can read this."
        )
        self.fields["notes"] = ProseField(
            required=False, help_text="Anyone who can read the sheet can read these."
        )
        if viewer.is_gm:
            self.fields["gm_notes"] = ProseField(
                label="GM notes", required=False, help_text="No player ever sees these."
            )

    @property
    def values(self) -> dict[str, Any]:
        return {n: v for n, v in super().values.items() if n not in self.usual} | self.traits


class StatusForm(forms.Form):
    status_line = NameField(label="Status", required=False)


class HandOverForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["player"] = _player_field(campaign, label="New player")


class PracticeForm(forms.Form):
    subject = NameField(required=False, help_text="Only for a skill that is bought by subject.")

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["skill"] = SkillField(SkillFinder(campaign), required=True)
        self.order_fields(["skill"])
        if not campaign.game.has(Feature.SPECIALIZATIONS):
            del self.fields["subject"]


def _player_field(campaign: Campaign, **options: Any) -> forms.ModelChoiceField:
    players = campaign.members.filter(removed=False)
    return forms.ModelChoiceField(players, empty_label="Choose a player", **options)
