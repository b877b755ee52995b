"""Adventures, their scenes, and what is in each scene."""

from django.db.models import Max, QuerySet

from campaign.models import Act, Campaign, Member
from campaign.models.statements import prepared
from campaign.services.acts import recording
from characters.models import Character
from rolls.models import Deception
from rulebook.refusal import Refusal
from story.limits import ITEMS_IN_A_SCENE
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


def move_scene(gm: Member, scene: Scene, places: int) -> None:
    """Moves it later in its adventure or, by a negative number of places, earlier."""
    with preparing(gm, scene):
        scene.refresh_from_db(fields=["adventure"])
        siblings = Scene.objects.filter(campaign=gm.campaign, adventure=scene.adventure_id)
        scenes = list(siblings.only("position"))
        index = scenes.index(scene)
        scenes.insert(max(0, index + places), scenes.pop(index))
        moved = []
        for position, each in enumerate(scenes, min(each.position for each in scenes)):
            if each.position != position:
                each.position = position
                moved.append(each)
        Scene.objects.bulk_update(moved, ["position"])


def mark_played(gm: Member, scene: Scene, *, played: bool = True) -> None:
    with preparing(gm, scene):
        scene.played = played
        scene.save(update_fields=["played"])


def pin_scene(gm: Member, scene: Scene | None) -> None:
    """Puts this scene on the Table in place of any other. None leaves the Table with no scene."""
    with preparing(gm, scene), recording(gm, Act.Kind.SCENE, str(scene or ""), subject=scene):
        Scene.objects.filter(campaign=gm.campaign, pinned=True).update(pinned=False)
        if scene:
            scene.pinned = True
            scene.save(update_fields=["pinned"])


def pinned_scene(campaign: Campaign) -> Scene | None:
    return _pinned.first(campaign)


@prepared
def _pinned(campaign: Campaign) -> QuerySet[Scene]:
    return Scene.objects.filter(campaign=campaign, pinned=True).order_by()


def next_unplayed_scene(campaign: Campaign) -> Scene | None:
    """The pinned scene until it is played, and after that the first that is not."""
    unplayed = Scene.objects.filter(campaign=campaign, played=False)
    return unplayed.filter(pinned=True).first() or unplayed.first()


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
            raise Refusal(f"A scene holds {ITEMS_IN_A_SCENE} things at most. Start another.")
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
    return scene.items.count() >= ITEMS_IN_A_SCENE


def _next_position(rows: QuerySet[Scene] | QuerySet[SceneItem]) -> int:
    return (rows.aggregate(last=Max("position"))["last"] or 0) + 1
