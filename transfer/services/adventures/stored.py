"""What the campaign has already, which an adventure's headings may stand for."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from campaign.models import Campaign
from campaign.text import fold
from characters.models import Character
from rolls.models import Deception
from story.models import Adventure, Handout, Mystery, PreparedCheck, Scene
from transfer.services.adventures.outline import (
    ADVENTURE,
    CHECK,
    DECEPTIONS,
    HANDOUT,
    MYSTERY,
    NPC,
    SCENE,
    Section,
)

ByTitle = dict[str, list[Any]]


def stored_things(campaign: Campaign, parts: Iterable[Section]) -> dict[str, ByTitle]:
    """By type of part, and then by folded title.

    A scene, a check or a letter of the same title in some other adventure is another thing.
    """
    own = Q(campaign=campaign)
    adventures = _by_title(Adventure.objects.filter(own))
    titled = [fold(part.title) for part in parts if part.type == ADVENTURE]
    adventure = next((namesake for title in titled for namesake in adventures.get(title, ())), None)
    scenes = Scene.objects.filter(own, adventure=adventure)
    if titled and not adventure:
        scenes = scenes.none()
    here = own & (Q(scene_items__scene__in=scenes) | Q(scene_items=None))
    deceptions = Deception.objects.filter(here, handout=None).order_by("created_at").distinct()
    return {
        ADVENTURE: adventures,
        SCENE: _by_title(scenes),
        NPC: _by_title(Character.objects.filter(own, player=None).order_by("created_at")),
        CHECK: _by_title(PreparedCheck.objects.filter(here).distinct()),
        HANDOUT: _by_title(Handout.objects.filter(here).distinct()),
        MYSTERY: _by_title(Mystery.objects.filter(own)),
        **{
            name: _by_title(d for d in deceptions if (d.kind, d.honest) == kind)
            for name, kind in DECEPTIONS.items()
        },
    }


def _by_title(rows: Iterable[Any]) -> ByTitle:
    titled: ByTitle = {}
    for row in rows:
        titled.setdefault(fold(str(row)), []).append(row)
    return titled
