"""Carries out a plan, a few notes at a time, so that other tables play on.

Each note is stored whole, with the record by which the next import knows it. So an import that is
interrupted is finished by running it again.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile

from campaign.models import GMS, Member, Picture
from campaign.services import quotas
from campaign.services.bulk import write_in_batches
from campaign.services.permissions import acting_as_gm
from campaign.services.pictures import HANDOUT_SIDE, PORTRAIT_SIDE, read_pictures
from campaign.services.writing import publish
from campaign.text import searchable
from characters.models import Alias, Character, Page
from rulebook.refusal import Refusal
from story.models import Adventure, Handout, Scene
from story.services import handouts, pages, scenes
from story.services.attachments import attach
from transfer.models import ImportedFile
from transfer.services.folders.matching import Item
from transfer.services.folders.notes import ADVENTURE, HANDOUT, SCENE, Words, digest
from transfer.services.folders.pictures import PictureFile
from transfer.services.folders.planning import Plan
from transfer.services.folders.stored import family_of, page_words, titled_words

# Pages are stored together until they hold this much, which takes some milliseconds.
PAGES_TOGETHER, CHARACTERS_TOGETHER = 10, 20_000
PAGE_FIELDS = {"players_text": "description", "gm_text": "gm_notes"}


def carry_out(plan: Plan, taken: Sequence[Item]) -> list[str]:
    """`taken` are the changes that the GM agreed to. Returns why any picture was left out."""
    gm, new = plan.gm, plan.new
    with_pictures = [i for i in (*new, *taken) if i.picture and (i.changes_picture or not i.stored)]
    _check_room(plan, new, len(with_pictures))
    writer = Writer(gm)
    others = sorted(
        (item for item in new if family_of(item.kind) != "page"), key=lambda i: i.kind != ADVENTURE
    )
    steps: list[Callable[[], object]] = [
        *(partial(writer.add_pages, together) for together in _together(new)),
        *(partial(writer.add, item) for item in others),
        *(partial(writer.update, item) for item in taken),
    ]
    write_in_batches(partial(acting_as_gm, gm), steps, lambda step: step())

    jobs: list[tuple[PictureFile, int, Callable[[Picture], None]]] = [
        *((file, HANDOUT_SIDE, partial(writer.attach, file)) for file in plan.attachments),
        *(
            (item.picture, _side_for(item), partial(writer.set_picture, item))
            for item in with_pictures
            if item.picture
        ),
    ]
    uploads = ((ContentFile(file.read()), side) for file, side, _ in jobs)
    problems = []
    for (file, _, store), picture in zip(jobs, read_pictures(uploads), strict=True):
        if isinstance(picture, Refusal):
            problems.append(f"{file.path}: {picture}")
        else:
            with acting_as_gm(gm):
                store(picture)
    return problems


class Writer:
    """Every method is called inside a `writing` block."""

    def __init__(self, gm: Member) -> None:
        self.gm, self.campaign = gm, gm.campaign
        self.row_ids: dict[str, UUID] = {}  # by the key of an item

    def add_pages(self, items: Sequence[Item]) -> None:
        drafts = [pages.NewPage(kind=item.kind, **_page_fields(item.words)) for item in items]
        for item, draft, page in zip(
            items, drafts, pages.create_pages(self.gm, drafts), strict=True
        ):
            self._record(item, page.id, _words_of(page, list(draft.other_names)))

    def add(self, item: Item) -> None:
        title, notes = item.words["name"], item.words["gm_text"]
        row: Adventure | Scene | Handout
        if item.kind == HANDOUT:
            row = handouts.create_handout(self.gm, title, item.words["players_text"], notes=notes)
        elif item.kind == SCENE:
            row = scenes.create_scene(self.gm, title, notes, self._adventure(item.adventure))
            if item.goes_before:
                scenes.move_scene_before(self.gm, row, item.goes_before)
        else:
            row = scenes.create_adventure(self.gm, title, notes)
        self._record(item, row.id, titled_words(row))

    def update(self, item: Item) -> None:
        """Only the GM's own copy changes. Journals keep whatever was shown or told."""
        assert item.stored
        if not (row := self._row(item.kind, item.stored.id)):
            return
        if isinstance(row, Page):
            pages.edit_page(self.gm, row, **_page_fields(item.changes))
            names = Alias.objects.filter(page=row).values_list("name", flat=True)
            self._record(item, row.id, _words_of(row, list(names)))
            return
        words = titled_words(row) | item.changes
        if isinstance(row, Handout):
            self._edit_handout(row, words, row.picture)
        elif isinstance(row, Scene):
            scenes.edit_scene(self.gm, row, words["name"], words["gm_text"], row.adventure)
        else:
            scenes.edit_adventure(self.gm, row, words["name"], words["gm_text"])
        self._record(item, row.id, titled_words(row))

    def attach(self, file: PictureFile, picture: Picture) -> None:
        fields = {"row_id": attach(self.gm, picture, file.name).id, "file_digest": file.digest}
        ImportedFile.objects.update_or_create(
            campaign=self.campaign, path=str(file.path), defaults=fields
        )

    def set_picture(self, item: Item, picture: Picture) -> None:
        assert item.picture
        row = self._row(item.kind, self.row_ids[item.key]) if item.key in self.row_ids else None
        if isinstance(row, Page):
            pages.set_picture(self.gm, row, picture)
        elif isinstance(row, Scene):
            scenes.set_picture(self.gm, row, picture)
        elif isinstance(row, Handout):
            self._edit_handout(row, titled_words(row), picture)
        records = ImportedFile.objects.filter(campaign=self.campaign, path=item.key)
        records.update(picture_digest=item.picture.digest)

    def _edit_handout(self, handout: Handout, words: Words, picture: Picture | None) -> None:
        authenticity = handouts.authenticity_of(handout)
        title, text, notes = words["name"], words["players_text"], words["gm_text"]
        handouts.edit_handout(self.gm, handout, title, text, picture, authenticity, notes)

    def _adventure(self, title: str) -> Adventure | None:
        if not title:
            return None
        adventures = Adventure.objects.filter(campaign=self.campaign).only("campaign", "title")
        named = (
            adventure
            for adventure in adventures
            if searchable(adventure.title) == searchable(title)
        )
        return next(named, None) or scenes.create_adventure(self.gm, title)

    def _row(self, kind: str, row_id: UUID) -> Page | Scene | Handout | Adventure | None:
        """None if it has been deleted since the plan was made."""
        models: dict[str, Any] = {SCENE: Scene, HANDOUT: Handout, ADVENTURE: Adventure}
        return models.get(kind, Page).objects.filter(campaign=self.campaign, id=row_id).first()

    def _record(self, item: Item, row_id: UUID, stored: Words) -> None:
        self.row_ids[item.key] = row_id
        record = ImportedFile(campaign=self.campaign, path=item.key, row_id=row_id, kind=item.kind)
        record.file_digest, record.stored_digest = item.file_digest, digest(stored)
        if item.stored and item.picture and not item.changes_picture:
            record.picture_digest = item.picture.digest  # for a file that has been renamed
        changing = ["row_id", "kind", "file_digest", "stored_digest"]
        if item.stored is None:
            changing.append("picture_digest")
        ImportedFile.objects.bulk_create(
            [record],
            update_conflicts=True,
            unique_fields=["campaign", "path"],
            update_fields=changing,
        )


