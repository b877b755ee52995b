import re
from collections.abc import Iterator
from copy import deepcopy
from difflib import get_close_matches
from functools import cached_property
from itertools import count, takewhile
from typing import Any

from django import forms
from django.urls import reverse

from campaign import limits
from campaign.forms.fields import LineField, WholeNumberField
from campaign.models import Campaign
from campaign.text import fold
from characters.models import Skill
from characters.services.rules.catalogue import Source
from characters.services.sheets import load_catalogue
from rulebook.skills import REQUIRED

WITH_SUBJECT = re.compile(r"(?P<skill>.+?) ?[\[(:](?P<subject>[^\[\]()]*)[\])]?")


class NameField(LineField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=limits.NAME, **kwargs)


class SkillFinder:
    """Finds skills by name. A form's fields share one, so that the catalogue is read once."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def has(self, name: str) -> bool:
        return fold(name) in self._by_name

    def find(self, name: str) -> Skill:
        if rule := self._by_name.get(fold(name)):
            return Skill.objects.get(id=rule.id)
        near = get_close_matches(fold(name), self._by_name, n=1)
        hint = f" Did you mean {self._by_name[near[0]].name}?" if near else ""
        raise forms.ValidationError(f"No skill is called “{name}”.{hint}")

    @cached_property
    def _by_name(self) -> dict[str, Any]:
        return {fold(rule.name): rule for rule in load_catalogue(self.campaign).values()}


class SkillField(NameField):
    """A skill's name, typed or picked from suggestions. A list could hold a thousand.

    Its page includes characters/skill_names.html, which these attributes fill as someone types.
    """

    def __init__(self, skills: SkillFinder, *, or_attribute: bool = False, **kwargs: Any) -> None:
        super().__init__(**{"required": False, **kwargs})
        self.skills = skills
        attributes = skills.campaign.game.attributes if or_attribute else ()
        self.attributes = {fold(name): name for name in attributes}
        self.widget.attrs |= {
            "list": "skill-names",
            "autocomplete": "off",
            "placeholder": "A skill or an attribute" if attributes else "A skill",
            "hx-get": reverse("characters:skill_names", args=[skills.campaign.id]),
            "hx-trigger": "focus, input delay:150ms",
            "hx-target": "#skill-names",
            "hx-sync": "closest form:replace",
        }

    def clean(self, value: Any) -> Source | None:
        if name := super().clean(value):
            return self.attributes.get(fold(name)) or self.skills.find(name)
        return None


class SkillAndSubjectField(SkillField):
    """Gives a skill and its subject, typed as `Riding [horses]` where the skill needs one."""

    def clean(self, value: Any) -> Any:
        name, subject = NameField.clean(self, value), ""
        if not name:
            return None
        if not self.skills.has(name) and (match := WITH_SUBJECT.fullmatch(name)):
            name, subject = match["skill"], match["subject"].strip()
        skill = self.skills.find(name)
        if skill.specialization == REQUIRED and not subject:
            raise forms.ValidationError(f"{skill} needs a subject. Type it as “{skill} [subject]”.")
        return skill, subject


class LevelField(WholeNumberField):
    """A percentile game's books print a level as `60%`."""

    def to_python(self, value: Any) -> int | None:
        return super().to_python(re.sub(r"(?<=\d)\s*%\s*$", "", value) if value else value)


def add_pairs(
    form: forms.Form, name: str, rows: int, skill: SkillField, number: WholeNumberField
) -> None:
    """Adds rows of a skill and a number: `name0` with `name0_number`, and so on."""
    for index in range(rows):
        left, right = deepcopy(skill), deepcopy(number)
        left.label = f"{name.capitalize()} {index + 1}"
        right.label = f"{left.label}: {number.label}"
        form.fields |= {f"{name}{index}": left, f"{name}{index}_number": right}


def pairs_in(data: dict[str, Any], name: str) -> list[tuple[Any, int | None]]:
    """The rows of `add_pairs` in which a skill was picked."""
    return [(data[row], data.get(f"{row}_number")) for row in _rows(data, name) if data[row]]


def refuse_lone_numbers(form: forms.Form, name: str) -> None:
    """A number with no skill beside it would otherwise be dropped without a word."""
    data = form.cleaned_data
    for row in list(_rows(data, name)):
        if not data[row] and data.get(f"{row}_number") is not None:
            form.add_error(row, "Name the skill for this number, or clear the number.")


def _rows(data: dict[str, Any], name: str) -> Iterator[str]:
    return takewhile(data.__contains__, (f"{name}{index}" for index in count()))
