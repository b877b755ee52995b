"""The list of characters, as one viewer may know it."""

from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef

from campaign.models import Member
from campaign.text import sort_key
from characters.models import Character
from characters.presenters.avatars import Avatar, Colours, avatar_of, party_colours
from characters.presenters.sheets import character_tags
from characters.services.advancement.budgets import Budget, budgets, pool_of

PER_PAGE = 60
GROUPS = YOURS, PARTY, AWAY, JOINING, NPCS, LEFT, RETIRED = (
    *("Yours", "The party", "Not playing tonight", "Not yet in the party", "NPCs"),
    *("Their players have gone", "Retired"),
)


class Listed(NamedTuple):
    id: UUID
    name: str
    avatar: Avatar
    about: str  # tells two of one name apart
    readable: bool
    tags: list[str]
    budget: Budget | None


class Roster(NamedTuple):
    groups: list[tuple[str, list[Listed]]]
    page: Page


def roster_for(viewer: Member, query: str, page_number: Any) -> Roster:
    """Sorts every name, but loads only the characters on the page."""
    matching = Character.objects.found_by(viewer, query).order_by("created_at")
    in_party = Exists(Character.objects.party().filter(id=OuterRef("id")))
    rows = matching.values_list(
        "id", "name", "status", "playing", "player", "player__removed", in_party
    )
    placed = [(_group(viewer, *row[2:]), row[1], row[0]) for row in rows]
    placed.sort(key=lambda row: (GROUPS.index(row[0]), sort_key(row[1])))
    page = Paginator(placed, PER_PAGE).get_page(page_number)

    characters = Character.objects.select_related("player").in_bulk([key for *_, key in page])
    for character in characters.values():
        character.campaign = viewer.campaign
    readable = [
        character for character in characters.values() if character.readers.includes(viewer)
    ]
    pools = budgets(
        viewer.campaign, {pool_of(character) for character in readable if character.buys_skills}
    )
    colours = party_colours(viewer)
    groups = [
        (title, [_listed(viewer, characters[key], pools, colours) for *_, key in members])
        for title, members in groupby(page, key=lambda row: row[0])
    ]
    return Roster(groups, page)


def _group(
    viewer: Member, status: str, playing: bool, player: UUID | None, gone: bool, in_party: bool
) -> str:
    if status == Character.Status.RETIRED:
        return RETIRED
    if player is None:
        return NPCS
    if gone:
        return LEFT
    if player == viewer.id:
        return YOURS
    if not in_party:
        return JOINING
    return PARTY if playing else AWAY


def _listed(
    viewer: Member, character: Character, pools: dict[UUID, Budget], colours: Colours
) -> Listed:
    readable = character.readers.includes(viewer)
    about = (character.player, character.role, readable and character.status_line)
    return Listed(
        character.id,
        character.name,
        avatar_of(character, colours),
        " · ".join(str(detail) for detail in about if detail),
        readable,
        character_tags(character) if readable else [],
        pools.get(pool_of(character)),
    )
