from django.db.models import Q
from django.utils.safestring import SafeString

from campaign.markdown import render
from campaign.models import Member
from campaign.text import sort_key
from campaign.web.pages import url_in
from characters.models import Character
from story.models import Note
from story.presenters.links import PageLinks

MOST_NOTES_ON_PAGES = 100


def note_links(viewer: Member) -> list[tuple[str, str]]:
    """The party's page, then the viewer's own characters and any others who have written notes."""
    written = Note.objects.readable_by(viewer).exclude(text="").exclude(character=None)
    own = Q(player=viewer) & ~Q(status=Character.Status.RETIRED)
    characters = Character.objects.controlled_by(viewer).filter(
        own | Q(id__in=written.values("character"))
    )
    return [
        ("The party’s page", url_in(viewer, "story:notes")),
        *(
            (character.name, url_in(viewer, "story:character_notes", character.id))
            for character in sorted(characters.only("name"), key=sort_key)
        ),
    ]


def notes_on_pages(character: Character, links: PageLinks) -> list[tuple[str, str, SafeString]]:
    """The name, address and words of each. A page that they no longer know has no address."""
    notes = Note.objects.filter(character=character).exclude(about="").order_by("-created_at")
    listed = []
    for note in notes[:MOST_NOTES_ON_PAGES]:
        page = links.names.pages.get(note.page_id) if note.page_id else None
        url = url_in(links.viewer, "story:page", page.id) if page else ""
        listed.append((page.name if page else note.about, url, render(note.text, links)))
    return listed
