from collections.abc import Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Prefetch, Q, QuerySet, prefetch_related_objects

from campaign.models import Campaign
from campaign.models.statements import prepared
from characters.models import Character
from rolls.models import Deception, Fact, FactSkill
from story.models import Adventure, Handout, PreparedCheck, PreparedOption, Scene, SceneItem
from story.presenters.excerpts import opening_of
from story.presenters.rows import Listing, listing_of
from story.services.contents import KINDS

COUNTED_AS = {
    "fact": ("fact", "facts"),
    "npc": ("person", "people"),
    "deception": ("lie or truth", "lies and truths"),
    "handout": ("handout", "handouts"),
    "prepared_check": ("check", "checks"),
}


class Contents(NamedTuple):
    """What a scene holds, each kind in the order in which it was added."""

    facts: list[Fact]
    npcs: list[Character]
    deceptions: list[Deception]
    handouts: list[Handout]
    checks: list[PreparedCheck]


class ContentGroup(NamedTuple):
    label: str
    rows: list[Listing]


class SceneRow(NamedTuple):
    id: UUID
    number: int
    title: str
    opening: str
    counts: str
    played: bool
    pinned: bool
    url: str


class AdventureRow(NamedTuple):
    id: UUID | None  # None for the scenes that are in no adventure
    title: str
    scenes: int
    played: int


def contents_of(scene: Scene) -> Contents:
    """What the scene holds, sorted by kind."""
    held = [item.content for item in _items(scene)]
    for content in held:
        content.campaign = scene.campaign
    return Contents(
        [content for content in held if isinstance(content, Fact)],
        [content for content in held if isinstance(content, Character)],
        [content for content in held if isinstance(content, Deception)],
        [content for content in held if isinstance(content, Handout)],
        [content for content in held if isinstance(content, PreparedCheck)],
    )


@prepared
def _items(scene: Scene) -> QuerySet[SceneItem]:
    joined = ("fact", "npc", "deception__maker", "handout__deception", "prepared_check")
    return scene.items.select_related(*joined)


def sections_of(scene: Scene) -> list[ContentGroup]:
    contents = contents_of(scene)
    skills = FactSkill.objects.select_related("skill", "subject")
    options = PreparedOption.objects.select_related("skill", "subject")
    prefetch_related_objects(contents.facts, Prefetch("skills", skills))
    prefetch_related_objects(contents.checks, Prefetch("options", options))
    by_kind: Iterable[list[Any]] = contents
    return [
        ContentGroup(kind.label, list(map(listing_of, held)))
        for kind, held in zip(KINDS.values(), by_kind, strict=True)
        if held
    ]


def neighbours_of(scene: Scene) -> tuple[Scene | None, Scene | None]:
    """The scenes before and after it in its adventure."""
    siblings = Scene.objects.filter(campaign=scene.campaign_id, adventure=scene.adventure_id)
    ids = [None, *siblings.values_list("id", flat=True), None]
    place = ids.index(scene.id)
    before, after = ids[place - 1], ids[place + 1]
    by_id = siblings.only("campaign", "title").in_bulk(filter(None, (before, after)))
    return by_id.get(before), by_id.get(after)


def scene_rows(scenes: Iterable[Scene], first_number: int) -> list[SceneRow]:
    scenes = list(scenes)
    items = SceneItem.objects.filter(scene__in=scenes).order_by().values_list("scene")
    tallies = items.annotate(*map(Count, COUNTED_AS))
    counts = {scene_id: _in_words(numbers) for scene_id, *numbers in tallies}
    return [
        SceneRow(
            scene.id,
            number,
            scene.title,
            opening_of(scene.notes),
            counts.get(scene.id, ""),
            scene.played,
            scene.pinned,
            scene.get_absolute_url(),
        )
        for number, scene in enumerate(scenes, first_number)
    ]


def adventure_rows(campaign: Campaign) -> list[AdventureRow]:
    groups = Scene.objects.filter(campaign=campaign).order_by().values_list("adventure")
    tallies = groups.annotate(scenes=Count("id"), done=Count("id", filter=Q(played=True)))
    progress = {adventure_id: (scenes, done) for adventure_id, scenes, done in tallies}
    titles: list[tuple[UUID | None, str]] = list(
        Adventure.objects.filter(campaign=campaign).values_list("id", "title")
    )
    if None in progress:
        titles.append((None, "Other scenes"))
    return [AdventureRow(key, title, *progress.get(key, (0, 0))) for key, title in titles]


def _in_words(numbers: list[int]) -> str:
    """Such as "2 facts · 1 person", from a number for each of `COUNTED_AS`."""
    counted = zip(numbers, COUNTED_AS.values(), strict=True)
    return " · ".join(f"{n} {one if n == 1 else several}" for n, (one, several) in counted if n)
