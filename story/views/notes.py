from functools import partial
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaign.markdown import render
from campaign.models import Member
from campaign.web.access import find, member_view
from characters.models import Character
from story.models import Note
from story.presenters.links import links_for
from story.presenters.notes import note_links, notes_on_pages
from story.services.notes import save_note
from story.views.editing import Text, editable_page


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
    links = links_for(request)
    context = {
        "title": str(note),
        "text": render(note.text, links),
        "url": note.get_absolute_url(),
        "is_shared": character is None,
        "links": note_links(viewer),
        "on_pages": notes_on_pages(character, links) if character else [],
    }
    save = partial(save_note, viewer, character, base=note.text)
    text = Text(note.text, save, may_leak=viewer.is_gm)
    return editable_page(request, "story/notes.html", {"notes": text}, context)
