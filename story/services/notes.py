"""Each character's notes, and the page that the party shares."""

from campaign.models import Member
from campaign.services.events import publish
from campaign.services.permissions import acting
from characters.models import Character
from characters.services.permissions import require_control
from rulebook.refusal import Refusal
from story.limits import LONG_TEXT
from story.models import Note
from story.services.merging import merge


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
        note.text = merge(base, note.text, text)
        if len(note.text) > LONG_TEXT:
            raise Refusal(
                f"With what others have added, this would be longer than {LONG_TEXT:,} characters."
            )
        note.save()
        publish(member, note.audience)
    return note
