"""The few shapes that views share: a form on a page, and a button that acts in place."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import get_script_prefix, reverse
from django_htmx.http import HttpResponseClientRedirect

from campaign import limits
from campaign.models import Member
from rulebook.refusal import Refusal

LAST_PAGE = 100

Form = TypeVar("Form", bound=forms.BaseForm)


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def url_in(viewer: Member, name: str, *ids: Any, **query: str) -> str:
    """The URL of a page in the viewer's campaign."""
    return _reversed(get_script_prefix(), name, viewer.campaign_id, *ids, **query)


@lru_cache(maxsize=4096)
def _reversed(prefix: str, name: str, *ids: Any, **query: str) -> str:
    """Every page links to the same few, and reversing is slow. “View as” sets the prefix."""
    return reverse(name, args=ids, query=query)


def typed_query(request: HttpRequest) -> str:
    """The words in a page's search box."""
    return text_in_query(request, "q", limits.LINE).strip()


def text_in_query(request: HttpRequest, name: str, longest: int) -> str:
    """Cut to length, and without the null characters that PostgreSQL refuses."""
    return request.GET.get(name, "")[:longest].replace("\0", "")


def page_number(request: HttpRequest) -> int:
    """For a list that is paged without being counted."""
    try:
        return forms.IntegerField(min_value=1, max_value=LAST_PAGE).clean(request.GET.get("page"))
    except forms.ValidationError:
        return 1


def bind(request: HttpRequest, form_class: type[Form], **kwargs: Any) -> Form:
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **kwargs)
    return form_class(**kwargs)


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a refusal as the form's error, so that the typing is kept."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def form_page(
    request: HttpRequest, form: forms.BaseForm, template: str = "form_page.html", **context: Any
) -> HttpResponse:
    first = next(iter(form.visible_fields()), None)
    if first is not None and first.widget_type == "text" and not (form.is_bound or first.value()):
        first.field.widget.attrs["autofocus"] = True
    return render(request, template, {"form": form, **context}, status=422 if form.errors else 200)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a control that stays on its page, where the first error becomes a notice."""
    for name, errors in form.errors.items():
        label = f"{form[name].label}: " if name in form.fields else ""
        raise Refusal(f"{label}{errors[0]}")
    return form.cleaned_data


def refresh_or_redirect(request: HttpRequest, url: str) -> HttpResponse:
    """Ends a POST: the page refreshes its live regions, or without htmx goes to `url`."""
    if is_htmx(request):
        return HttpResponse(status=204, headers={"HX-Trigger": "changed"})
    return redirect(url)


def back_to_table(request: HttpRequest, viewer: Member) -> HttpResponse:
    return refresh_or_redirect(request, viewer.campaign.get_absolute_url())


def leave_for(request: HttpRequest, url: str) -> HttpResponse:
    """Ends a POST on another page. htmx would follow a plain redirect, and stay where it is."""
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def plain_reply(words: str, status: int, headers: dict[str, str] | None = None) -> HttpResponse:
    """Why a request from a script failed. The page shows the words as a notice."""
    return HttpResponse(words, "text/plain; charset=utf-8", status, headers=headers)
