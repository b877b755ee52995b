"""Editing a text where it is read. The address names each open text, as in `?edit=notes`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from campaign import limits
from campaign.web.pages import refusals_on
from rulebook.refusal import Refusal
from story.forms.fields import TextForm
from story.services.merging import both_changed_a_line, merge_within

MERGED = "Someone else saved while you were writing. Their words and yours are both here."
CHECK_FIRST = (
    "Someone else changed the same line while you were writing, so here are both wordings. "
    "Players will read this: check it, then save again."
)


class Text(NamedTuple):
    stored: str
    save: Callable[[str], object]
    longest: int = limits.LONG_TEXT
    may_leak: bool = False  # a GM is writing it, and players read it


class Editor(NamedTuple):
    key: str
    form: TextForm
    save_query: str  # which names this text first
    close_query: str  # which leaves the other editors open


def editable_page(
    request: HttpRequest,
    template: str,
    texts: dict[str, Text],
    context: dict[str, Any],
) -> HttpResponse:
    """Draws a page whose `texts` are in story/editable.html, or saves the one that was sent."""
    keys = [key for key in dict.fromkeys(request.GET.getlist("edit")) if key in texts]
    if len(texts) == 1 and ("edit" in request.GET or request.method == "POST"):
        keys = list(texts)
    if request.method == "POST" and not keys:
        raise Refusal("That text cannot be edited here.")
    editors = [_editor(request, key, texts[key], keys) for key in keys]
    if editors and (form := editors[0].form).is_valid():
        text, back = texts[keys[0]], request.path + editors[0].close_query
        with refusals_on(form):
            base, typed = form.cleaned_data["base"], form.cleaned_data["text"]
            merged = merge_within(text.longest, base, text.stored, typed)
            if (
                text.may_leak
                and merged != text.stored
                and both_changed_a_line(base, text.stored, typed)
            ):
                form.data = {"text": merged, "base": text.stored}
                raise Refusal(CHECK_FIRST)
            text.save(merged)
            if merged == typed:
                return redirect(f"{back}#text-{keys[0]}")
            messages.info(request, MERGED)
            return redirect(back)
    status = 422 if editors and editors[0].form.errors else 200
    return render(request, template, context | {"editing": keys, "editors": editors}, status=status)


def _editor(request: HttpRequest, key: str, text: Text, open_keys: list[str]) -> Editor:
    data = request.POST if request.method == "POST" and key == open_keys[0] else None
    form = TextForm(data, stored=text.stored, longest=text.longest, auto_id=f"%s-{key}")
    others = [other for other in open_keys if other != key]
    return Editor(key, form, _opening([key, *others]), _opening(others))


def _opening(keys: list[str]) -> str:
    return f"?{urlencode({'edit': keys}, doseq=True)}" if keys else ""
