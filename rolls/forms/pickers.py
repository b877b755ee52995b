"""Fields that choose among hundreds. `{% picker field %}` draws a few choices and a search box."""

from collections import Counter
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from django import forms
from django.db.models import Count

from campaign.models import Campaign, Member
from campaign.text import sort_key
from characters.models import Character, SheetSkill
from characters.models.sheets import CharacterQuerySet
from characters.services.rules.loading import load_rules
from characters.services.sheets import ability_key

GONE = "That is no longer one of the choices."
EVERYONE = "everyone"


class Picker(forms.ChoiceField):
    """`labels` are by value, with the likeliest choices first."""

    is_picker = True
    labels: Mapping[str, str]

    def __init__(self, labels: Mapping[str, str], **kwargs: Any) -> None:
        # Django inspects each choice that it is handed, which for a thousand costs more than the
        # page. Those of a callable are inspected only if they are read.
        super().__init__(choices=lambda: list(self.labels.items()), **kwargs)
        self.labels = labels

    def valid_value(self, value: Any) -> bool:
        return value in self.labels


class PickOne(Picker):
    widget = forms.RadioSelect
    default_error_messages = {"required": "Choose one.", "invalid_choice": GONE}


class PickMany(Picker, forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple
    default_error_messages = {"required": "Choose at least one.", "invalid_choice": GONE}


class PickCharacter(PickOne):
    def __init__(self, among: CharacterQuerySet, **kwargs: Any) -> None:
        super().__init__(character_labels(among), **kwargs)

    def clean(self, value: Any) -> Character | None:
        chosen = super().clean(value)
        return Character.objects.get(id=chosen) if chosen else None


class PickCharacters(PickMany):
    def __init__(self, among: CharacterQuerySet, **kwargs: Any) -> None:
        super().__init__(character_labels(among), **kwargs)

    def clean(self, value: Any) -> list[Character]:
        chosen = Character.objects.filter(id__in=super().clean(value))
        return sorted(chosen, key=lambda character: sort_key(character.name))


class WhoField(PickCharacters):
    """Whom an act is for: some characters by name, or `everyone`.

    Everyone is whoever is playing tonight, unless the caller says otherwise. Never give it an
    initial value that the person did not choose: their tap on a name would take that name out.
    """

    offers_everyone = True

    def __init__(
        self, among: CharacterQuerySet, everyone: CharacterQuerySet | None = None, **kwargs: Any
    ) -> None:
        super().__init__(among, **{"label": "Who", **kwargs})
        self.everyone = among.present() if everyone is None else everyone

    def clean(self, value: Any) -> list[Character]:
        named = [chosen for chosen in value or () if chosen != EVERYONE]
        if named or not value:
            return super().clean(named)
        if not (everyone := sorted(self.everyone.all(), key=sort_key)):
            raise forms.ValidationError("Nobody is playing tonight. Choose by name.")
        return everyone


def who_field(viewer: Member, **kwargs: Any) -> WhoField:
    return WhoField(Character.objects.known_to(viewer).active(), **kwargs)


def character_labels(among: CharacterQuerySet) -> dict[str, str]:
    """Tonight's party and the newest NPCs in turn, so that the first few hold some of each.

    Those who share a name are told apart by their player or their role.
    """
    columns = ("id", "name", "player__name", "role", "playing")
    rows = list(among.order_by("-created_at").values_list(*columns, named=True))
    party = [row for row in rows if row.player__name and row.playing]
    party.sort(key=lambda row: sort_key(row.name))
    npcs = [row for row in rows if not row.player__name]
    in_turn = (row for pair in zip_longest(party, npcs) for row in pair if row)
    names = Counter(row.name for row in rows)
    labels = {}
    for row in (*in_turn, *rows):
        hint = (row.player__name or row.role) if names[row.name] > 1 else ""
        labels[str(row.id)] = f"{row.name} ({hint})" if hint else row.name
    return labels


def ability_labels(campaign: Campaign) -> dict[str, str]:
    """By ability key: the attributes, the skills that most sheets have, and then the rest."""
    rules = load_rules(campaign)
    lines = SheetSkill.objects.filter(campaign=campaign)
    held = lines.values_list("skill", "subject", "subject__name").annotate(sheets=Count("*"))
    labels = {attribute: attribute for attribute in campaign.game.rolled_attributes}
    for skill, subject, subject_name, _ in held.order_by("-sheets", "skill__name", "subject__name"):
        name = rules.skills[skill].name
        labels[ability_key(skill, subject)] = f"{name} [{subject_name}]" if subject else name
    return labels | {key: rule.name for key, rule in rules.by_ability_key.items()}
