from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from campaign.forms.pictures import PictureForm
from campaign.models import Member, Picture
from campaign.services.pictures import HANDOUT_SIDE, PORTRAIT_SIDE
from campaign.web.access import find, gm_view, member_view
from campaign.web.downloads import picture_reply
from campaign.web.pages import bind, cleaned, form_page, refresh_or_redirect, refusals_on, url_in
from characters.models import Character, Page
from characters.presenters.avatars import avatar_of, party_colours
from characters.services.permissions import require_control
from story.forms.people import PortraitForm
from story.models import Scene
from story.services import attachments, pages, scenes
from story.services.portraits import may_see_picture, replace_portrait

# No view here takes a one-use token, which would hold the write lock while a picture is decoded.


@member_view
@require_safe
def picture(request: HttpRequest, viewer: Member, picture_id: UUID) -> HttpResponse:
    if not may_see_picture(viewer, picture_id):
        raise Http404
    stored = find(viewer, Picture.objects.only("campaign", "preview"), picture_id)
    return picture_reply(request, stored)


@gm_view
@require_POST
def attach(request: HttpRequest, viewer: Member) -> HttpResponse:
    """For a picture that was pasted into a text. The reply has the name to show it by."""
    picture = cleaned(PictureForm(request.POST, request.FILES))["picture"]
    return JsonResponse({"name": attachments.attach(viewer, picture).name})


@gm_view
@require_POST
def page_picture(request: HttpRequest, viewer: Member, page_id: UUID) -> HttpResponse:
    page = find(viewer, Page, page_id)
    side = PORTRAIT_SIDE if page.character_id else HANDOUT_SIDE
    pages.set_picture(viewer, page, _uploaded(request, side))
    return refresh_or_redirect(request, page.get_absolute_url())


@gm_view
@require_POST
def scene_picture(request: HttpRequest, viewer: Member, scene_id: UUID) -> HttpResponse:
    scene = find(viewer, Scene, scene_id)
    scenes.set_picture(viewer, scene, _uploaded(request, HANDOUT_SIDE))
    return refresh_or_redirect(request, scene.get_absolute_url())


def _uploaded(request: HttpRequest, side: int) -> Picture | None:
    if "remove" in request.POST:
        return None
    return cleaned(PictureForm(request.POST, request.FILES, side=side))["picture"]


@member_view
def portrait(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = find(viewer, Character.objects.known_to(viewer), character_id)
    require_control(viewer, character)
    back = (
        url_in(viewer, "story:page", character.id)
        if character.is_npc
        else character.get_absolute_url()
    )
    if "remove" in request.POST:
        replace_portrait(viewer, character, None)
        return redirect(back)
    form = bind(request, PortraitForm)
    if form.is_valid():
        with refusals_on(form):
            replace_portrait(viewer, character, form.cleaned_data["picture"])
            return redirect(back)
    avatar = avatar_of(character, party_colours(viewer))
    context = {"title": f"Portrait of {character}", "avatar": avatar, "back": back}
    return form_page(request, form, "story/portrait.html", **context)
