from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import back_to_table, cleaned
from characters.models import Character
from rulebook.refusal import Refusal
from table.forms.playing import TurnsForm
from table.services import turns


@gm_view
@require_POST
def change(request: HttpRequest, viewer: Member) -> HttpResponse:
    data = cleaned(TurnsForm(request.POST))
    if data["start"]:
        turns.start_turns(viewer)
    elif data["end"]:
        turns.end_turns(viewer)
    elif data["step"] == "next":
        turns.next_turn(viewer, data["after"])
    elif data["step"] == "back":
        turns.previous_turn(viewer, data["after"])
    elif data["sort_by"]:
        turns.sort_by_roll(viewer, data["sort_by"])
    elif data["add"]:
        turns.add_turn(viewer, find(viewer, Character.objects.active(), data["add"]))
    elif data["remove"]:
        turns.remove_turn(viewer, data["remove"])
    elif moved := data["earlier"] or data["later"]:
        turns.move_turn(viewer, moved, earlier=bool(data["earlier"]))
    else:
        raise Refusal("Choose what to roll.")
    return back_to_table(request, viewer)
