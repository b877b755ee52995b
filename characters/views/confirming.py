"""The page on which someone agrees to what an act would also do."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaign.web.pages import form_page, refusals_on
from characters.services.consequences import Unconfirmed

MOST_LISTED = 30


class Consequences(NamedTuple):
    """What characters/consequences.html asks someone to agree to."""

    changes: list[tuple[str, list[str]]]
    more: int
    token: str


def consequences_of(unconfirmed: Unconfirmed) -> Consequences:
    changes = [(str(character), moved) for character, moved in unconfirmed.changes.items()]
    listed = changes[:MOST_LISTED]
    return Consequences(listed, len(changes) - len(listed), unconfirmed.token)


# Takes the token of what was agreed to, and returns where to go next: a URL or a character.
Act = Callable[[str], Any]


def confirming_form(
    request: HttpRequest,
    form: forms.Form,
    act: Act,
    template: str = "characters/form.html",
    **context: Any,
) -> HttpResponse:
    """A form's page. If the act has consequences, it comes back with them, to be confirmed."""
    if form.is_valid():
        with refusals_on(form):
            try:
                return redirect(act(request.POST.get("agreed", "")))
            except Unconfirmed as unconfirmed:
                context["consequences"] = consequences_of(unconfirmed)
    return form_page(request, form, template, **context)


def confirming_button(request: HttpRequest, act: Act, title: str, back: str) -> HttpResponse:
    try:
        return redirect(act(request.POST.get("agreed", "")))
    except Unconfirmed as unconfirmed:
        context = {"consequences": consequences_of(unconfirmed), "title": title, "back": back}
        return render(request, "characters/confirm.html", context)
