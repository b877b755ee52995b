from functools import partial
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.services.writing import writing
from campaign.web.access import find, gm_view, responds_once_itself
from campaign.web.idempotency import respond_once
from campaign.web.pages import (
    bind,
    cleaned,
    form_page,
    leave_for,
    refresh_or_redirect,
    refusals_on,
    typed_query,
    url_in,
)
from characters.presenters.avatars import party_colours
from story.forms.handouts import HandoutForm, ShowForm
from story.forms.people import WhoForm
from story.models import Handout, Mystery, Scene
from story.presenters import handouts as presenters
from story.presenters.rows import links_to
from story.services import handouts
from story.services.mysteries import warning_before_deleting
from story.services.scenes import add_to_scene
from story.web import named_in_query

HANDOUTS_PER_PAGE = 24


@gm_view
def handout_list(request: HttpRequest, viewer: Member) -> HttpResponse:
    query = typed_query(request)
    matches = Handout.objects.filter(campaign=viewer.campaign).matching(query)
    paginator = Paginator(matches.select_related("deception").reverse(), HANDOUTS_PER_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    context = {
        "title": "Handouts",
        "query": query,
        "page": page,
        "cards": presenters.cards_of(page),
    }
    return render(request, "story/handouts.html", context)


@gm_view
def handout(request: HttpRequest, viewer: Member, handout_id: UUID) -> HttpResponse:
    handout = find(viewer, Handout.objects.select_related("deception__maker"), handout_id)
    holders = presenters.holders_of(handout, party_colours(viewer))
    up_to_date = [holder.id for holder in holders if holder.how == presenters.SHOWN]
    context = {
        "title": handout.title,
        "handout": handout,
        "picture_url": presenters.picture_url(handout),
        "tag": presenters.tag_of(handout),
        "holders": holders,
        "delete_warning": warning_before_deleting(handout),
        "readers": ShowForm(viewer=viewer, holders=up_to_date)["characters"],
        "scenes": links_to(Scene.objects.holding(handout)),
        "mysteries": links_to(Mystery.objects.filter(ways__handout=handout)),
    }
    return render(request, "story/handout.html", context)


@gm_view
@responds_once_itself
def edit(request: HttpRequest, viewer: Member, handout_id: UUID | None = None) -> HttpResponse:
    stored = find(viewer, Handout, handout_id) if handout_id else None
    scene = named_in_query(request, viewer, Scene)
    form = bind(request, HandoutForm, viewer=viewer, handout=stored or Handout())
    if form.is_valid():  # this decodes the picture, which must not hold up other writers
        with refusals_on(form):
            save = partial(_save, request, viewer, form, handout_id, scene)
            return respond_once(request, viewer.campaign, save)
    origin = stored or scene
    context = {
        "title": "Edit handout" if stored else "New handout",
        "back": origin.get_absolute_url() if origin else url_in(viewer, "story:handouts"),
        "picture_url": stored and presenters.picture_url(stored),
    }
    return form_page(request, form, "story/handout_form.html", **context)


def _save(
    request: HttpRequest,
    viewer: Member,
    form: HandoutForm,
    handout_id: UUID | None,
    scene: Scene | None,
) -> HttpResponse:
    title, text, notes = (form.cleaned_data[name] for name in ("title", "text", "notes"))
    with writing(viewer.campaign):
        if handout_id:
            form.compare_with(handout := find(viewer, Handout, handout_id))
            form.refuse_if_stale()
            picture, authenticity = form.chosen_picture, form.authenticity
            handouts.edit_handout(viewer, handout, title, text, picture, authenticity, notes)
        else:
            picture, authenticity = form.chosen_picture, form.authenticity
            handout = handouts.create_handout(viewer, title, text, picture, authenticity, notes)
        if scene:
            add_to_scene(viewer, scene, handout)
    return leave_for(request, (scene or handout).get_absolute_url())


@gm_view
@require_POST
def show(request: HttpRequest, viewer: Member, handout_id: UUID) -> HttpResponse:
    handout = find(viewer, Handout, handout_id)
    chosen = cleaned(WhoForm(request.POST, viewer=viewer))["characters"]
    handouts.show_handout(viewer, handout, chosen)
    return refresh_or_redirect(request, handout.get_absolute_url())


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, handout_id: UUID) -> HttpResponse:
    handouts.delete_handout(viewer, find(viewer, Handout, handout_id))
    return redirect(url_in(viewer, "story:handouts"))
