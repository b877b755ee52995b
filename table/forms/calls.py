"""The call bar under the party grid."""

from typing import Any
from uuid import UUID

from django import forms

from campaign import limits
from campaign.forms.fields import ListField
from campaign.models import Member
from characters.models import Character
from characters.services.sheets import load_sheets
from rolls.forms.circumstances import ChipsForm
from rolls.forms.pickers import who_field
from rolls.services.checks import Circumstances
from rolls.services.other_rolls import Side
from rulebook.refusal import Refusal

MOST_SKILLS = 12


class CellField(forms.CharField):
    """`character:ability`, as the id of the one and the key of the other."""

    def clean(self, value: Any) -> tuple[UUID, str] | None:
        if not (text := super().clean(value)):
            return None
        character_id, _, key = text.partition(":")
        return forms.UUIDField().clean(character_id), key


class CallBarForm(ChipsForm):
    """A ticked row is for all the `characters`, and a ticked cell for its own character alone."""

    rows = ListField(forms.CharField())
    cells = ListField(CellField(), label="Cell")
    on_topic = ListField(CellField())
    against = CellField(required=False)
    opposed = forms.BooleanField(required=False)
    task = forms.CharField(label="What for", max_length=limits.LINE, required=False)
    roll_now = forms.BooleanField(required=False)

    def __init__(self, *args: Any, viewer: Member) -> None:
        super().__init__(*args, viewer=viewer)
        self.fields["characters"] = who_field(viewer, required=False)

    def cells_ticked(self) -> list[tuple[Character, str]]:
        data = self.cleaned_data
        keys = {*data["rows"], *(key for _, key in data["cells"])}
        if not keys:
            raise Refusal("Tap a skill, or one character’s level, first.")
        if len(keys) > MOST_SKILLS:
            raise Refusal(f"A call offers {MOST_SKILLS} skills at most.")
        rows = ((who.id, key) for key in dict.fromkeys(data["rows"]) for who in data["characters"])
        return self._with_characters(list(dict.fromkeys([*data["cells"], *rows])))

    def terms(self) -> dict[str, Any]:
        data, circumstances = self.cleaned_data, self.circumstances()
        return {
            "task": data["task"],
            "visibility": circumstances.visibility,
            "dc": circumstances.dc,
            "difficulty": data.get("difficulty", ""),
            "modifier": data["modifier"] or 0,
            "edge": circumstances.edge,
            "on_topic": set(data["on_topic"]),
            "roll_now": data["roll_now"],
        }

    def sides(self) -> list[Side]:
        """The bar's difficulty and modifier are for those ticked, not for an NPC they oppose."""
        data, ticked = self.cleaned_data, self.cells_ticked()
        cells = list(ticked)
        if data["against"]:
            npc_id, key = data["against"]
            cells += self._with_characters([(npc_id, key or ticked[0][1])])
        if len(cells) != 2:
            raise Refusal("An opposed check has two sides. Tick two levels, or one against an NPC.")
        loaded = load_sheets(self.viewer.campaign, [character for character, _ in cells])
        sheets, usual = {sheet.character: sheet for sheet in loaded}, self.circumstances()
        return [
            (
                character,
                sheets[character].ability(key),
                Circumstances(
                    on_topic=(character.id, key) in data["on_topic"],
                    modifiers=usual.modifiers if (character, key) in ticked else (),
                    edge=usual.edge if (character, key) in ticked else 0,
                    visibility=usual.visibility,
                ),
            )
            for character, key in cells
        ]

    def _with_characters(self, cells: list[tuple[UUID, str]]) -> list[tuple[Character, str]]:
        wanted = {character_id for character_id, _ in cells}
        by_id = {character.id: character for character in self.cleaned_data["characters"]}
        if others := wanted - by_id.keys():
            by_id |= Character.objects.known_to(self.viewer).active().in_bulk(others)
        if not cells or wanted - by_id.keys():
            raise Refusal("Choose characters who are in the campaign and not retired.")
        return [(by_id[character_id], key) for character_id, key in cells]
