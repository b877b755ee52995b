from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.models import Member
from campaign.web.access import find, member_view
from campaign.web.pages import bind, form_page, refusals_on
from characters.models import Character
from story.forms.notes import NoteForm
from story.models import Note
from story.presenters.notes import note_links
from story.services.notes import save_note

MERGED = "Someone else saved while you were writing. Their words and yours are both here."


@member_view
def notes(request: HttpRequest, viewer: Member, character_id: UUID | None = None) -> HttpResponse:
    """With no character, it is the party's page."""
    character = (
        find(viewer, Character.objects.controlled_by(viewer), character_id)
        if character_id
        else None
    )
    stored = Note.objects.readable_by(viewer).filter(character=character, about="").first()
    note = stored or Note(campaign=viewer.campaign, character=character)
    form = bind(request, NoteForm, stored=note.text)
    if form.is_valid():
        with refusals_on(form):
            saved = save_note(viewer, character, **form.cleaned_data)
            if saved.text != form.cleaned_data["text"]:
                messages.info(request, MERGED)
            return redirect(saved)
    context = {
        "title": str(note),
        "text": note.text,
        "url": note.get_absolute_url(),
        "is_shared": character is None,
        "editing": form.is_bound or "edit" in request.GET,
        "links": note_links(viewer),
    }
    return form_page(request, form, "story/notes.html", **context)
