from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.web.access import find, gm_view, member_view
from campaign.web.pages import (
    back_to_table,
    bind,
    cleaned,
    form_page,
    is_htmx,
    refusals_on,
)
from characters.services.sheets import load_sheet
from characters.views.finding import controlled
from rolls.forms.actions import actions_in
from rolls.forms.actions.action import ActionForm
from rolls.forms.actions.gempunks import NoticedForm
from rolls.models import Roll
from rolls.presenters.roller import choices_of, rows_for
from rolls.services.actions import gempunks
from rolls.services.actions.context import ActionContext
from rolls.views.checks import result_of


@member_view
def action(request: HttpRequest, viewer: Member, character_id: UUID, action: str) -> HttpResponse:
    sheet = load_sheet(controlled(viewer, character_id))
    chosen = actions_in(sheet.game).get(action)
    ability = chosen and chosen.row_of(sheet, request.GET.get("ability", ""))
    if not (chosen and ability):
        raise Http404
    context = ActionContext(viewer, sheet, ability)
    form = bind(request, ActionForm, action=chosen, context=context)
    if form.is_valid():
        with refusals_on(form):
            return result_of(request, viewer, form.perform())
    return form_page(
        request,
        form,
        "rolls/action.html" if is_htmx(request) else "rolls/form.html",
        title=chosen.label,
        intro=f"{sheet.character}: {sheet.game.explain(ability.rolled_at())}. {chosen.explanation}",
        submit="Roll",
        ability=ability.key,
        choices=choices_of(viewer, sheet.character),
        rows=rows_for(chosen, sheet, ability),
        back=sheet.character.get_absolute_url(),
    )


@gm_view
@require_POST
def settle_legerdemain(request: HttpRequest, viewer: Member, roll_id: UUID) -> HttpResponse:
    roll = find(viewer, Roll, roll_id)
    noticed_by = cleaned(NoticedForm(request.POST, roll=roll))["noticed_by"]
    gempunks.settle_legerdemain(viewer, roll, {character.id for character in noticed_by})
    return back_to_table(request, viewer)
