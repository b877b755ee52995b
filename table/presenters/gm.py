"""The GM's Table: the scene, the party and the feed."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Campaign, Member
from campaign.models.statements import prepared
from campaign.presenters.templates import cached_template
from campaign.services.presence import online
from campaign.text import sort_key
from characters.models import Character
from characters.services.sheets import load_sheets
from rolls.models import Treatment
from rolls.presenters.roller import choices_for
from rulebook.game import Feature
from story.presenters.mysteries import at_the_table
from story.presenters.scenes import contents_of
from story.services.mystery_odds import LoadedParty
from story.services.scenes import pinned_scene
from table.presenters.feed import feed_for, pending_for
from table.presenters.grid import grid_of, heads_of
from table.presenters.scene import cut_short, nearby_scenes, scene_pane
from table.presenters.tracking import across_party, tracked_for

# More than this can be playing, but the grid has no room for them.
MOST_SEATED = 10
_draw_grid = cached_template("table/gm/grid.html", size=32)


def party_of(viewer: Member) -> list[Character]:
    return sorted(_party(viewer), key=sort_key)


@prepared
def _party(viewer: Member) -> QuerySet[Character]:
    party = Character.objects.known_to(viewer).party()
    return party.defer("notes", "gm_notes", "description", "search_text", "gm_search_text")


def seated_of(party: list[Character]) -> list[Character]:
    return [character for character in party if character.playing][:MOST_SEATED]


def gm_table(viewer: Member) -> dict[str, Any]:
    campaign, party = viewer.campaign, party_of(viewer)
    names = _names_apart(party)
    present, seated = [character for character in party if character.playing], seated_of(party)
    scene = pinned_scene(campaign)
    if scene:
        scene.campaign = campaign
    contents = contents_of(scene) if scene else None
    npcs = cut_short(contents).npcs if contents else []
    sheets = {sheet.character.id: sheet for sheet in load_sheets(campaign, [*seated, *npcs])}
    heads = heads_of(seated, names)
    grid = grid_of([sheets[character.id] for character in seated], heads)
    head_ids = [head.id for head in heads]
    tracked = tracked_for(viewer, head_ids, [npc.id for npc in npcs])
    in_turns = {place.id for place in tracked.turns}
    heals = campaign.game.has(Feature.HEALING)
    return {
        "scene": scene and contents and scene_pane(viewer, scene, contents, sheets, seated),
        "nearby_scenes": nearby_scenes(viewer, scene),
        "mysteries": at_the_table(campaign, scene, LoadedParty(party, sheets.values())),
        "party": [(character.id, names[character], character.playing) for character in party],
        "present_count": len(present),
        "is_first_evening": not scene and not campaign.sessions.exclude(ended_at=None).exists(),
        "unseated": len(present) - len(seated),
        "heads": heads,
        "grid": grid,
        "grid_rows": _draw_grid(rows=grid.rows),
        "tracked": tracked,
        "counter_rows": across_party(tracked.own, head_ids),
        "npcs": npcs,
        "in_turns": in_turns,
        "could_take_turns": [other for other in (*seated, *npcs) if other.id not in in_turns],
        "choices": choices_for(viewer),
        "treated": heals and len(_treatments(campaign)),
        "pending": pending_for(viewer),
        "feed": feed_for(viewer),
        "online": online([head.player_id for head in heads if head.player_id]),
    }


@prepared
def _treatments(campaign: Campaign) -> QuerySet[Treatment, tuple[UUID]]:
    return Treatment.objects.filter(campaign=campaign).values_list("id")


def _names_apart(party: list[Character]) -> dict[Character, str]:
    """Characters who share a name are told apart by their players'."""
    times = Counter(character.name for character in party)
    namesakes = {
        character.player_id
        for character in party
        if character.player_id and times[character.name] > 1
    }
    players = dict(Member.objects.filter(id__in=namesakes).values_list("id", "name"))
    return {
        character: f"{character.name} ({players[character.player_id]})"
        if character.player_id and times[character.name] > 1
        else character.name
        for character in party
    }
