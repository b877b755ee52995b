from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from campaign.models import Member
from campaign.text import sort_key
from campaign.web.pages import url_in
from characters.models import Character
from characters.presenters.avatars import Avatar, avatar_of
from characters.services.sheets import load_sheet
from rolls.models import JournalEntry
from story.models import Scene
from story.presenters.rows import links_to, listing_of
from story.services.contents import KINDS

MOST_LISTED = 50


class PersonCard(NamedTuple):
    id: UUID
    name: str
    role: str
    tags: list[str]
    avatar: Avatar
    url: str


def npcs_in_order(viewer: Member, query: str) -> list[UUID]:
    """By name, but with the retired last and, for the GM, those of the pinned scene first."""
    npcs = Character.objects.found_by(viewer, query).filter(player=None)
    pinned = npcs.filter(scene_items__scene__pinned=True) if viewer.is_gm else npcs.none()
    in_use = set(pinned.values_list("id", flat=True))

    def place(row: tuple[UUID, str, str]) -> Any:
        npc_id, name, status = row
        return npc_id not in in_use, status == Character.Status.RETIRED, sort_key(name)

    return [row[0] for row in sorted(npcs.values_list("id", "name", "status"), key=place)]


def cards_of(viewer: Member, npc_ids: Iterable[UUID]) -> list[PersonCard]:
    npc_ids = list(npc_ids)
    npcs = Character.objects.known_to(viewer).in_bulk(npc_ids)
    return [card_of(viewer, npcs[npc_id]) for npc_id in npc_ids if npc_id in npcs]


def card_of(viewer: Member, person: Character) -> PersonCard:
    tags = ["Hidden"] * person.hidden + ["Retired"] * (person.status == Character.Status.RETIRED)
    url = url_in(viewer, "story:person", person.id)
    return PersonCard(person.id, person.name, person.role, tags, avatar_of(person), url)


def for_gm(person: Character) -> dict[str, Any]:
    """What only a GM may know of an NPC: its numbers, its notes and its part in the story."""
    game = person.campaign.game
    made = KINDS["deception"].rows().filter(maker=person)[:MOST_LISTED]
    written = KINDS["handout"].rows().filter(deception__maker=person)[:MOST_LISTED]
    return {
        "hidden": person.hidden,
        "notes": person.gm_notes,
        "skills": [
            f"{ability.name} {game.show(ability.level.value)}"
            for ability in load_sheet(person).trained
            if ability.level
        ],
        "said": [listing_of(each) for each in made if each.kind == "statement"],
        "forged": [
            *map(listing_of, written),
            *(listing_of(each) for each in made if each.kind != "statement"),
        ],
        "scenes": links_to(Scene.objects.holding(person)),
    }


def heard_by(viewer: Member, person: Character) -> Sequence[str]:
    """The statements in the viewer's own journals that name this speaker."""
    entries = JournalEntry.objects.readable_by(viewer).filter(speaker=person.name)
    return list(dict.fromkeys(entries.values_list("question", flat=True)[:MOST_LISTED]))
