from functools import partial
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign import limits
from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import (
    bind,
    cleaned,
    form_page,
    refresh_or_redirect,
    refusals_on,
    typed_query,
    url_in,
)
from story.forms.scenes import AdventureForm, ContentForm, SceneForm
from story.models import Adventure, Mystery, PreparedCheck, Scene, SceneContent
from story.presenters import mysteries
from story.presenters.finder import find_to_add
from story.presenters.prose import playable
from story.presenters.rows import listing_of
from story.presenters.scenes import adventure_rows, neighbours_of, scene_rows, sections_of
from story.services import scenes
from story.services.contents import KINDS
from story.views.editing import Text, editable_page
from story.web import FORM, named_in_query

SCENES_PER_PAGE = 40
MOST_LOOSE_CHECKS = 100


@gm_view
def story(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Opens at the scene that is being played, or that comes next."""
    campaign = viewer.campaign
    current = scenes.pinned_scene(campaign) or scenes.next_unplayed_scene(campaign)
    if current is None:
        return _scene_list(request, viewer, Adventure.objects.filter(campaign=campaign).last())
    earlier = Scene.objects.filter(
        campaign=campaign, adventure=current.adventure_id, position__lt=current.position
    )
    return _scene_list(request, viewer, current.adventure, earlier.count() // SCENES_PER_PAGE + 1)


@gm_view
def adventure(
    request: HttpRequest, viewer: Member, adventure_id: UUID | None = None
) -> HttpResponse:
    """With no id, it lists the scenes that are in no adventure."""
    adventure = find(viewer, Adventure, adventure_id) if adventure_id else None
    return _scene_list(request, viewer, adventure)


def _scene_list(
    request: HttpRequest, viewer: Member, adventure: Adventure | None, usual_page: int = 1
) -> HttpResponse:
    listed = Scene.objects.filter(campaign=viewer.campaign, adventure=adventure)
    page = Paginator(listed, SCENES_PER_PAGE).get_page(request.GET.get("page", usual_page))
    loose_checks = PreparedCheck.objects.filter(
        campaign=viewer.campaign, scene_items=None
    ).prefetch_related("options__skill", "options__subject")
    notes = adventure.notes if adventure else ""
    context = {
        "title": "Story",
        "notes": playable(request, notes, "adventure"),
        "adventure": adventure,
        "adventures": adventure_rows(viewer.campaign),
        "page": page,
        "scenes": scene_rows(page, page.start_index()),
        "loose_checks": [listing_of(check) for check in loose_checks[:MOST_LOOSE_CHECKS]],
    }
    return editable_page(request, "story/story.html", _notes_of(viewer, adventure), context)


@gm_view
def edit_adventure(
    request: HttpRequest, viewer: Member, adventure_id: UUID | None = None
) -> HttpResponse:
    stored = find(viewer, Adventure, adventure_id) if adventure_id else None
    form = bind(request, AdventureForm, adventure=stored or Adventure())
    if form.is_valid():
        with refusals_on(form):
            if stored is None:
                return redirect(scenes.create_adventure(viewer, **form.values))
            form.refuse_if_stale()
            scenes.edit_adventure(viewer, stored, **form.values)
            return redirect(stored)
    title = "Edit adventure" if stored else "New adventure"
    back = stored.get_absolute_url() if stored else url_in(viewer, "story:story")
    return form_page(request, form, FORM, title=title, back=back)


@gm_view
@require_POST
def delete_adventure(request: HttpRequest, viewer: Member, adventure_id: UUID) -> HttpResponse:
    scenes.delete_adventure(viewer, find(viewer, Adventure, adventure_id))
    return redirect(url_in(viewer, "story:story"))


@gm_view
def scene(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scene = find(viewer, Scene.objects.select_related("adventure"), scene_id)
    query = typed_query(request)
    addable = find_to_add(
        viewer.campaign, query, KINDS if query else (), Q(scene_items__scene=scene)
    )
    previous, following = neighbours_of(scene)
    led_to = Mystery.objects.filter(mysteries.in_scene(scene))[: mysteries.MOST_OF_THE_SCENE]
    context = {
        "title": scene.title,
        "scene": scene,
        "notes": playable(request, scene.notes, scene.id, scene.id),
        "previous": previous,
        "following": following,
        "sections": sections_of(scene),
        "mysteries": mysteries.mystery_rows(viewer.campaign, led_to),
        "query": query,
        "found": addable,
    }
    return editable_page(request, "story/scene.html", _notes_of(viewer, scene), context)


@gm_view
def edit(request: HttpRequest, viewer: Member, scene_id: UUID | None = None) -> HttpResponse:
    stored = find(viewer, Scene, scene_id) if scene_id else None
    within = named_in_query(request, viewer, Adventure)
    form = bind(
        request, SceneForm, scene=stored or Scene(campaign=viewer.campaign, adventure=within)
    )
    if form.is_valid():
        with refusals_on(form):
            if stored is None:
                return redirect(scenes.create_scene(viewer, **form.values))
            form.refuse_if_stale()
            scenes.edit_scene(viewer, stored, **form.values)
            return redirect(stored)
    origin = stored or within
    back = origin.get_absolute_url() if origin else url_in(viewer, "story:story")
    return form_page(request, form, FORM, title="Edit scene" if stored else "New scene", back=back)


@gm_view
@require_POST
def pin(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scene = find(viewer, Scene, scene_id)
    if "unpin" not in request.POST:
        scenes.pin_scene(viewer, scene)
    elif scene.pinned:  # a late tap must not take down a scene that was pinned since
        scenes.pin_scene(viewer, None)
    return refresh_or_redirect(request, scene.get_absolute_url())


@gm_view
@require_POST
def played(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scene = find(viewer, Scene, scene_id)
    scenes.mark_played(viewer, scene, played=bool(request.POST.get("played")))
    return refresh_or_redirect(request, scene.get_absolute_url())


@gm_view
@require_POST
def move(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scenes.move_scene(viewer, find(viewer, Scene, scene_id), -1 if "up" in request.POST else 1)
    return refresh_or_redirect(request, url_in(viewer, "story:story"))


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scene = find(viewer, Scene, scene_id)
    scenes.delete_scene(viewer, scene)
    return redirect(scene.adventure or url_in(viewer, "story:story"))


@gm_view
@require_POST
def add(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scene = find(viewer, Scene, scene_id)
    scenes.add_to_scene(viewer, scene, _content(request, viewer))
    return refresh_or_redirect(request, scene.get_absolute_url())


@gm_view
@require_POST
def remove(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scene = find(viewer, Scene, scene_id)
    scenes.remove_from_scene(viewer, scene, _content(request, viewer))
    return refresh_or_redirect(request, scene.get_absolute_url())


def _notes_of(gm: Member, row: Scene | Adventure | None) -> dict[str, Text]:
    if row is None:
        return {}
    return {"notes": Text(row.notes, partial(scenes.set_notes, gm, row), limits.PAGE_TEXT)}


def _content(request: HttpRequest, viewer: Member) -> SceneContent:
    form = ContentForm(request.POST, campaign=viewer.campaign)
    cleaned(form)
    return form.content
