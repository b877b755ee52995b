"""The story as a zipped folder of Markdown, in and out."""

from functools import partial

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from campaign.models import Member
from campaign.web.access import gm_view, responds_once_itself
from campaign.web.downloads import zip_download
from campaign.web.pages import bind, form_page, refusals_on, url_in
from transfer.forms import FOLDER_KINDS, FolderForm
from transfer.presenters.folders import preview_of, summary_of
from transfer.services.folders import zips
from transfer.services.folders.exporting import write_folder
from transfer.services.folders.matching import Item
from transfer.services.folders.planning import Plan
from transfer.services.folders.storing import carry_out

TEMPLATE = "transfer/folder.html"
MOST_PROBLEMS = 20


@gm_view
@require_safe
def download(request: HttpRequest, viewer: Member) -> FileResponse:
    return zip_download(f"{viewer.campaign} story.zip", partial(write_folder, viewer))


@gm_view
@responds_once_itself
def upload(request: HttpRequest, viewer: Member) -> HttpResponse:
    """It needs no one-use token: importing the same folder twice adds nothing the second time."""
    form, back = bind(request, FolderForm), url_in(viewer, "story:story")
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            key = zips.keep_upload(viewer, file) if file else form.cleaned_data["upload"]
            with zips.kept_folder(viewer, key) as folder:
                plan = Plan(viewer, folder, form.choices)
                taken = _changes_taken(request, plan)
                if "confirm" in request.POST and not file:
                    if form.has_previewed(plan.handout_shelves):
                        return _import(request, plan, taken)
                    messages.info(request, "Look over what players will read, and then import.")
                context = {"preview": preview_of(plan, taken), "upload": key, "kinds": FOLDER_KINDS}
            return form_page(request, form, TEMPLATE, back=back, **context)
    return form_page(request, form, TEMPLATE, back=back)


def _changes_taken(request: HttpRequest, plan: Plan) -> list[Item]:
    """A change that the preview did not list is taken only if it overwrites nothing of the GM's."""
    shown, ticked = (set(request.POST.getlist(name)) for name in ("shown", "take"))
    return [
        item
        for item in plan.changed
        if item.token in ticked or not (item.token in shown or item.is_edited_here)
    ]


def _import(request: HttpRequest, plan: Plan, taken: list[Item]) -> HttpResponse:
    summary, problems = summary_of(plan, taken), carry_out(plan, taken)
    messages.success(request, f"Imported {summary}." if summary else "Nothing was new.")
    shown = request.POST.getlist("shown")
    problems += [
        f"the change to {item.words['name']}, which has been edited here. Import again to compare."
        for item in plan.changed
        if item.is_edited_here and item.token not in shown
    ]
    for problem in problems[:MOST_PROBLEMS]:
        messages.warning(request, f"Left out {problem}")
    if more := len(problems[MOST_PROBLEMS:]):
        messages.warning(request, f"{more} more were left out.")
    return redirect(url_in(plan.gm, "story:pages"))
