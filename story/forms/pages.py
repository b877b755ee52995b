import re
from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import LineField
from campaign.forms.versioned import VersionedForm
from campaign.models import Member
from characters.models import Character, Page
from story.forms.fields import LinkedField


class NamesField(LineField):
    """Cleans to a list. A name with a comma in it goes in quotation marks."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            max_length=limits.OTHER_NAMES * (limits.NAME + 4), required=False, **kwargs
        )

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return ", ".join(f'"{name}"' if re.search("[,;，、]", name) else name for name in value)
        return value

    def clean(self, value: Any) -> list[str]:
        names = re.findall(r'\s*(?:["“]([^"“”]+)["”]|([^,;，、]+))', super().clean(value))
        return [name for quoted, plain in names if (name := (quoted or plain).strip())]


class PageFields(forms.Form):
    name = LineField(max_length=limits.NAME)
    kind = forms.ChoiceField(choices=Page.Kind.choices, label="Kind of page")
    role = LineField(
        label="In a few words",
        max_length=limits.NAME,
        required=False,
        help_text="Such as Apothecary, or A smugglers’ inn. Players read it with the name.",
    )
    other_names = NamesField(
        help_text="With commas between. They link to this page for you, and never for players."
    )


class NewPageForm(PageFields):
    description = LinkedField(
        label="What players read", max_length=limits.PAGE_TEXT, help_text="", rows=3
    )
    gm_notes = LinkedField(label="For the GM", max_length=limits.PAGE_TEXT, rows=6)

    field_order = ["name", "kind", "role", "description", "gm_notes"]


class PageForm(PageFields, VersionedForm):
    """The two texts are edited on the page itself."""

    def __init__(self, *args: Any, page: Page, **kwargs: Any) -> None:
        initial = {"name": page.name, "kind": page.kind, "role": page.role}
        other_names = [alias.name for alias in page.aliases.all()]
        super().__init__(*args, initial={**initial, "other_names": other_names}, **kwargs)
        self.fields["name"].help_text = "Links to its old name will still lead here."
        if page.character_id:
            del self.fields["kind"]


class ReaderForm(forms.Form):
    """The character whose Show or Hide button was pressed."""

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["character"] = forms.ModelChoiceField(
            Character.objects.known_to(viewer).with_players(),
            required=False,
            error_messages={"invalid_choice": "They are no longer in the party."},
        )
