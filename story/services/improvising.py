"""What the GM jots down or makes up at the table, filed under the session and the scene."""

from collections.abc import Iterable
from typing import Any

from django.utils.text import Truncator

from campaign import limits
from campaign.models import Member
from characters.models import Character
from characters.services.advancement.plans import Change
from characters.services.npcs import create_npc
from rolls.models import Deception, Fact
from story.models import Improvisation, NoteToSelf, Scene, SceneItem
from story.services.permissions import preparing
from story.services.scenes import (
    add_to_pinned_scene,
    create_scene,
    move_scene,
    pin_scene,
    pinned_scene,
)

OFF_SCRIPT = "Off script"


def write_note_to_self(gm: Member, text: str) -> NoteToSelf:
    with preparing(gm):
        return NoteToSelf.objects.create(text=text, **_here_and_now(gm))


def tick_note_to_self(gm: Member, note: NoteToSelf, *, done: bool) -> None:
    with preparing(gm, note):
        note.done = done
        note.save(update_fields=["done"])


def record_improvised(gm: Member, content: Fact | Deception | Character) -> None:
    """For something that has just been made. It joins the pinned scene."""
    with preparing(gm, content):
        Improvisation.objects.create(**SceneItem.pointing_to(content), **_here_and_now(gm))
        add_to_pinned_scene(gm, content)


def invent_npc(gm: Member, name: str, levels: Iterable[Change] = (), **fields: Any) -> Character:
    with preparing(gm):
        npc = create_npc(gm, name, levels, **fields)
        record_improvised(gm, npc)
        return npc


def go_off_script(gm: Member, title: str = "") -> Scene:
    """Pins a new scene, placed so that the story goes on afterwards from where it was left."""
    with preparing(gm):
        left = pinned_scene(gm.campaign)
        untitled = f"{OFF_SCRIPT} after {left}" if left and not left.off_script else OFF_SCRIPT
        scene = create_scene(gm, title or Truncator(untitled).chars(limits.LINE))
        scene.off_script, scene.adventure_id = True, left.adventure_id if left else None
        scene.save(update_fields=["off_script", "adventure"])
        pin_scene(gm, scene)
        if left:
            left.refresh_from_db(fields=["played"])
            siblings = Scene.objects.filter(campaign=gm.campaign, adventure=left.adventure_id)
            order = list(siblings.values_list("id", flat=True))
            place = order.index(left.id) + 1 if left.played else order.index(left.id)
            move_scene(gm, scene, place - order.index(scene.id))
        return scene


def _here_and_now(gm: Member) -> dict[str, Any]:
    campaign = gm.campaign
    return {
        "campaign": campaign,
        "session": campaign.open_session(),
        "scene": pinned_scene(campaign),
    }
