from functools import partial
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaign import limits
from campaign.models import Member
from campaign.services.writing import writing
from campaign.web.access import find, gm_view, member_view
from campaign.web.pages import (
    bind,
    cleaned,
    form_page,
    page_number,
    refresh_or_redirect,
    refusals_on,
    text_in_query,
    typed_query,
    url_in,
)
from characters.models import Character, Page
from characters.presenters.avatars import party_colours
from characters.services.npcs import create_npc
from rolls.forms.pickers import EVERYONE
from story.forms.pages import NewPageForm, PageForm, ReaderForm
from story.forms.people import PersonForm, WhoForm
from story.models import Scene
from story.presenters import pages as presenters
from story.presenters.links import completions, links_for
from story.presenters.mentions import mentions_of
from story.services import pages
from story.services.notes import save_page_note
from story.services.scenes import add_to_scene
from story.views.editing import Text, editable_page
from story.web import FORM, named_in_query

PAGES_PER_PAGE = 48


@member_view
def page_list(request: HttpRequest, viewer: Member, kind: str = "") -> HttpResponse:
    kind, query = kind or _kind_in(request), typed_query(request)
    listed = Paginator(presenters.pages_in_order(viewer, kind, query), PAGES_PER_PAGE)
    shown = listed.get_page(request.GET.get("page"))
    context = {
        "title": presenters.PLURALS.get(kind, "Pages"),
        "kind": kind,
        "query": query,
        "page": shown,
        "cards": presenters.cards_of(viewer, list(shown)),
    }
    return render(request, "story/page_list.html", context)


@member_view
def page(request: HttpRequest, viewer: Member, page_id: UUID) -> HttpResponse:
    page, links = _find(viewer, page_id), links_for(request)
    person, links.here = page.character, page.id
    is_played = bool(person and person.player_id)
    colours = party_colours(viewer) if viewer.is_gm or is_played else {}
    context: dict[str, Any] = {
        "title": page.name,
        "card": presenters.card_of(viewer, page, colours),
        "description": links.description_of(page),
        "mentions": mentions_of(page, links.names),
        "is_played": is_played,
        "may_read_sheet": bool(person and person.readers.includes(viewer)),
    }
    if viewer.is_gm:
        texts = {
            name: Text(
                getattr(page, name),
                partial(_save, viewer, page, name),
                limits.PAGE_TEXT,
                may_leak=name == "description",
            )
            for name in ("description", "gm_notes")
        }
        context |= presenters.for_gm(request, page, links, colours)
        return editable_page(request, "story/gm_page.html", texts, context)
    notes = presenters.own_notes(page, links)
    texts = {
        note.key: Text(note.text, partial(save_page_note, viewer, note.character, page))
        for note in notes
    }
    context |= {"notes": notes, **presenters.for_player(page, links, page_number(request))}
    return editable_page(request, "story/player_page.html", texts, context)


@member_view
def person(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    """Redirects from the address that a person's page had before 0.3.0."""
    return redirect(_find(viewer, character_id))


@gm_view
def new(request: HttpRequest, viewer: Member) -> HttpResponse:
    """A link to nothing leads here, with its name."""
    name = text_in_query(request, "name", limits.NAME)
    kind = _kind_in(request) or Page.Kind.PERSON
    form = bind(request, NewPageForm, initial={"name": name, "kind": kind})
    if form.is_valid():
        with refusals_on(form):
            return redirect(pages.create_page(viewer, **form.cleaned_data))
    intro = "Only the name is needed. No player knows of a page until you show it."
    back = url_in(viewer, "story:pages", kind=kind)
    return form_page(request, form, FORM, title="New page", intro=intro, back=back)


@gm_view
def new_person(request: HttpRequest, viewer: Member) -> HttpResponse:
    """A person has a form of their own, since no other kind of page has skills."""
    scene = named_in_query(request, viewer, Scene)
    form = bind(request, PersonForm, campaign=viewer.campaign)
    if form.is_valid():
        with refusals_on(form), writing(viewer.campaign):
            npc = create_npc(viewer, form.cleaned_data["name"], form.levels, **form.details)
            if scene:
                add_to_scene(viewer, scene, npc)
            return redirect(scene or url_in(viewer, "story:page", npc.id))
    back = scene.get_absolute_url() if scene else url_in(viewer, "story:people")
    intro = "Only the name is needed."
    return form_page(request, form, "characters/form.html", title="New NPC", intro=intro, back=back)


@gm_view
def edit(request: HttpRequest, viewer: Member, page_id: UUID) -> HttpResponse:
    page = _find(viewer, page_id)
    form = bind(request, PageForm, page=page)
    if form.is_valid():
        with refusals_on(form):
            form.refuse_if_stale()
            pages.edit_page(viewer, page, **form.values)
            return redirect(page)
    return form_page(request, form, FORM, title=f"Edit {page}", back=page.get_absolute_url())


@gm_view
@require_POST
def show(request: HttpRequest, viewer: Member, page_id: UUID) -> HttpResponse:
    """To the character whose button was pressed, to those chosen on the Table, or to everyone."""
    page, reader = _find(viewer, page_id), _reader(request, viewer)
    readers = [reader] if reader else None
    if set(request.POST.getlist("characters")) - {EVERYONE}:
        readers = cleaned(WhoForm(request.POST, viewer=viewer))["characters"]
    pages.show_page(viewer, page, readers)
    return refresh_or_redirect(request, page.get_absolute_url())


@gm_view
@require_POST
def hide(request: HttpRequest, viewer: Member, page_id: UUID) -> HttpResponse:
    page = _find(viewer, page_id)
    pages.hide_page(viewer, page, _reader(request, viewer))
    return refresh_or_redirect(request, page.get_absolute_url())


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, page_id: UUID) -> HttpResponse:
    page = _find(viewer, page_id)
    pages.delete_page(viewer, page)
    return redirect(url_in(viewer, "story:pages", kind=page.kind))


@member_view
@require_safe
def complete(request: HttpRequest, viewer: Member) -> HttpResponse:
    """The names that could finish a `[[link`."""
    return JsonResponse({"names": completions(links_for(request), typed_query(request))})


def _find(viewer: Member, page_id: UUID) -> Page:
    page = find(viewer, Page.objects.known_to(viewer).select_related("character"), page_id)
    if page.character:
        page.character.campaign = viewer.campaign
    return page


def _save(gm: Member, page: Page, field: str, text: str) -> None:
    pages.edit_page(gm, page, **{field: text})


def _reader(request: HttpRequest, viewer: Member) -> Character | None:
    return cleaned(ReaderForm(request.POST, viewer=viewer))["character"]


def _kind_in(request: HttpRequest) -> str:
    kind = request.GET.get("kind", "")
    return kind if kind in Page.Kind.values else ""
