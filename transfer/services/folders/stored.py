"""The story as a folder holds it, which is what an export writes and an import compares with."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from campaign.models import Campaign
from characters.models import Alias, Page
from story.models import Adventure, Handout, Scene
from transfer.services.folders.notes import ADVENTURE, HANDOUT, SCENE, Words


class StoredNote(NamedTuple):
    kind: str
    id: UUID
    words: Words
    picture_id: UUID | None = None
    adventure: str = ""  # a scene's
    is_played: bool = False  # by a player


def family_of(kind: str) -> str:
    """A page of any kind can stand for a note of any other kind of page."""
    return "page" if kind in Page.Kind.values else kind


def stored_story(campaign: Campaign) -> Iterator[StoredNote]:
    """Each kind in its own order."""
    other_names = defaultdict(list)
    for page_id, name in Alias.objects.filter(campaign=campaign).values_list("page", "name"):
        other_names[page_id].append(name)
    columns = ("id", "kind", "name", "role", "description", "gm_notes", "picture")
    pages = Page.objects.filter(campaign=campaign).order_by("created_at")
    for row in pages.values_list(*columns, "character__player", named=True).iterator():
        words = page_words(row.name, row.role, other_names[row.id], row.description, row.gm_notes)
        yield StoredNote(
            row.kind, row.id, words, row.picture, is_played=bool(row.character__player)
        )
    for adventure in Adventure.objects.filter(campaign=campaign).defer("search_text"):
        yield StoredNote(ADVENTURE, adventure.id, titled_words(adventure))
    scenes = Scene.objects.filter(campaign=campaign).select_related("adventure")
    for scene in scenes.only("title", "notes", "picture", "adventure__title").iterator():
        title = scene.adventure.title if scene.adventure else ""
        yield StoredNote(SCENE, scene.id, titled_words(scene), scene.picture_id, title)
    for handout in Handout.objects.filter(campaign=campaign).defer("search_text").iterator():
        yield StoredNote(HANDOUT, handout.id, titled_words(handout), handout.picture_id)


def page_words(name: str, role: str, other_names: list[str], players: str, gm: str) -> Words:
    texts = {"players_text": players.strip(), "gm_text": gm.strip()}
    return {"name": name, "role": role, "other_names": "\n".join(sorted(other_names)), **texts}


def titled_words(row: Adventure | Scene | Handout) -> Words:
    players = {"players_text": row.text.strip()} if isinstance(row, Handout) else {}
    return {"name": row.title, **players, "gm_text": row.notes.strip()}
