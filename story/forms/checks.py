from typing import Any

from campaign.forms.fields import LineField
from campaign.forms.versioned import VersionedForm
from campaign.models import Member
from characters.services.sheets import ability_key
from rolls.forms.calls import MOST_OPTIONS, MadeUpCheckForm
from story.models import PreparedCheck, PreparedOption


class PreparedCheckForm(MadeUpCheckForm, VersionedForm):
    task = LineField(label="What they are trying")

    def __init__(self, *args: Any, viewer: Member, check: PreparedCheck, **kwargs: Any) -> None:
        self.check, options = check, list(check.options.select_related("skill", "subject"))
        self.spellings = {option.subject_id: option.spelling for option in options}
        initial = {name: getattr(check, name) for name in ("task", "action_cost", "visibility")}
        rows = max(MOST_OPTIONS, len(options))
        super().__init__(*args, viewer=viewer, rows=rows, initial=initial, **kwargs)
        for row in self.rows[1:]:
            self._offer(row, "", "(None)")
        for row, option in enumerate(options):
            key = option.attribute or ability_key(option.skill_id, option.subject_id)
            self._offer(row, key, str(option))  # its subject may be on no sheet
            stored = {
                "skill": key,
                "dc": option.dc,
                "difficulty": option.difficulty,
                "edge": option.edge or None,
                "modifier": option.modifier or None,
            }
            self.initial.update({f"{name}{row}": v for name, v in stored.items() if v != ""})

    def parts(self) -> tuple[PreparedCheck, list[PreparedOption]]:
        for name, value in self.check_fields().items():
            setattr(self.check, name, value)
        options = [PreparedOption(**fields) for fields in self.option_fields()]
        for option in options:
            option.spelling = self.spellings.get(option.subject_id, "")
        return self.check, options

    def _offer(self, row: int, key: str, label: str) -> None:
        field: Any = self.fields[f"skill{row}"]
        field.labels = {key: label} | field.labels
