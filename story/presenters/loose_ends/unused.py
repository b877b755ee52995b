"""What was prepared for a scene that has been played, and is in none that is still to come."""

from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.text import has_words, search_words
from campaign.web.pages import url_in
from characters.models import PageShowing
from rolls.models import Attempt, Call, JournalEntry, Roll
from story.models import (
    Improvisation,
    RevelationWording,
    Scene,
    SceneItem,
    Showing,
    Way,
)
from story.models.scenes import CONTENT_FIELDS
from story.presenters.loose_ends.search import UNEXAMINED, LooseEnd, Search, prepared_search
from story.services.revelations import OPEN_BOX, digest_of, holders_of, open_boxes, open_digests

MOST_SCENES_READ = 10  # for their tick boxes, which are only in their notes


def unused(search: Search) -> list[LooseEnd]:
    """Those of the latest scene come first."""
    most = None if search.is_thorough else MOST_SCENES_READ
    scenes = _played_with_boxes(search.gm.campaign_id, limit=most and most + 1)
    read = scenes[:most]
    ends = [*_untold_revelations(search, read), *_unused_items(search)]
    ends.sort(key=lambda pair: pair[0].played_at or pair[0].created_at, reverse=True)
    return [end for _, end in ends] + [UNEXAMINED] * (len(scenes) > len(read))


def brought_along(scene: Scene) -> list[str]:
    items = scene.items.filter(brought_along=True).select_related(*CONTENT_FIELDS.values())
    boxes = open_boxes(scene.notes)
    earlier = _played_with_boxes(scene.campaign_id, limit=MOST_SCENES_READ) if boxes else []
    left_open = open_digests(played.notes for played in earlier)
    secrets = [words for words in boxes if digest_of(words) in left_open]
    return [*secrets, *map(str, items)]


def _untold_revelations(search: Search, scenes: list[Scene]) -> list[tuple[Scene, LooseEnd]]:
    gm = search.gm
    boxes = {
        digest_of(words): (scene, words, line)
        for scene in reversed(scenes)
        for words, line in open_boxes(scene.notes).items()
    }
    if not boxes:
        return []
    lines = {words: line for _, words, line in boxes.values()}
    ahead, told = _open_ahead(gm, lines), holders_of(gm.campaign, lines)
    # A box gets a row of its own only when it is told or dismissed.
    wordings = RevelationWording.objects.filter(digest__in=list(boxes))
    set_aside = search._replace(dismissed=True).among(wordings, "revelation")
    dismissed = dict(set_aside.values_list("digest", "revelation"))
    url = url_in(gm, "story:bring_secret_along")
    ends = []
    for digest, (scene, words, line) in boxes.items():
        if words in told or digest in ahead or (digest in dismissed) != search.dismissed:
            continue
        about, detail = dismissed.get(digest) or UUID(digest), f"{scene.title} · a secret"
        step = {"url": url, "secret": line}
        ends.append((scene, LooseEnd(about, words, detail, scene.get_absolute_url(), step)))
    return ends


def _open_ahead(gm: Member, boxes: dict[str, str]) -> set[str]:
    """Parsing is slow, so a scene to come is read only if it has all the words of some box."""
    wanted = [search_words(text) for text in {*boxes, *boxes.values()}]
    scenes = Scene.objects.filter(campaign=gm.campaign_id, played=False, notes__contains=OPEN_BOX)
    return open_digests(
        notes
        for notes, folded in scenes.values_list("notes", "search_text")
        if any(has_words(folded, words) for words in wanted)
    )


@prepared
def _played_with_boxes(campaign_id: UUID, *, limit: int | None) -> QuerySet[Scene]:
    scenes = Scene.objects.filter(campaign=campaign_id, played=True, notes__contains=OPEN_BOX)
    latest_first = scenes.order_by(Coalesce("played_at", "created_at").desc())
    return latest_first.defer("search_text")[:limit]


def _never_used(campaign_id: UUID) -> Q:
    """Selects the scene items that nobody has rolled at, been told of, been shown or met."""

    def lacks(rows: QuerySet[Any], field: str, item_field: str = "") -> Q:
        return ~Q(Exists(rows.filter(**{field: OuterRef(item_field or field)})))

    entries, attempts = JournalEntry.objects.all(), Attempt.objects.all()
    calls = Call.objects.filter(campaign=campaign_id)
    return (
        Q(fact__isnull=False) & lacks(entries, "fact") & lacks(attempts, "fact")
        | Q(deception__isnull=False) & lacks(entries, "deception") & lacks(attempts, "deception")
        | Q(handout__isnull=False) & lacks(Showing.objects.all(), "handout")
        | Q(prepared_check__isnull=False) & lacks(calls, "task", "prepared_check__task")
        | Q(npc__hidden=True)
        & lacks(Roll.objects.all(), "character", "npc")
        & lacks(attempts, "deception__maker", "npc")
        & lacks(PageShowing.objects.all(), "page", "npc")
    )


def _unused_items(search: Search) -> list[tuple[Scene, LooseEnd]]:
    ids = list(dict(_left_over(search)).values())[: search.most]
    by_id = {item.id: item for item in _with_contents(ids)}
    in_order = [by_id[item_id] for item_id in ids if item_id in by_id]
    leads: dict[UUID, list[str]] = {}
    for about, conclusion in _led_to(search.gm, [item.about for item in in_order]):
        leads.setdefault(about, []).append(f"leads to {conclusion}")
    return [
        (item.scene, _loose_item(search.gm, item, leads.get(item.about, []))) for item in in_order
    ]


def _items() -> QuerySet[Any]:
    return SceneItem.objects.annotate(about=Coalesce(*CONTENT_FIELDS.values()))


@prepared_search
def _left_over(search: Search) -> QuerySet[SceneItem, tuple[UUID, UUID]]:
    """What each item holds, and its id."""
    items = _items()
    ahead = items.filter(campaign=search.gm.campaign_id, scene__played=False).values("about")
    improvised = (
        Improvisation.objects.with_about().filter(campaign=search.gm.campaign_id).values("about")
    )
    left = items.filter(_never_used(search.gm.campaign_id), scene__played=True).exclude(
        about__in=ahead
    )
    left = search.among(left.exclude(about__in=improvised), "about")
    latest_first = left.order_by(
        Coalesce("scene__played_at", "scene__created_at").desc(), "position"
    )
    return latest_first.values_list("about", "id")


@prepared
def _with_contents(item_ids: list[UUID]) -> QuerySet[Any]:
    return _items().filter(id__in=item_ids).select_related("scene", *CONTENT_FIELDS.values())


def _loose_item(gm: Member, item: SceneItem, leads: list[str]) -> LooseEnd:
    content = item.content
    url = url_in(gm, "story:page", content.id) if item.npc_id else content.get_absolute_url()
    step = {"url": url_in(gm, "story:bring_along", item.id)}
    return LooseEnd(content.id, str(content), " · ".join([item.scene.title, *leads]), url, step)


@prepared
def _led_to(gm: Member, ids: list[UUID]) -> QuerySet[Way, tuple[UUID, str]]:
    """Pairs each of these secrets and handouts with the conclusions that it leads to."""
    ways = Way.objects.filter(campaign=gm.campaign_id, mystery__closed=False)
    ways = ways.annotate(about=Coalesce("fact", "deception", "handout")).filter(about__in=ids)
    return ways.values_list("about", "mystery__conclusion")
