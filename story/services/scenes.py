"""Adventures, their scenes, and what is in each scene."""

from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet
from django.utils import timezone

from campaign import limits
from campaign.models import Act, Campaign, Member, Picture
from campaign.models.statements import prepared
from campaign.services.acts import recording
from campaign.services.pictures import discard_if_unused, store_picture
from characters.models import Character
from rolls.models import Deception, JournalEntry, Roll
from rulebook.refusal import Refusal
from story.models import Adventure, Handout, Scene, SceneContent, SceneItem
from story.services.permissions import preparing


def create_adventure(gm: Member, title: str, notes: str = "") -> Adventure:
    with preparing(gm):
        return Adventure.objects.create(campaign=gm.campaign, title=title, notes=notes)


def edit_adventure(gm: Member, adventure: Adventure, title: str, notes: str) -> None:
    with preparing(gm, adventure):
        adventure.title, adventure.notes = title, notes
        adventure.save(update_fields=["title", "notes"])


def delete_adventure(gm: Member, adventure: Adventure) -> None:
    """Its scenes stay, in no adventure."""
    with preparing(gm, adventure):
        adventure.delete()


def create_scene(
    gm: Member, title: str, notes: str = "", adventure: Adventure | None = None
) -> Scene:
    with preparing(gm, adventure):
        return Scene.objects.create(
            campaign=gm.campaign,
            title=title,
            notes=notes,
            adventure=adventure,
            position=_next_position(Scene.objects.filter(campaign=gm.campaign)),
        )


def edit_scene(
    gm: Member, scene: Scene, title: str, notes: str, adventure: Adventure | None
) -> None:
    """A scene that changes its adventure goes to the end of the new one."""
    with preparing(gm, scene, adventure):
        scene.refresh_from_db()
        if scene.adventure != adventure:
            scene.position = _next_position(Scene.objects.filter(campaign=gm.campaign))
        scene.title, scene.notes, scene.adventure = title, notes, adventure
        scene.save()


def set_notes(gm: Member, row: Scene | Adventure, notes: str) -> None:
    with preparing(gm, row):
        row.notes = notes
        row.save(update_fields=["notes"])


def set_picture(gm: Member, scene: Scene, picture: Picture | None) -> None:
    """`picture` is an unsaved one from `read_picture`, or None to remove it."""
    with preparing(gm, scene):
        scene.refresh_from_db(fields=["picture"])
        earlier, scene.picture = scene.picture_id, picture and store_picture(gm.campaign, picture)
        scene.save(update_fields=["picture"])
        discard_if_unused(earlier)


def move_scene(gm: Member, scene: Scene, places: int) -> None:
    """Moves it later in its adventure or, by a negative number of places, earlier."""
    with preparing(gm, scene):
        scene.refresh_from_db(fields=["adventure"])
        siblings = Scene.objects.filter(campaign=gm.campaign, adventure=scene.adventure_id)
        scenes = list(siblings.only("position"))
        index = scenes.index(scene)
        scenes.insert(max(0, index + places), scenes.pop(index))
        moved = []
        for position, sibling in enumerate(scenes, min(scene.position for scene in scenes)):
            if sibling.position != position:
                sibling.position = position
                moved.append(sibling)
        Scene.objects.bulk_update(moved, ["position"])


def move_scene_before(gm: Member, scene: Scene, other_id: UUID) -> None:
    """It stays where it is if the other is not an earlier scene of its adventure."""
    with preparing(gm, scene):
        siblings = Scene.objects.filter(campaign=gm.campaign, adventure=scene.adventure_id)
        order = list(siblings.values_list("id", flat=True))
        if other_id in order[: (place := order.index(scene.id))]:
            move_scene(gm, scene, order.index(other_id) - place)


def mark_played(gm: Member, scene: Scene, *, played: bool = True) -> None:
    with preparing(gm, scene):
        scene.played, scene.played_at = played, timezone.now() if played else None
        scene.save(update_fields=["played", "played_at"])


