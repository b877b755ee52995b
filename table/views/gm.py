"""What the GM does from the Table that no app below has a button for."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import back_to_table, cleaned
from characters.models import Character
from characters.services.editing import set_playing
from rolls.services.actions.gempunks import end_scares
from rolls.services.actions.xina_healing import start_battle
from rolls.services.calls import call_cells
from rolls.services.other_rolls import roll_opposed
from story.services.improvising import go_off_script
from table.forms.box import OffScriptForm
from table.forms.calls import CallBarForm
from table.forms.playing import PlayingForm
from table.services.playing import clear_the_table, start_at_next_scene


@gm_view
@require_POST
def call(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = CallBarForm(request.POST, viewer=viewer)
    data = cleaned(form)
    if data["opposed"] or data["against"]:
        first, second = form.sides()
        roll_opposed(viewer, first, second, data["task"])
    else:
        call_cells(viewer, form.cells_ticked(), **form.terms())
    return back_to_table(request, viewer)


@gm_view
@require_POST
def start(request: HttpRequest, viewer: Member) -> HttpResponse:
    start_at_next_scene(viewer)
    return back_to_table(request, viewer)


@gm_view
@require_POST
def off_script(request: HttpRequest, viewer: Member) -> HttpResponse:
    go_off_script(viewer, cleaned(OffScriptForm(request.POST))["title"])
    return back_to_table(request, viewer)


@gm_view
@require_POST
def playing(request: HttpRequest, viewer: Member) -> HttpResponse:
    data, party = cleaned(PlayingForm(request.POST)), Character.objects.known_to(viewer).party()
    if data["nobody"]:
        clear_the_table(viewer)
    elif character_id := data["playing"] or data["absent"]:
        set_playing(viewer, find(viewer, party, character_id), playing=bool(data["playing"]))
    return back_to_table(request, viewer)


@gm_view
@require_POST
def new_battle(request: HttpRequest, viewer: Member) -> HttpResponse:
    start_battle(viewer)
    return back_to_table(request, viewer)


@gm_view
@require_POST
def take_turn(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    end_scares(viewer, find(viewer, Character, character_id))
    return back_to_table(request, viewer)
