"""Every import is previewed, fixed in that preview, and then confirmed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.models import Member
from campaign.web.access import gm_view, member_view, responds_once_itself
from campaign.web.idempotency import respond_once
from campaign.web.pages import bind, form_page, refusals_on, url_in
from characters.services.rules.catalogue import add_skill
from transfer.forms import AdventureImportForm, ImportForm, SheetImportForm
from transfer.presenters.preview import preview_of
from transfer.services.adventures.importing import AdventureImporter
from transfer.services.facts.importing import FactImporter
from transfer.services.importing import Importer, sheet_that_fits
from transfer.services.reading.cells import short_name
from transfer.services.sheets.importing import SheetImporter
from transfer.services.skills.importing import SkillImporter


@gm_view
@responds_once_itself
def skills(request: HttpRequest, viewer: Member) -> HttpResponse:
    form, back = bind(request, ImportForm), url_in(viewer, "characters:rules")
    return _import_page(request, viewer, form, SkillImporter, "transfer/skills.html", back)


@gm_view
@responds_once_itself
def facts(request: HttpRequest, viewer: Member) -> HttpResponse:
    form, back = bind(request, ImportForm), url_in(viewer, "rolls:facts")
    return _import_page(request, viewer, form, FactImporter, "transfer/facts.html", back)


@gm_view
@responds_once_itself
def adventure(request: HttpRequest, viewer: Member) -> HttpResponse:
    form, back = bind(request, AdventureImportForm), url_in(viewer, "story:story")
    return _import_page(request, viewer, form, AdventureImporter, "transfer/adventure.html", back)


@member_view
@responds_once_itself
def sheet(request: HttpRequest, viewer: Member) -> HttpResponse:
    form, back = bind(request, SheetImportForm, viewer=viewer), url_in(viewer, "characters:list")
    return _import_page(request, viewer, form, SheetImporter, "transfer/sheet.html", back)


def _import_page(
    request: HttpRequest,
    viewer: Member,
    form: ImportForm,
    kind: Callable[..., Importer],
    template: str,
    back: str,
) -> HttpResponse:
    if not form.is_valid():
        return form_page(request, form, template, back=back)
    data = form.cleaned_data
    read = partial(kind, viewer, answers=data["answers"], **form.options)
    if data["file"] and len(form.sheets) > 1:
        form.choose_sheet(sheet_that_fits(form.sheets, read)[0])
    with refusals_on(form):
        _add_missing_skills(request, viewer)
    importer = read(data["text"])
    importer.preview()
    # Only a text that was on the page can have been agreed to.
    if (
        "confirm" in request.POST
        and not form.errors
        and not (data["file"] and "shown" in form.data)
    ):
        with refusals_on(form), suppress(NotStored):
            reply = respond_once(request, viewer.campaign, partial(_store, request, importer, back))
            if importer.is_stored:  # and not by the first half of a double click
                words = importer.adds_something and f"Imported {importer.summary}."
                messages.success(request, words or "Nothing was new.")
            return reply
    form.show_as_read()
    preview = preview_of(importer, request.POST.get("page"))
    return form_page(request, form, template, preview=preview, back=back)


class NotStored(Exception):
    """The text has problems, which the preview will show."""


def _store(request: HttpRequest, importer: Importer, back: str) -> HttpResponse:
    if not importer.run(request.POST.get("shown", "")):
        raise NotStored
    return redirect(importer.result_url or back)


def _add_missing_skills(request: HttpRequest, viewer: Member) -> None:
    """Adds the skills sent as `type=name` straight away, because the preview must price them."""
    for wanted in list(dict.fromkeys(request.POST.getlist("add_skill")))[:50]:
        code, _, name = wanted.replace("\0", "").partition("=")
        if name.strip():
            skill_type = code if viewer.campaign.game.skill_types else ""
            add_skill(viewer, short_name(name), type=skill_type)
