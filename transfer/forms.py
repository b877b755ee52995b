from typing import Any
from zlib import crc32

from django import forms
from django.core import signing
from django.http import QueryDict

from campaign.models import Member
from characters.forms.fields import NameField
from rulebook.refusal import Refusal
from transfer.services.folders.notes import HANDOUT, SCENE
from transfer.services.folders.planning import LEFT_OUT
from transfer.services.reading.files import texts_in, tidy

# A longer text would make the page slow, so it travels packed, and is corrected in its own file.
LONGEST_SHOWN = 100_000
FOLDER_KINDS = {
    "note": "Loose notes",
    "person": "People",
    "place": "Places",
    "group": "Groups",
    "thing": "Things",
    SCENE: "Scenes",
    HANDOUT: "Handouts",
    LEFT_OUT: "Leave it out",
}
SALT = "transfer.forms"


class ImportForm(forms.Form):
    """One form holds the text and every choice about it, so the page is what gets imported."""

    file = forms.FileField(
        label="A text, Markdown, CSV, TSV or xlsx file",
        required=False,
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.md,.xlsx,text/*"}),
    )
    text = forms.CharField(
        label="Or paste it",
        required=False,
        strip=False,
        widget=forms.Textarea(attrs={"rows": 10, "wrap": "off", "class": "font-monospace"}),
    )
    sheet = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    packed = forms.CharField(required=False, widget=forms.HiddenInput)
    answers = forms.CharField(required=False, widget=forms.HiddenInput)
    # The checksum of the text as a file gave it. Any other text has the person's own typing in it.
    from_file = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sheets: dict[str, str] = {}  # the texts that are not on the page, by title
        self.is_shown = True
        self.displaces_typing = False

    def clean_answers(self) -> dict[str, str]:
        """Earlier answers, then any just given. Each is `key=answer`, or `key=` to undo one."""
        pairs = [*self.cleaned_data["answers"].splitlines(), *self._sent("answer")]
        answers = dict(pair.partition("=")[::2] for pair in pairs)
        for name in (name for name in self.data if name.startswith("typed-")):
            answers |= {name.removeprefix("typed-"): words for words in self._sent(name)}
        return {key: answer for key, answer in answers.items() if key and answer}

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        try:
            self.sheets = texts_in(data["file"]) if data["file"] else self._unpacked()
            picked = next((t for t in self._sent("pick_sheet") if t in self.sheets), None)
            if data["file"] or picked is not None or not data["text"].strip():
                self.choose_sheet(picked or data["sheet"])
            data["text"] = tidy(data["text"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        if not data["text"].strip():
            raise forms.ValidationError("Choose a file that has something in it, or paste text.")

    def choose_sheet(self, title: str) -> None:
        title = title if title in self.sheets else next(iter(self.sheets), "")
        data, text = self.cleaned_data, self.sheets.get(title, "")
        self.displaces_typing |= _checksum(data["text"]) not in (data["from_file"], _checksum(text))
        data |= {"sheet": title, "text": text, "from_file": _checksum(text)}

    def show_as_read(self) -> None:
        """A file's text takes the place of what was pasted, so that it can be corrected there."""
        data = self.cleaned_data
        self.is_shown = len(data["text"]) <= LONGEST_SHOWN
        is_packed = len(self.sheets) > 1 or not self.is_shown
        sheets = self.sheets | {data["sheet"]: data["text"]}
        self.data = dict(
            self.data.items(),
            text=data["text"] if self.is_shown else "",
            sheet=data["sheet"],
            from_file=data["from_file"],
            packed=signing.dumps(sheets, salt=SALT, compress=True) if is_packed else "",
            answers="\n".join(f"{key}={answer}" for key, answer in data["answers"].items()),
        )
        self["text"].label = "The text" if self.is_shown else "Or paste another text"
        self["file"].label = "Or another file"
        mark = "data-sets-draft-aside" if self.displaces_typing else "data-replaces-draft"
        self.fields["text"].widget.attrs[mark] = True

    @property
    def options(self) -> dict[str, Any]:
        """What the importer takes beyond its text and the answers."""
        return {}

    def _unpacked(self) -> dict[str, str]:
        try:
            packed = self.cleaned_data["packed"]
            return signing.loads(packed, salt=SALT) if packed else {}
        except signing.BadSignature as error:
            raise Refusal("Choose the file again.") from error

    def _sent(self, name: str) -> list[str]:
        values = self.data.getlist(name) if isinstance(self.data, QueryDict) else []
        return [line for value in values for line in value.splitlines() if "\0" not in line]


def _checksum(text: str) -> str:
    """Blind to white space, which a browser changes."""
    return str(crc32("".join(text.split()).encode()))


class AdventureImportForm(ImportForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].label = "A Markdown or text file"


class SheetImportForm(ImportForm):
    name = NameField(label="The character's name, in place of the file's", required=False)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if viewer.is_gm:
            self.fields["player"] = forms.ModelChoiceField(
                viewer.campaign.members.filter(removed=False),
                required=False,
                empty_label="As in the file, or else an NPC",
            )

    @property
    def options(self) -> dict[str, Any]:
        player = self.cleaned_data.get("player")
        return {"name": self.cleaned_data["name"], "player": player, "chosen": bool(player)}


class ArchiveForm(forms.Form):
    archive = forms.FileField(widget=forms.FileInput(attrs={"accept": ".zip"}))


class FolderForm(forms.Form):
    """The zip is sent once. The preview's forms then name it by `upload`."""

    file = forms.FileField(
        label="A zipped folder, or one Markdown file",
        required=False,
        widget=forms.FileInput(attrs={"accept": ".zip,.md,.markdown,.txt"}),
    )
    upload = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        if not (self.errors or any(self.cleaned_data.values())):
            self.add_error("file", "Choose a file.")

    def has_previewed(self, handout_shelves: list[str]) -> bool:
        """Only as handouts do notes gain a text for players, which the GM must have seen."""
        return all(f"previewed-{key}" in self.data for key in handout_shelves)

    @property
    def choices(self) -> dict[str, str]:
        """What each folder is to become, by its key."""
        return {
            name.removeprefix("folder-"): kind
            for name, kind in self.data.items()
            if name.startswith("folder-") and kind in FOLDER_KINDS
        }
