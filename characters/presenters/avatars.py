import re
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID
from zlib import crc32

from django.urls import reverse

from characters.models import Character

BRACKETED = re.compile(r"\([^()]*\)")
COLOURS = 6  # avatar-0 to avatar-5 in theme.css
SPARE_COLOURS = 4  # and avatar-6 to avatar-9


class Avatar(NamedTuple):
    """What characters/avatar.html draws: a portrait, or initials on a colour."""

    initials: str
    colour: int
    picture_url: str


def avatar_of(character: Character) -> Avatar:
    return avatar_for(character.name, character.campaign_id, character.portrait_id)


def avatar_for(name: str, campaign_id: UUID, picture_id: UUID | None) -> Avatar:
    letters = [next(filter(str.isalnum, word), "") for word in BRACKETED.sub(" ", name).split()]
    initials = "".join(letters)[:2].upper() or name[:1]
    url = reverse("story:picture", args=[campaign_id, picture_id]) if picture_id else ""
    return Avatar(initials, crc32(name.encode()) % COLOURS, url)


def distinct_avatars(party: Iterable[Character]) -> dict[Character, Avatar]:
    """Avatars to stand side by side. Where two share a colour, the newer takes a spare one."""
    avatars: dict[Character, Avatar] = {}
    for character in sorted(party, key=lambda character: character.created_at):
        avatar, taken = avatar_of(character), {other.colour for other in avatars.values()}
        free = (
            c for c in (avatar.colour, *reversed(range(COLOURS + SPARE_COLOURS))) if c not in taken
        )
        avatars[character] = avatar._replace(colour=next(free, avatar.colour))
    return avatars
