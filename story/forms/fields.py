from typing import Any

from django import forms

from campaign import limits
from campaign.forms.fields import ProseField

MARKDOWN_HINT = "Markdown works: **bold**, *italic*, # headings, - lists and > quotations."
LINKS_HINT = "Markdown works. Type [[ to link a page, and paste or drop pictures in."


class MarkdownField(ProseField):
    def __init__(
        self, *, max_length: int = limits.LONG_TEXT, rows: int = 12, **kwargs: Any
    ) -> None:
        kwargs.setdefault("help_text", MARKDOWN_HINT)
        super().__init__(max_length=max_length, required=False, **kwargs)
        self.widget.attrs["rows"] = rows


class LinkedField(MarkdownField):
    """A GM's text, in which editor.js completes links and takes pictures."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"help_text": LINKS_HINT, **kwargs})
        self.widget.attrs["data-editor"] = "pictures"


class TextForm(forms.Form):
    """One text that is edited where it is read."""

    def __init__(self, *args: Any, stored: str, longest: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"text": stored, "base": stored}
        self.fields["text"] = MarkdownField(max_length=longest)
        # The text as the page showed it, which tells this writer's changes from anyone else's.
        self.fields["base"] = MarkdownField(max_length=longest)
        self.fields["base"].widget = forms.HiddenInput()
