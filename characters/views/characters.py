"""Creating and editing a character, and the rest of a sheet's menu."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.services.members import add_player
from campaign.services.permissions import acting
from campaign.web.access import gm_view, member_view
from campaign.web.pages import (
    bind,
    cleaned,
    form_page,
    is_htmx,
    refresh_or_redirect,
    refusals_on,
    url_in,
)
from characters.forms.catalogue import ProposalForm
from characters.forms.characters import (
    EditCharacterForm,
    HandOverForm,
    NewCharacterForm,
    NpcForm,
    PracticeForm,
    StatusForm,
)
from characters.models import Character, Request
from characters.services import editing, lifecycle, npcs, play
from characters.services.advancement.practice import mark_practised
from characters.views.confirming import confirming_button, confirming_form
from characters.views.finding import controlled, require_offered
from rulebook.game import Feature

FORM = "characters/form.html"


@member_view
def create(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = bind(request, NewCharacterForm, viewer=viewer)
    if form.is_valid():
        data = form.cleaned_data
        with refusals_on(form), acting(viewer):  # a new player is not kept without the character
            player = data.get("player", viewer) or add_player(viewer, data["new_player"])
            character = lifecycle.create_character(viewer, data["name"], player, **form.traits)
            return redirect(url_in(viewer, "characters:plan", character.id))
    back = url_in(viewer, "characters:list")
    return form_page(request, form, FORM, title="New character", submit="Choose skills", back=back)


@gm_view
def create_npc(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = bind(request, NpcForm, campaign=viewer.campaign)
    if form.is_valid():
        name, hidden = form.cleaned_data["name"], not form.cleaned_data["shown"]
        fields = {"role": form.cleaned_data["role"], **form.traits}
        with refusals_on(form):
            return redirect(npcs.create_npc(viewer, name, form.levels, hidden=hidden, **fields))
    intro = "Only the name is needed. Players never see an NPC's numbers."
    back = url_in(viewer, "characters:list")
    return form_page(request, form, FORM, title="New NPC", intro=intro, submit="Create", back=back)


@member_view
def edit(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    title, back = f"Edit {character}", character.get_absolute_url()
    form = bind(request, EditCharacterForm, viewer=viewer, character=character)

    def save(agreed: str) -> str:
        form.refuse_if_stale()
        asked = editing.edit_character(viewer, character, agreed=agreed, **form.values)
        _say_if_waiting(request, *asked)
        return back

    return confirming_form(request, form, save, title=title, back=back)


@member_view
@require_POST
def set_status(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    editing.set_status_line(viewer, character, cleaned(StatusForm(request.POST))["status_line"])
    return refresh_or_redirect(request, character.get_absolute_url())


@member_view
def propose_skill(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    form = bind(request, ProposalForm, campaign=viewer.campaign)
    back = character.get_absolute_url()
    if form.is_valid():
        with refusals_on(form):
            asked = editing.propose_skill(viewer, character, **form.cleaned_data)
            _say_if_waiting(request, asked)
            if not asked or asked.status == Request.Status.APPROVED:
                messages.info(request, f"{form.cleaned_data['name']} is now in the catalogue.")
            return redirect(back)
    intro = "Once the GM approves it, it joins the catalogue and you can add it to your sheet."
    if viewer.is_gm or viewer.campaign.auto_approve:
        intro = "It joins the catalogue at once, and you can then add it to the sheet."
    return form_page(
        request, form, FORM, title="Propose a skill", intro=intro, submit="Propose", back=back
    )


@gm_view
def hand_over(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    form = bind(request, HandOverForm, campaign=viewer.campaign)

    def save(agreed: str) -> Character:
        lifecycle.hand_over(viewer, character, form.cleaned_data["player"], agreed=agreed)
        return character

    intro = "The journal, private notes, ledger, locks and waiting requests go with the character."
    title, back = f"Hand over {character}", character.get_absolute_url()
    return confirming_form(
        request, form, save, title=title, intro=intro, submit="Hand over", back=back
    )


@gm_view
def mark_practice(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    game = viewer.campaign.game
    require_offered(game.practice_word)
    character = controlled(viewer, character_id)
    form = bind(request, PracticeForm, campaign=viewer.campaign)
    if form.is_valid():
        with refusals_on(form):
            mark_practised(viewer, character, **form.cleaned_data)
            return redirect(character)
    intro = f"{character} can then raise it once without study, as if they had rolled it."
    if game.has(Feature.TICKS):
        intro = f"{character} can then roll to improve it, as if they had succeeded with it."
    title, back = f"Mark a skill as {game.practice_word}", character.get_absolute_url()
    return form_page(request, form, FORM, title=title, intro=intro, submit="Mark", back=back)


@member_view
@require_POST
def copy(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    original = controlled(viewer, character_id)
    return confirming_button(
        request,
        lambda agreed: lifecycle.copy_character(viewer, original, agreed=agreed),
        f"Copy {original}",
        original.get_absolute_url(),
    )


@member_view
@require_POST
def retire(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)

    def act(agreed: str) -> Character:
        lifecycle.retire(viewer, character, agreed=agreed)
        return character

    return confirming_button(request, act, f"Retire {character}", character.get_absolute_url())


@member_view
@require_POST
def ask_to_play(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    editing.ask_to_play(viewer, character)
    return refresh_or_redirect(request, character.get_absolute_url())


@gm_view
@require_POST
def accept(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    back = character.get_absolute_url()
    if is_htmx(request):
        play.accept(viewer, character)
        return refresh_or_redirect(request, back)

    def act(agreed: str) -> str:
        play.accept(viewer, character, agreed=agreed)
        return back

    return confirming_button(request, act, f"Bring back {character}", back)


@gm_view
@require_POST
def show(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    npc = controlled(viewer, character_id)
    lifecycle.set_hidden(viewer, npc, hidden="hide" in request.POST)
    return refresh_or_redirect(request, npc.get_absolute_url())


@gm_view
@require_POST
def delete(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)

    def act(agreed: str) -> str:
        lifecycle.delete_character(viewer, character, agreed=agreed)
        return url_in(viewer, "characters:list")

    return confirming_button(request, act, f"Delete {character}", character.get_absolute_url())


def _say_if_waiting(request: HttpRequest, *asked: Request | None) -> None:
    if waiting := [str(row) for row in asked if row and row.status == Request.Status.WAITING]:
        messages.info(request, f"Sent to the GM: {'; '.join(waiting)}")
