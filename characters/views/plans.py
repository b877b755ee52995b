from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.web.access import even_if_read_only, member_view
from campaign.web.pages import cleaned, is_htmx, leave_for, plain_reply, typed_query
from characters.forms.plans import PlanForm, PlanReader
from characters.models import Character
from characters.presenters import plan_preview
from characters.presenters.planner import Planner
from characters.services.advancement.budgets import budget_of
from characters.services.advancement.purchases import save_plan
from characters.services.sheets import load_sheet
from characters.views.finding import controlled
from rulebook.refusal import Refusal

MOST_TAPS = 60


@member_view
def plan(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    if request.method == "POST":
        return _save(request, viewer, character)
    is_closed = viewer.campaign.archived or character.status == Character.Status.RETIRED
    # A planner that is open already keeps its plan, and Save says why it cannot be stored.
    if is_closed and not is_htmx(request):
        return redirect(character)
    sheet, query, show_more = load_sheet(character), typed_query(request), "more" in request.GET
    planner = Planner(sheet, query, request.GET.getlist("keep"), show_more=show_more)
    game = sheet.game
    asks_gm = planner.permissions.in_play and not viewer.is_gm
    context = {
        "character_id": character.id,
        "name": character.name,
        "planner": planner,
        "query": query,
        "show_more": show_more,
        "version": PlanForm(sheet=sheet)["version"].value(),
        "budget": budget_of(character) if character.buys_skills else None,
        "session": str(planner.permissions.blocking_session or ""),
        "refunds_wait": asks_gm and not viewer.campaign.auto_approve,
        "usual_dc": game.dc_words(game.usual_dc or 0) if game.has_targets else "",
        "has_ranks": bool(game.rank_names) and not character.is_npc,
        # Nobody would tap all the way up a percentile's ladder.
        "types_levels": not character.buys_skills
        and game.is_editable
        and game.highest_trained(sheet.build) > MOST_TAPS,
    }
    return render(request, "characters/plan.html", context)


def _save(request: HttpRequest, viewer: Member, character: Character) -> HttpResponse:
    """The page stays as it is until this succeeds, so no refusal or lost reply costs the plan."""
    sheet = load_sheet(character)
    form = PlanForm(request.POST, sheet=sheet)
    try:
        over_budget = cleaned(form)["over_budget"] and viewer.is_gm
        form.refuse_if_stale()
        changes = PlanReader(sheet, request.POST).changes()
        save_plan(viewer, character, changes, over_budget=over_budget)
    except Refusal as refusal:
        # Having been told what changed, the person may save against the sheet as it now is.
        headers = {"X-Version": PlanForm(sheet=sheet)["version"].value()}
        return plain_reply(str(refusal), 409, headers)
    return leave_for(request, character.get_absolute_url())


@member_view
@even_if_read_only
@require_POST
def preview(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    """Changes nothing. It is a POST because a long plan would not fit in a URL."""
    sheet = load_sheet(controlled(viewer, character_id))
    return JsonResponse(plan_preview.preview(viewer, sheet, PlanReader(sheet, request.POST)))
