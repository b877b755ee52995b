"""Reads the planner's rows. Its script sends only those that were touched."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaign import limits
from campaign.forms.versioned import VersionedForm
from campaign.web.pages import cleaned
from characters.forms.fields import LevelField, NameField
from characters.models import Skill, TopicChoice
from characters.services.advancement.plans import Change, bought_words
from characters.services.sheets import Sheet
from rulebook.refusal import Refusal

MOST_ROWS = 200


class PlanForm(VersionedForm):
    """A plan is stale once any skill on the sheet stands otherwise than the planner showed it."""

    over_budget = forms.BooleanField(required=False)

    def __init__(self, *args: Any, sheet: Sheet, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for key, (training, _, _) in sheet.lines.items():
            self._watch(key, training.name, bought_words(sheet, training), *training.topics)
        names = (ability.name for ability in sheet.trained)
        self._watch("skills", "The list of skills", *names)
        # A plan names a level by its place or its price, which an edit to the game can move.
        self._watch("ranks", "The list of ranks", *sheet.game.rank_names)
        self._watch("prices", "The list of prices", *map(str, sheet.game.listed_costs))

    def _watch(self, name: str, label: str, *words: str) -> None:
        self.fields[name] = forms.CharField(label=label, required=False, disabled=True)
        self.initial[name] = ", ".join(words)


class RowForm(forms.Form):
    """Its prefix is an ability key, so it starts with the skill's id."""

    amount = LevelField(
        min_value=0,
        max_value=limits.POINTS,
        error_messages={"required": "Type a number, or 0 to take the skill off the sheet."},
    )
    subject = NameField(required=False)
    # Sent by the blank row of a skill that is bought by subject.
    new_subject = NameField(label="Subject", required=False)
    study = forms.CharField(max_length=limits.LINE, required=False)

    def __init__(self, *args: Any, slots: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for slot in range(slots):
            for part in ("subfield", "first", "second"):
                self.fields[f"{part}{slot}"] = NameField(label=f"Topic {slot + 1}", required=False)


class PlanReader:
    def __init__(self, sheet: Sheet, data: QueryDict) -> None:
        self.sheet, self.data = sheet, data
        self.keys = list(dict.fromkeys(data.getlist("row")))
        if len(self.keys) > MOST_ROWS:
            raise Refusal(f"Save up to {MOST_ROWS} skills at a time.")
        self.slots = sheet.game.topic_slots(sheet.game.highest_level)
        rules = filter(None, (sheet.rules.by_ability_key.get(skill_id_in(k)) for k in self.keys))
        self.skills = {str(s.id): s for s in Skill.objects.filter(id__in=[r.id for r in rules])}
        self.subfields = {str(key): subfield for key, subfield in sheet.rules.subfields.items()}

    def changes(self) -> list[Change]:
        return [self.change(key) for key in self.keys]

    def change(self, key: str) -> Change:
        skill = self.skills.get(skill_id_in(key))
        if skill is None:
            raise Refusal("One of those skills is no longer in the catalogue.")
        try:
            row = cleaned(RowForm(self.data, prefix=key, slots=self.slots))
        except Refusal as refusal:
            raise Refusal(f"{skill}. {refusal}") from refusal
        amount = row["amount"]
        # The amount is the points in the skill or, where none are paid, its level.
        is_level = amount and not self.sheet.character.buys_skills
        return Change(
            skill,
            row["new_subject"] or row["subject"],
            level=amount if is_level else None,
            points=None if is_level else amount,
            topics=tuple(filter(None, (self._topic(row, slot) for slot in range(self.slots)))),
            study=row["study"],
            is_new=bool(row["new_subject"]),
        )

    def _topic(self, row: dict[str, Any], slot: int) -> TopicChoice | None:
        subfield = self.subfields.get(row[f"subfield{slot}"])
        subjects = (row[f"first{slot}"], row[f"second{slot}"])
        if subfield:
            return TopicChoice(subfield, tuple(filter(None, subjects[: subfield.subjects])))
        return TopicChoice(None, subjects[:1]) if subjects[0] else None


def skill_id_in(key: str) -> str:
    return key.partition("_")[0]
