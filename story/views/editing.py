"""Editing a text where it is read. The address names the text, as in `?edit=notes`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaign import limits
from campaign.web.pages import bind, refusals_on
from rulebook.refusal import Refusal
from story.forms.fields import TextForm
from story.services.merging import merge_within

MERGED = "Someone else saved while you were writing. Their words and yours are both here."


class Text(NamedTuple):
    stored: str
    save: Callable[[str], object]
    longest: int = limits.LONG_TEXT


def editable_page(
    request: HttpRequest,
    template: str,
    texts: dict[str, Text],
    context: dict[str, Any],
) -> HttpResponse:
    """Draws a page whose `texts` are in story/editable.html, or saves the one that was sent."""
    key = request.GET.get("edit")
    if len(texts) == 1 and (key is not None or request.method == "POST"):
        (key,) = texts
    if key is None or key not in texts:
        if request.method == "POST":
            raise Refusal("That text cannot be edited here.")
        return render(request, template, context)
    text = texts[key]
    form = bind(request, TextForm, stored=text.stored, longest=text.longest)
    if form.is_valid():
        with refusals_on(form):
            typed = form.cleaned_data["text"]
            merged = merge_within(text.longest, form.cleaned_data["base"], text.stored, typed)
            text.save(merged)
            if merged == typed:
                return redirect(f"{request.path}#text-{key}")
            messages.info(request, MERGED)
            return redirect(request.path)
    editor = {"editing": key, "form": form}
    return render(request, template, context | editor, status=422 if form.errors else 200)
