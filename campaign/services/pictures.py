"""Turns an upload into a stored picture, and deletes the pictures that nothing shows any more.

Only the pixels are kept. They are encoded afresh, so nothing else in the file reaches a reader:
not where a photograph was taken, and not a script that was hidden in it.

A picture is in use while any row of any model has a relation to it. A mention in a text does not
count, so a model whose text shows pictures needs a relation to them as well.
"""

import logging
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.db.models import Exists, ManyToOneRel, Model, OuterRef, QuerySet
from django.db.models.signals import post_delete
from django.utils import timezone

from campaign.models import Campaign, Deletion, Picture
from campaign.services import picture_encoding
from campaign.services.disk import require_room
from campaign.services.picture_encoding import MOST_MEGAPIXELS, Failure
from campaign.services.quotas import MEGABYTE, check_room_for_picture
from campaign.services.writing import FifoLock, after_commit, writing
from rulebook.refusal import Refusal

logger = logging.getLogger(__name__)

FORMAT_NAMES = "JPEG, PNG, WebP, GIF, HEIC or AVIF"
CONTENT_TYPE = "image/webp"
MOST_MEGABYTES = 25
MOST_SECONDS = 120
PICTURES_TOGETHER = 12
# The side of the square, in pixels, into which a picture of ordinary shape is fitted.
HANDOUT_SIDE = 3072
PORTRAIT_SIDE = 480
# Long enough for a picture in an unsaved draft to be there at the next game night.
UNUSED_FOR = timedelta(days=30)

REFUSALS: dict[int, str] = {
    Failure.UNREADABLE: f"That file is damaged, or is not a {FORMAT_NAMES} picture.",
    Failure.TOO_MANY_PIXELS: (
        f"That picture has more than {MOST_MEGAPIXELS} megapixels. Save it smaller."
    ),
    Failure.OUT_OF_MEMORY: (
        "That picture takes more memory to open than this server allows. Save it smaller, "
        "or as a PNG. The host can raise ROLLKEEPER_MAX_PICTURE_MEMORY."
    ),
}

_one_at_a_time = FifoLock()


def read_picture(upload: File, side: int = HANDOUT_SIDE) -> Picture:
    """An unsaved picture. This can take some seconds, so call it outside `writing`."""
    with _one_at_a_time.turn(), TemporaryDirectory() as name:
        folder = _lay_out(upload, Path(name))
        return _picture_in(folder, *_encode(folder, side))


def read_pictures(uploads: Iterable[tuple[File, int]]) -> Iterator[Picture | Refusal]:
    """`read_picture` for each, with its side. Several share a process, which is slow to start."""
    waiting = iter(uploads)
    while True:
        with TemporaryDirectory() as name:
            # Each goes to disk as it is taken, so that only one is ever in memory.
            jobs = [
                (_lay_out(upload, Path(name) / str(number)), side)
                for number, (upload, side) in enumerate(islice(waiting, PICTURES_TOGETHER))
            ]
            if not jobs:
                return
            sizes: list[str] = []
            with _one_at_a_time.turn(), suppress(Refusal):
                sizes = _run_encoder(*jobs).stdout.splitlines()
            for (folder, side), size in zip_longest(jobs, sizes):
                yield _picture_in(folder, *map(int, size.split())) if size else _alone(folder, side)


def _alone(folder: Path, side: int) -> Picture | Refusal:
    try:
        with _one_at_a_time.turn():
            return _picture_in(folder, *_encode(folder, side))
    except Refusal as refusal:
        return refusal


def _lay_out(upload: File, folder: Path) -> Path:
    if upload.size > MOST_MEGABYTES * MEGABYTE:
        raise Refusal(f"That picture is larger than {MOST_MEGABYTES} MB. Save it smaller.")
    require_room(upload.size)
    folder.mkdir(exist_ok=True)
    with (folder / "upload").open("wb") as copy:
        copy.writelines(upload.chunks())
    return folder


def _picture_in(folder: Path, width: int, height: int) -> Picture:
    content, preview = (
        path.read_bytes() if path.exists() else b""
        for path in (folder / "content", folder / "preview")
    )
    return Picture(content=content, preview=preview, width=width, height=height)


def store_picture(campaign: Campaign, picture: Picture) -> Picture:
    check_room_for_picture(campaign, len(picture.content) + len(picture.preview))
    picture.campaign = campaign
    picture.save()
    return picture


def discard_if_unused(picture_id: UUID | None) -> None:
    """For a picture that was replaced. Deleting the row that showed it needs no such call."""
    if picture_id:
        after_commit(partial(_discard, _unused().filter(id=picture_id)))


def discard_unused_pictures() -> None:
    """A chore, for those that were uploaded and never used, or dropped from a set of pictures."""
    _discard(_unused().filter(created_at__lt=timezone.now() - UNUSED_FOR))


def discard_with_their_rows() -> None:
    """From now on, deleting the last row that shows a picture deletes the picture."""

    def row_deleted(column: str, instance: Model, **signal: Any) -> None:
        discard_if_unused(instance.__dict__.get(column))  # a deferred column is gone by now

    for relation in _relations():
        receiver = partial(row_deleted, relation.field.attname)
        post_delete.connect(receiver, sender=relation.related_model, weak=False)


def _encode(folder: Path, side: int) -> tuple[int, int]:
    """Returns the size. A large transparent picture may fit in memory only at the second side."""
    for attempted in (side, side * 2 // 3):
        process = _run_encoder((folder, attempted))
        if process.returncode != Failure.OUT_OF_MEMORY:
            break
    if process.returncode in REFUSALS:
        raise Refusal(REFUSALS[process.returncode])
    if process.returncode:
        # Short of memory, some decoders abort, and the system kills others.
        logger.error("The picture encoder ended with %s: %s", process.returncode, process.stderr)
        raise Refusal("The server could not open that picture. Save it smaller, or tell the host.")
    width, height = map(int, process.stdout.split())
    return width, height


def _run_encoder(*jobs: tuple[Path, int]) -> subprocess.CompletedProcess[str]:
    arguments = map(str, (settings.QUOTAS["PICTURE_MEMORY"], *chain(*jobs)))
    command = [sys.executable, "-P", picture_encoding.__file__, *arguments]
    try:
        return subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise Refusal("That picture takes too long to open. Save it smaller.") from error


def _relations() -> list[ManyToOneRel]:
    """Foreign keys, including those of the tables behind many-to-many fields."""
    fields = Picture._meta.get_fields(include_hidden=True)
    return [field for field in fields if isinstance(field, ManyToOneRel)]


def _unused() -> QuerySet[Picture]:
    """Leaves out a campaign that is half imported, whose rows may be still to come."""
    uses = (
        relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("id")})
        for relation in _relations()
    )
    unfinished = Deletion.objects.filter(campaign=OuterRef("campaign"))
    return Picture.objects.filter(*(~Exists(rows) for rows in (*uses, unfinished))).only("campaign")


def _discard(unused: QuerySet[Picture]) -> None:
    """One to a transaction, because freeing megabytes takes long enough to hold up a roll."""
    for picture in unused:
        with writing(picture.campaign):
            unused.filter(id=picture.id).delete()
