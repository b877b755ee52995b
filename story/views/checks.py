from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.services.writing import writing
from campaign.web.access import find, gm_view
from campaign.web.pages import (
    back_to_table,
    bind,
    cleaned,
    form_page,
    refusals_on,
    url_in,
)
from story.forms.checks import PreparedCheckForm
from story.forms.people import WhoForm
from story.models import PreparedCheck, Scene
from story.services import checks
from story.services.scenes import add_to_scene
from story.web import named_in_query


@gm_view
def edit(
    request: HttpRequest, viewer: Member, preparedcheck_id: UUID | None = None
) -> HttpResponse:
    stored = find(viewer, PreparedCheck, preparedcheck_id) if preparedcheck_id else None
    scene = named_in_query(request, viewer, Scene)
    back = _back(viewer, Scene.objects.holding(stored).first() if stored else scene)
    form = bind(request, PreparedCheckForm, viewer=viewer, check=stored or PreparedCheck())
    if form.is_valid():
        with refusals_on(form), writing(viewer.campaign):
            form.refuse_if_stale()
            check = checks.save_check(viewer, *form.parts())
            if scene:
                add_to_scene(viewer, scene, check)
            return redirect(back)
    title = "Edit check" if stored else "New check"
    return form_page(request, form, "story/check_form.html", title=title, back=back, stored=stored)


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, preparedcheck_id: UUID) -> HttpResponse:
    check = find(viewer, PreparedCheck, preparedcheck_id)
    back = _back(viewer, Scene.objects.holding(check).first())
    checks.delete_check(viewer, check)
    return redirect(back)


@gm_view
@require_POST
def call(request: HttpRequest, viewer: Member, preparedcheck_id: UUID) -> HttpResponse:
    check = find(viewer, PreparedCheck, preparedcheck_id)
    checks.call_prepared_check(viewer, check, **cleaned(WhoForm(request.POST, viewer=viewer)))
    return back_to_table(request, viewer)


def _back(viewer: Member, scene: Scene | None) -> str:
    return scene.get_absolute_url() if scene else url_in(viewer, "story:story")
