from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign.forms.unread import ReadForm
from campaign.models import Member, Unread
from campaign.services import unread
from campaign.web.access import even_if_read_only, member_view
from campaign.web.pages import back_to_table, cleaned


@member_view
@even_if_read_only
@require_POST
def mark_read(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Some journal entries or, with no subject, all that a tab is marked for."""
    data = cleaned(ReadForm(request.POST))
    if data["keep_card"]:
        unread.mark_seen(viewer, data["subject"])
    else:
        unread.mark_read(viewer, Unread.KINDS[data["section"] or "journal"], data["subject"])
    return back_to_table(request, viewer)
