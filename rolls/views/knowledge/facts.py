"""The GM prepares and improvises facts."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.services.writing import writing
from campaign.web.access import even_if_read_only, find, gm_view
from campaign.web.pages import bind, cleaned, form_page, refresh_or_redirect, refusals_on, url_in
from characters.models import Character
from rolls.forms.knowledge.facts import FactForm
from rolls.forms.knowledge.questions import NEW_DETAIL, QuickFactForm, SameDetailForm
from rolls.forms.knowledge.telling import FilterForm
from rolls.models import Fact
from rolls.presenters.knowledge.odds import party_odds
from rolls.presenters.knowledge.questions import suggestions
from rolls.services.knowledge import facts, scenes
from rolls.services.knowledge.improvising import improvise
from rolls.services.knowledge.secret_resolution import FactResolution
from rolls.views.knowledge.shared import refresh_saying
from rulebook.refusal import Refusal


@gm_view
def edit(request: HttpRequest, viewer: Member, fact_id: UUID | None = None) -> HttpResponse:
    """A new fact goes into the scene that the address names, if it names one."""
    fact = find(viewer, Fact, fact_id) if fact_id else None
    form = bind(request, FactForm, viewer=viewer, fact=fact)
    if form.is_valid():
        with refusals_on(form), writing(viewer.campaign):
            if fact:
                form.refuse_if_stale()
            saved = facts.save_fact(viewer, form.instance, form.scope())
            if scene_id := FilterForm(request.GET).values["scene"]:
                scenes.add(viewer, saved, scene_id)
                return redirect(url_in(viewer, "story:scene", scene_id))
            return redirect(saved)
    return form_page(
        request,
        form,
        "rolls/facts/form.html",
        title="Edit a fact" if fact else "New fact",
        back=fact.get_absolute_url() if fact else url_in(viewer, "rolls:facts"),
    )


@gm_view
@even_if_read_only
def odds(request: HttpRequest, viewer: Member) -> HttpResponse:
    """For a fact that is still being typed, so whatever is not valid yet is left out."""
    form = FactForm(request.POST or request.GET, viewer=viewer)
    form.full_clean()
    party = Character.objects.known_to(viewer).party()
    chances = party_odds(viewer.campaign, FactResolution(form.instance, form.scope()), party)
    return render(request, "rolls/facts/odds.html", {"odds": chances})


@gm_view
def similar(request: HttpRequest, viewer: Member) -> HttpResponse:
    # A page that comes back with errors has no choices yet, and names the one made before.
    choice = request.GET.get("same_as") or request.GET.get("chosen_before")
    form = SameDetailForm({**request.GET.dict(), "same_as": choice}, viewer=viewer)
    form.full_clean()
    chosen, linking = form.cleaned_data.get("same_as"), form.cleaned_data.get("other_than")
    typed = form.cleaned_data.get("question") or (linking.question if linking else "")
    context = {
        "suggestions": suggestions(viewer.campaign, typed, chosen, other_than=linking),
        "chosen": chosen and chosen.id,
        "is_new_detail": choice == NEW_DETAIL,
        "is_linking": linking is not None,
    }
    return render(request, "rolls/facts/similar.html", context)


@gm_view
@require_POST
def ask(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = QuickFactForm(request.POST, viewer=viewer)
    data = cleaned(form)
    outcome = improvise(
        viewer,
        form.instance,
        form.scope(),
        data["characters"],
        roll_now=data["roll_now"],
        edge=data["edge"] or 0,
    )
    return refresh_saying(request, viewer.campaign.get_absolute_url(), outcome.notice)


@gm_view
@require_POST
def link(request: HttpRequest, viewer: Member, fact_id: UUID) -> HttpResponse:
    fact = find(viewer, Fact, fact_id)
    if "unlink" in request.POST:
        facts.unlink_fact(viewer, fact)
    elif other := cleaned(SameDetailForm(request.POST, viewer=viewer))["same_as"]:
        facts.link_facts(viewer, fact, other)
    else:
        raise Refusal("Choose the other fact.")
    return refresh_or_redirect(request, fact.get_absolute_url())


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, fact_id: UUID) -> HttpResponse:
    facts.delete_fact(viewer, find(viewer, Fact, fact_id))
    return redirect(url_in(viewer, "rolls:facts"))
