"""What is typed into the GM's box."""

import re
from dataclasses import dataclass

from django import forms

from campaign import limits
from campaign.forms.fields import ListField
from campaign.models import Campaign
from characters.forms.characters import TYPED_LEVELS, NpcForm
from characters.forms.fields import WITH_SUBJECT, SkillFinder
from rulebook.defined.skill_lists import attribute_called
from rulebook.refusal import Refusal

MOST_WORDS_IN_A_NAME = 5
COMMAS = re.compile("[,;，、،]")
LEVEL = re.compile(r"(?P<skill>\D+?):? ?(?P<level>(?P<sign>[+\-−]?)\d{1,3})(?: ?%)?\.?")
AGE = re.compile(r"aged?:? \d+|\d+ years old", re.IGNORECASE)


class BoxForm(forms.Form):
    """The words in the GM's box, and what the GM has chosen for those words."""

    # The reply repeats them exactly, so that the page can tell which words it is for.
    words = forms.CharField(max_length=limits.TEXT, required=False, strip=False)
    as_question = forms.BooleanField(required=False)
    picked = forms.CharField(required=False)  # a fact's or an NPC's id, or NEW_DETAIL
    characters = ListField(forms.CharField())
    skills = ListField(forms.CharField(required=False))


class BoxWordsForm(forms.Form):
    words = forms.CharField(label="The words", max_length=limits.TEXT)


class OffScriptForm(forms.Form):
    title = forms.CharField(max_length=limits.LINE, required=False)


@dataclass(frozen=True)
class TypedNpc:
    """`Mother Quince, apothecary, Nature +4`, taken apart."""

    name: str
    role: str
    gm_notes: str  # numbers that the sheet has no place for, which players must not read
    levels: list[tuple[str, str]]  # each a skill or an attribute, and its level

    def form(self, campaign: Campaign) -> NpcForm:
        """The full form for a new NPC, filled in, so that the same rules hold."""
        attributes = campaign.game.attributes
        data = {"name": self.name, "role": self.role}
        data |= {attributes[name].key: level for name, level in self.levels if name in attributes}
        skills = [(name, level) for name, level in self.levels if name not in attributes]
        if len(skills) > TYPED_LEVELS:
            raise Refusal(f"Give {TYPED_LEVELS} skills at most here, and add more on the sheet.")
        for row, (name, level) in enumerate(skills):
            data |= {f"skill{row}": name, f"skill{row}_number": level}
        return NpcForm(data, campaign=campaign)


def read_npc(campaign: Campaign, words: str) -> TypedNpc | None:
    """Returns None unless the words could be a new person's name, with any role and levels."""
    name, *parts = (" ".join(part.split()) for part in COMMAS.split(words))
    if not 1 <= len(name.split()) <= MOST_WORDS_IN_A_NAME or len(words) > limits.LINE:
        return None
    skills, attributes = SkillFinder(campaign), {name: name for name in campaign.game.attributes}

    def is_level(match: re.Match[str]) -> bool:
        """`HP 7` is no level, but `Natuer +4` is a skill with a slip in it."""
        with_subject = WITH_SUBJECT.fullmatch(match["skill"])
        names = [match["skill"], *([with_subject["skill"]] if with_subject else [])]
        is_named = any(skills.has(n) or attribute_called(n, attributes) for n in names)
        return bool(match["sign"]) or is_named

    role, gm_notes, levels = [], [], []
    for part in filter(None, parts):
        if (match := LEVEL.fullmatch(part)) and is_level(match):
            typed = match["skill"]
            attribute = "" if skills.has(typed) else attribute_called(typed, attributes)
            levels.append((attribute or typed, match["level"]))
        elif any(map(str.isdigit, part)) and not AGE.fullmatch(part):
            gm_notes.append(part)
        else:
            role.append(part)
    first, last = name.split()[0], name.split()[-1]
    if not levels and not (first[0].isupper() and last[0].isupper() and last[-1].isalpha()):
        return None
    return TypedNpc(name, ", ".join(role), ", ".join(gm_notes), levels)
