"""The GM's box, and the acts that only it has."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import back_to_table, cleaned
from rolls.views.knowledge.shared import refresh_saying
from rulebook.refusal import Refusal
from story.models import NoteToSelf
from story.services.improvising import invent_npc, tick_note_to_self, write_note_to_self
from table.forms.box import BoxForm, BoxWordsForm, read_npc
from table.presenters.box import Typed, options_for


@gm_view
@require_safe
def box(request: HttpRequest, viewer: Member) -> HttpResponse:
    data = cleaned(BoxForm(request.GET))
    options = options_for(viewer, Typed(**data | {"words": data["words"].strip()}))
    return render(request, "table/gm/options.html", {"typed": data["words"], **options})


@gm_view
@require_POST
def note(request: HttpRequest, viewer: Member) -> HttpResponse:
    write_note_to_self(viewer, cleaned(BoxWordsForm(request.POST))["words"])
    return back_to_table(request, viewer)


@gm_view
@require_POST
def tick_note(request: HttpRequest, viewer: Member, notetoself_id: UUID) -> HttpResponse:
    tick_note_to_self(viewer, find(viewer, NoteToSelf, notetoself_id), done="done" in request.POST)
    return back_to_table(request, viewer)


@gm_view
@require_POST
def invent(request: HttpRequest, viewer: Member) -> HttpResponse:
    typed = read_npc(viewer.campaign, cleaned(BoxWordsForm(request.POST))["words"])
    if typed is None:
        raise Refusal("Type a name, and then any role and skills, with commas between them.")
    form = typed.form(viewer.campaign)
    data = cleaned(form)
    npc = invent_npc(
        viewer, data["name"], form.levels, role=data["role"], gm_notes=typed.gm_notes, **form.traits
    )
    where = " in this scene" if npc.scene_items.exists() else ""
    notice = f"{npc} is ready{where}, and hidden from the players."
    return refresh_saying(request, viewer.campaign.get_absolute_url(), notice)