def pin_scene(gm: Member, scene: Scene | None) -> None:
    """Puts this scene on the Table in place of any other. None leaves the Table with no scene.

    The scene that it replaces counts as played if the party did anything there, or if it was off
    script, and so was made only because they went there.
    """
    with preparing(gm, scene), recording(gm, Act.Kind.SCENE, str(scene or ""), subject=scene):
        left = pinned_scene(gm.campaign)
        if scene and left and left != scene and (left.off_script or _saw_play(left)):
            mark_played(gm, left)
        Scene.objects.filter(campaign=gm.campaign, pinned=True).update(pinned=False)
        if scene:
            scene.pinned = True
            scene.pinned_at = left.pinned_at if left and left == scene else timezone.now()
            scene.save(update_fields=["pinned", "pinned_at"])


def finish_pinned_scene(gm: Member, **kwargs: Any) -> None:
    """As a session ends. The scene stays pinned, in case the party is to carry on with it."""
    if (scene := pinned_scene(gm.campaign)) and not scene.played and _saw_play(scene):
        mark_played(gm, scene)


def _saw_play(scene: Scene) -> bool:
    """Whether anything was rolled or told in a session while it was pinned."""
    since = {"campaign": scene.campaign_id, "created_at__gte": scene.pinned_at}
    return scene.pinned_at is not None and any(
        rows.filter(**since, session__isnull=False).exists()
        for rows in (Roll.objects.all(), JournalEntry.objects.all())
    )


def pinned_scene(campaign: Campaign) -> Scene | None:
    return _pinned.first(campaign)


@prepared
def _pinned(campaign: Campaign) -> QuerySet[Scene]:
    return Scene.objects.filter(campaign=campaign, pinned=True).order_by()


def next_unplayed_scene(campaign: Campaign) -> Scene | None:
    """The pinned scene until it is played, and then the one after the last that was played.

    A scene that the party skipped comes up only when there is none further on.
    """
    scenes = Scene.objects.filter(campaign=campaign)
    if pinned := scenes.filter(pinned=True, played=False).first():
        return pinned
    rows = list(scenes.values_list("id", "played", "played_at"))
    # A scene may have been imported as played, with no time. Of those, the furthest on is last.
    times = [
        (at or campaign.created_at, place) for place, (_, played, at) in enumerate(rows) if played
    ]
    after = max(times)[1] + 1 if times else 0
    unplayed = [scene_id for scene_id, played, _ in rows[after:] + rows[:after] if not played]
    return scenes.get(id=unplayed[0]) if unplayed else None


def delete_scene(gm: Member, scene: Scene) -> None:
    """What was in it stays in the campaign."""
    with preparing(gm, scene):
        scene.delete()


def add_to_scene(gm: Member, scene: Scene, content: SceneContent) -> None:
    """Adding something that is there already changes nothing."""
    with preparing(gm, scene, content):
        if isinstance(content, Character) and not content.is_npc:
            raise Refusal(f"{content} is a player’s character. Only NPCs are put in scenes.")
        if isinstance(content, Deception):
            # A handout's forgery or code is in a scene as that handout.
            content = Handout.objects.filter(deception=content).first() or content
        if scene.items.filter(**SceneItem.pointing_to(content)).exists():
            return
        if _is_full(scene):
            raise Refusal(f"A scene holds {limits.ITEMS_IN_A_SCENE} things at most. Start another.")
        scene.items.create(
            campaign=gm.campaign,
            position=_next_position(scene.items.all()),
            **SceneItem.pointing_to(content),
        )


def add_to_pinned_scene(gm: Member, content: SceneContent) -> None:
    """For what the GM improvises. Play goes on if no scene is pinned, or if that scene is full."""
    with preparing(gm):
        if (scene := pinned_scene(gm.campaign)) and not _is_full(scene):
            add_to_scene(gm, scene, content)


def remove_from_scene(gm: Member, scene: Scene, content: SceneContent) -> None:
    with preparing(gm, scene):
        scene.items.filter(**SceneItem.pointing_to(content)).delete()


def _is_full(scene: Scene) -> bool:
    return scene.items.count() >= limits.ITEMS_IN_A_SCENE


def _next_position(rows: QuerySet[Scene] | QuerySet[SceneItem]) -> int:
    return (rows.aggregate(last=Max("position"))["last"] or 0) + 1
