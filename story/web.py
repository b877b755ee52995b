"""What this app's views share."""

from typing import TypeVar
from uuid import UUID

from django.http import HttpRequest

from campaign.models import CampaignRow, Member

FORM = "story/form.html"

M = TypeVar("M", bound=CampaignRow)


def named_in_query(request: HttpRequest, viewer: Member, model: type[M]) -> M | None:
    """The row that the address names, as in `?scene=<id>`, which is where a new thing goes.

    If it has been deleted meanwhile, the new thing is still made, so that no typing is lost.
    """
    try:
        row_id = UUID(request.GET.get(model.__name__.lower(), ""))
    except ValueError:
        return None
    return model._default_manager.filter(campaign=viewer.campaign, id=row_id).first()
