from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from campaign.forms.campaigns import GiveSeatForm
from campaign.models import Member
from campaign.web.access import find, gm_view
from campaign.web.pages import bind, url_in
from characters.services.seats import give_seat
from characters.views.confirming import confirming_form
from rulebook.game import Feature


@gm_view
def give(request: HttpRequest, viewer: Member, member_id: UUID) -> HttpResponse:
    seat, back = find(viewer, Member, member_id), url_in(viewer, "campaign:settings")
    form = bind(request, GiveSeatForm, seat=seat)

    def save(agreed: str) -> str:
        member = form.cleaned_data["member"]
        give_seat(viewer, seat, member, agreed=agreed)
        messages.success(request, f"{member} now has the seat of {seat}.")
        return back

    pooling = "Points spent from the two seats add up, and an award to both counts once. "
    points = pooling if viewer.campaign.game.has(Feature.SHARED_POOL) else ""
    intro = (
        f"They become {seat}, with that seat's characters and journals, and keep whatever is "
        f"theirs already. {points}This cannot be undone."
    )
    title = f"Give the seat of {seat} to a member"
    return confirming_form(
        request, form, save, title=title, intro=intro, submit="Give the seat", back=back
    )
