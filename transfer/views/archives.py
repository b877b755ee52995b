import re
from functools import partial

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaign.models import Member, User
from campaign.web.access import account_view, gm_view, responds_once_itself
from campaign.web.downloads import zip_download
from campaign.web.idempotency import TOKEN_FIELD
from campaign.web.pages import bind, cleaned, form_page, is_htmx, leave_for, refusals_on, url_in
from transfer.forms import ArchiveForm
from transfer.services.archives.packing import write_archive
from transfer.services.archives.unpacking import import_archive, progress_of


@gm_view
@require_safe
def download(request: HttpRequest, viewer: Member) -> FileResponse:
    return zip_download(f"{viewer.campaign}.zip", partial(write_archive, viewer))


@account_view
@responds_once_itself
def upload(request: HttpRequest, user: User) -> HttpResponse:
    """The page's script sends the form itself, so that it can show how far the import has come."""
    form = bind(request, ArchiveForm)
    if form.is_valid():
        with refusals_on(form):
            gm = import_archive(user, form.cleaned_data["archive"], _token(request.POST))
            messages.success(request, "Imported. Send each player the invite for their own seat.")
            url = url_in(gm, "campaign:settings")
            return leave_for(request, url)
    if is_htmx(request):
        cleaned(form)
    return form_page(request, form, "transfer/archive.html", back=reverse("campaign:home"))


@account_view
@require_safe
def progress(request: HttpRequest, user: User) -> JsonResponse:
    progress = progress_of(user, _token(request.GET))
    return JsonResponse({"stored": progress.rows_stored, "rows": progress.rows} if progress else {})


def _token(sent: QueryDict) -> str:
    return re.sub(r"\W", "", sent.get(TOKEN_FIELD, ""))[:64]
