import re
from typing import NamedTuple
from zlib import crc32

from django.urls import reverse

from characters.models import Character

BRACKETED = re.compile(r"\([^()]*\)")
COLOURS = 6  # avatar-0 to avatar-5 in theme.css


class Avatar(NamedTuple):
    """What characters/avatar.html draws: a portrait, or initials on a colour."""

    initials: str
    colour: int
    picture_url: str


def avatar_of(character: Character) -> Avatar:
    words = BRACKETED.sub(" ", character.name).split()
    letters = [next(filter(str.isalnum, word), "") for word in words]
    initials = "".join(letters)[:2].upper() or character.name[:1]
    url = ""
    if character.portrait_id:
        url = reverse("story:picture", args=[character.campaign_id, character.portrait_id])
    return Avatar(initials, crc32(character.name.encode()) % COLOURS, url)