def _check_room(plan: Plan, new: list[Item], own_pictures: int) -> None:
    """All at once, so that a folder which cannot fit is not half imported."""
    gm = plan.gm
    people = sum(item.kind == Page.Kind.PERSON for item in new)
    added_pages = sum(family_of(item.kind) == "page" for item in new)
    added_pictures = own_pictures + sum(not file.replaces for file in plan.attachments)
    with acting_as_gm(gm):
        if added_pages:
            quotas.check_room_for_pages(Page.objects.known_to(gm).count() + added_pages)
        if people:
            quotas.check_room_for_characters(gm, Character.objects.known_to(gm).count() + people)
        if added_pictures:
            held = Picture.objects.filter(campaign=gm.campaign).count()
            quotas.check_room_for_pictures(held + added_pictures)
        if gm.user:
            # Most text is stored twice: as it is, and folded for searching.
            size = 2 * sum(len(text) for item in new for text in item.words.values())
            quotas.count_import(gm.user, gm.campaign, size)
        publish(gm, GMS)


def _together(items: list[Item]) -> Iterator[list[Item]]:
    together, size = list[Item](), 0
    for item in (item for item in items if family_of(item.kind) == "page"):
        together.append(item)
        size += sum(map(len, item.words.values()))
        if len(together) == PAGES_TOGETHER or size > CHARACTERS_TOGETHER:
            yield together
            together, size = [], 0
    if together:
        yield together


def _page_fields(words: Words) -> dict[str, Any]:
    return {
        PAGE_FIELDS.get(name, name): text.splitlines() if name == "other_names" else text
        for name, text in words.items()
    }


def _words_of(page: Page, other_names: list[str]) -> Words:
    return page_words(page.name, page.role, other_names, page.description, page.gm_notes)


def _side_for(item: Item) -> int:
    kind = item.stored.kind if item.stored else item.kind
    return PORTRAIT_SIDE if kind == Page.Kind.PERSON else HANDOUT_SIDE
