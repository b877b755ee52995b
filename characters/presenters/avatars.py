"""How a character is told from the others at a glance: a face, a colour and a short name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import NamedTuple
from uuid import UUID
from zlib import crc32

from django.db.models import QuerySet
from django.urls import reverse

from campaign.models import Member
from campaign.models.statements import prepared
from characters.models import Character, Page

BRACKETED = re.compile(r"\([^()]*\)")
COLOURS = 6  # avatar-0 to avatar-5 in theme.css
SPARE_COLOURS = 4  # and avatar-6 to avatar-9
ARTICLES = frozenset({"a", "an", "the"})
TITLES = frozenset(
    """
    aunt baron baroness big brother captain count countess dame doctor dr father king lady little
    lord madam master miss mistress mother mr mrs ms old prince princess professor queen saint
    sergeant sir sister st uncle young
    """.split()  # noqa: SIM905
)

Colours = Mapping[UUID, int]  # by the id of each character in the party


class Avatar(NamedTuple):
    """What characters/avatar.html draws: a portrait, or initials on a colour."""

    initials: str
    colour: int
    picture_url: str


def avatar_of(someone: Character | Page, colours: Colours | None = None) -> Avatar:
    """Anyone who may be in the party needs its `colours`."""
    name = someone.name
    words = [word for word in BRACKETED.sub(" ", name).split() if word.lower() not in ARTICLES]
    letters = [next(filter(str.isalnum, word), "") for word in words]
    initials = "".join(letters)[:2].upper() or name[:1]
    picture_id = someone.picture_id if isinstance(someone, Page) else someone.portrait_id
    url = reverse("story:picture", args=[someone.campaign_id, picture_id]) if picture_id else ""
    return Avatar(initials, (colours or {}).get(someone.id, _colour_of(name)), url)


def party_colours(viewer: Member) -> Colours:
    return distinct_colours(_party(viewer))


@prepared
def _party(viewer: Member) -> QuerySet[Character]:
    return Character.objects.known_to(viewer).party().only("name", "playing", "created_at")


def distinct_colours(party: Iterable[Character]) -> Colours:
    """Where two names give one colour, whoever is away, or else the newer, takes a spare one."""
    colours: dict[UUID, int] = {}
    for character in sorted(party, key=lambda one: (not one.playing, one.created_at)):
        own, taken = _colour_of(character.name), set(colours.values())
        choices = (own, *reversed(range(COLOURS + SPARE_COLOURS)))
        colours[character.id] = next((colour for colour in choices if colour not in taken), own)
    return colours


def _colour_of(name: str) -> int:
    return crc32(name.encode()) % COLOURS


def short_names(party: Iterable[Character]) -> dict[Character, str]:
    """Leaves out those who would share one."""
    names = {character: _short_name(character.name) for character in party}
    times = Counter(names.values())
    return {character: name for character, name in names.items() if times[name] == 1}


def _short_name(name: str) -> str:
    """Petra for Petra Voss, Quill for Doctor Quill, and Pit Crew for The Pit Crew."""
    first, *rest = name.split() or [name]
    if first.endswith(("'s", "’s")):
        return name
    if rest and first.lower() in ARTICLES:
        return " ".join(rest)
    if rest and first.lower().rstrip(".") in TITLES:
        own_names = list(takewhile(lambda word: word not in ("of", "the"), rest))
        return (own_names or rest)[-1]
    return first.rstrip(",")
