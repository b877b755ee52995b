"""A form that refuses a stale save, says what changed and keeps the typing."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from zlib import crc32

from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import Truncator

from rulebook.refusal import Refusal

LONGEST_QUOTE = 200


class VersionedForm(forms.Form):
    """Its `initial` is the row as it now stands, and its version a digest of each field.

    A counter on the row would move when the GM edits private notes, and so tell the player.
    """

    version = forms.CharField(widget=forms.HiddenInput)

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "version":
            return " ".join(_digest(name, value) for name, value in self._stored.items())
        return self._typed.get(field_name, super().get_initial_for_field(field, field_name))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._typed: dict[str, Any] = {}
        self._unshown: set[str] = set()

    def full_clean(self) -> None:
        """A field that the page never had, such as a new member's, is neither stale nor saved."""
        shown = {digest.rpartition(":")[0] for digest in self.data.get("version", "").split()}
        if shown & self._stored.keys():
            self._unshown = self._stored.keys() - shown
        for name in self._unshown:
            self.fields[name].disabled = True  # so it cleans to what is stored
        super().full_clean()

    @property
    def values(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "version"}

    def refuse_if_stale(self, *, ignoring: Collection[str] = ()) -> None:
        seen = self.cleaned_data["version"].split()
        missed = {
            name: value
            for name, value in self._stored.items()
            if name not in {*self._unshown, *ignoring} and _digest(name, value) not in seen
        }
        if not missed:
            return
        # Shown again unbound: what was typed, over what has been saved since.
        self._typed = {
            n: self[n].data
            for n, value in self.values.items()
            if not self.fields[n].disabled and _digest(n, value) not in seen
        }
        self.is_bound = False
        for name in self._unshown:
            self.fields[name].disabled = False
        changes = "; ".join(self._change(name, value) for name, value in missed.items())
        raise Refusal(
            f"Someone saved this while you were editing. {changes}. "
            "Your typing is kept: check it, then save again."
        )

    def _change(self, name: str, value: Any) -> str:
        """What the next save would replace is quoted whole, since it will be nowhere else."""
        if name in self._typed:
            return f"{self[name].label} is now “{_words(value)}”, which yours would replace"
        return f"{self[name].label} is now “{Truncator(_words(value)).chars(LONGEST_QUOTE)}”"

    @property
    def _stored(self) -> dict[str, Any]:
        return {name: self.initial[name] for name in self.fields if name in self.initial}


def _digest(name: str, value: Any) -> str:
    return f"{name}:{crc32(_words(value).encode())}"


def _words(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, datetime):  # one moment reads alike, whether it was typed or stored
        return date_format(timezone.localtime(value), "j M Y, H:i")
    if isinstance(value, list | tuple | QuerySet):
        return ", ".join(map(_words, value))
    return "" if value is None else str(value)
