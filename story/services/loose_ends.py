"""What the GM does with a loose end, where no other service does it."""

from uuid import UUID

from django.utils import timezone

from campaign import limits
from campaign.models import Member
from characters.models import Character
from rolls.models import Deception, Fact
from rulebook.refusal import Refusal
from story.models import Dismissal, NoteToSelf, Scene, SceneItem
from story.services.permissions import preparing
from story.services.revelations import digest_of, open_digests, revelation_of, words_told
from story.services.scenes import add_to_scene, next_unplayed_scene


def dismiss(gm: Member, kind: str, about: UUID) -> None:
    """Dismissing it again moves the time on, which covers whatever has happened to it since."""
    with preparing(gm):
        Dismissal.objects.update_or_create(
            campaign=gm.campaign, kind=kind, about=about, defaults={"created_at": timezone.now()}
        )


def restore(gm: Member, kind: str, about: UUID) -> None:
    with preparing(gm):
        Dismissal.objects.filter(campaign=gm.campaign, kind=kind, about=about).delete()


def bring_along(gm: Member, item: SceneItem) -> Scene:
    """Moves something from a scene that was played to the next one."""
    with preparing(gm, item):
        scene, content = _next_scene(gm), item.content
        item.delete()
        add_to_scene(gm, scene, content)
        scene.items.filter(**SceneItem.pointing_to(content)).update(brought_along=True)
        return scene


def bring_revelation_along(gm: Member, line: str) -> Scene:
    """Adds a tick box to the next scene's notes. The same words are the same secret anywhere."""
    with preparing(gm):
        scene = _next_scene(gm)
        if digest_of(words_told(line)) not in open_digests([scene.notes]):
            _add_to_notes(scene, "- [ ] " + line.replace("\n", "\n  "))
        return scene


def bring_note_along(gm: Member, note: NoteToSelf) -> Scene:
    """Adds it to the next scene's notes, and ticks it as done."""
    with preparing(gm, note):
        scene = _next_scene(gm)
        if not NoteToSelf.objects.filter(id=note.id, done=False).update(done=True):
            raise Refusal("That note has been dealt with already.")
        # A callout has no Show button, and a plain quotation would.
        _add_to_notes(scene, "> [!note] To self\n> " + note.text.replace("\n", "\n> "))
        return scene


def _add_to_notes(scene: Scene, text: str) -> None:
    scene.notes = f"{scene.notes}\n\n{text}".lstrip()
    if len(scene.notes) > limits.PAGE_TEXT:
        raise Refusal(f"The notes of {scene} have no room for it.")
    scene.save(update_fields=["notes"])


def dismiss_revelation(gm: Member, line: str) -> None:
    with preparing(gm):
        dismiss(gm, Dismissal.Kind.UNUSED, revelation_of(gm, words_told(line)).id)


def _next_scene(gm: Member) -> Scene:
    if scene := next_unplayed_scene(gm.campaign):
        return scene
    raise Refusal("No scene is waiting to be played. Prepare one, and bring this to it.")


def flesh_out(gm: Member, thing: Character | Fact | Deception | Scene, text: str) -> None:
    """Appends to the GM's notes, and does not replace them, in case some were written meanwhile."""
    field = "gm_notes" if isinstance(thing, Character) else "notes"
    with preparing(gm, thing):
        thing.refresh_from_db()
        notes = f"{getattr(thing, field)}\n\n{text}".strip()
        if len(notes) > limits.TEXT:
            raise Refusal(f"“{thing}” has notes by now. Add to them on its own page.")
        setattr(thing, field, notes)
        thing.save(update_fields=[field])
