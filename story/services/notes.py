"""Each character's notes, and the page that the party shares."""

from typing import Any

from campaign import limits
from campaign.models import Member
from campaign.services.permissions import acting
from campaign.services.writing import publish
from characters.models import Character, Page
from characters.services.permissions import require_control
from rulebook.refusal import Refusal
from story.models import Note
from story.services.merging import merge_within


def save_note(member: Member, character: Character | None, text: str, base: str = "") -> Note:
    """With no character, it is the party's page.

    `base` is the text that the writer started from. What others have saved since is kept too.
    """
    if character:
        require_control(member, character)
    with acting(member):
        note, _ = Note.objects.get_or_create(
            campaign=member.campaign, character=character, about=""
        )
        note.text = merge_within(limits.LONG_TEXT, base, note.text, text)
        note.save()
        publish(member, note.audience)
    return note


def save_page_note(member: Member, character: Character, page: Page, text: str) -> None:
    """What a character's player writes on a page that they know."""
    require_control(member, character)
    with acting(member):
        if not Page.objects.known_to(member).filter(id=page.id).exists():
            raise Refusal("That page is no longer there.")
        key: dict[str, Any] = {"campaign": member.campaign, "character": character, "page": page}
        if text:
            Note.objects.update_or_create(**key, defaults={"text": text, "about": page.name})
        else:
            Note.objects.filter(**key).delete()
        publish(member, character.controllers)
