"""What the GM jots down or makes up at the table, filed under the session and the scene."""

from collections.abc import Iterable
from itertools import count
from typing import Any

from django.utils.text import Truncator

from campaign import limits
from campaign.models import Act, Campaign, Member
from campaign.services.acts import Undo, recording
from campaign.text import fold
from characters.models import Character, PageShowing
from characters.services.advancement.plans import Change
from characters.services.lifecycle import delete_character
from characters.services.npcs import create_npc
from rolls.models import Deception, Fact, JournalEntry, Roll
from rulebook.refusal import Refusal
from story.models import Improvisation, NoteToSelf, Scene, SceneItem
from story.services.permissions import preparing
from story.services.scenes import (
    add_to_pinned_scene,
    create_scene,
    delete_scene,
    mark_played,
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
        words = f"You made up {npc}"
        with recording(gm, Act.Kind.INVENTION, words, text=npc.role, subject=npc) as act:
            act.data["gm_notes"] = npc.gm_notes
            record_improvised(gm, npc)
        return npc


def go_off_script(gm: Member, title: str = "") -> Scene:
    """Pins a new scene, placed so that the story goes on afterwards from where it was left."""
    with preparing(gm):
        left = pinned_scene(gm.campaign)
        untitled = f"{OFF_SCRIPT} after {left}" if left and not left.off_script else OFF_SCRIPT
        scene = create_scene(gm, _unused_title(gm.campaign, title or untitled))
        words = f"You went off script: {scene}" if title else "You went off script"
        with recording(gm, Act.Kind.OFF_SCRIPT, words, subject=left) as act:
            act.data["was_played"] = bool(left and left.played)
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


def take_back_improvising(undo: Undo, **kwargs: Any) -> None:
    """Receives `act_undone`. What has since been written for, or played with, is not deleted."""
    if undo.act.kind == Act.Kind.INVENTION:
        _take_back_npc(undo.gm, undo.act)
    elif undo.act.kind == Act.Kind.OFF_SCRIPT:
        _return_to_script(undo.gm, undo.act)


def _take_back_npc(gm: Member, act: Act) -> None:
    for npc in Character.objects.filter(id__in=filter(None, [act.subject_id])):
        has_new_notes = npc.gm_notes not in ("", act.data.get("gm_notes"))
        if npc.description or npc.notes or has_new_notes or npc.portrait_id:
            raise Refusal(f"You have since added to {npc}’s page. Delete them there, if you wish.")
        if not npc.hidden or PageShowing.objects.filter(page=npc.id).exists():
            raise Refusal(f"Players have since been shown {npc}. Undo that first.")
        if JournalEntry.objects.filter(character=npc).exists():
            raise Refusal(f"{npc} has since been told something. Retire them instead.")
        delete_character(gm, npc)


def _return_to_script(gm: Member, act: Act) -> None:
    since = {"campaign": gm.campaign, "created_at__gte": act.created_at}
    pinning = Act.objects.filter(**since, kind=Act.Kind.SCENE).last()
    scene = pinned_scene(gm.campaign)
    if not (pinning and scene and pinning.subject_id == scene.id):
        raise Refusal("That scene has since left the Table. Its own page can delete it.")
    happened = (Roll.objects.not_voided(), JournalEntry.objects.all(), NoteToSelf.objects.all())
    if any(rows.filter(**since).exists() for rows in happened):
        raise Refusal(f"Play has gone on in {scene}. Pin another scene to leave it.")
    if scene.notes or scene.picture_id or scene.items.exists():
        raise Refusal(f"You have since added to {scene}. Pin another scene to leave it.")
    delete_scene(gm, scene)
    pinning.delete()  # so the chronicle carries on in the scene that was left
    for left in Scene.objects.filter(id__in=filter(None, [act.subject_id])):
        left.pinned = True
        left.save(update_fields=["pinned"])
        if not act.data["was_played"]:
            mark_played(gm, left, played=False)


def _unused_title(campaign: Campaign, wanted: str) -> str:
    """A second "Tar Lane" is "Tar Lane (2)", so that the scene picker can tell them apart."""
    taken = set(map(fold, Scene.objects.filter(campaign=campaign).values_list("title", flat=True)))
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    titles = (Truncator(wanted).chars(limits.LINE - len(ending)) + ending for ending in endings)
    return next(title for title in titles if fold(title) not in taken)


def _here_and_now(gm: Member) -> dict[str, Any]:
    campaign = gm.campaign
    return {
        "campaign": campaign,
        "session": campaign.open_session(),
        "scene": pinned_scene(campaign),
    }
