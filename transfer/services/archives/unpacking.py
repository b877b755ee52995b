"""Loads an archive into a new campaign, which nobody can open until it is whole."""

import json
from collections.abc import Iterator
from datetime import timedelta
from operator import itemgetter
from typing import IO, Any
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from campaign.models import Campaign, Deletion, Member, Picture, User
from campaign.services import quotas
from campaign.services.bulk import BulkInsert, tuned_for_loading
from campaign.services.deleting import delete_campaign
from campaign.services.disk import require_room
from campaign.services.writing import writing
from characters.models import Character
from rolls.services.indexing import indexing_in_bulk
from rulebook.refusal import Refusal
from transfer import limits
from transfer.models import ArchiveImport
from transfer.services.archives.format import MANIFEST, SETTINGS, Table, tables
from transfer.services.archives.opening import Archive, damage_in
from transfer.services.archives.upgrades import upgrades_from
from transfer.services.archives.validation import check_row
from transfer.services.archives.values import Damage, NewIds, RowReader

# Others wait while a batch is written, so it is kept to some tens of milliseconds.
BATCH_ROWS = 1000
BATCH_BYTES = limits.MEGABYTE
ABANDONED_AFTER = timedelta(days=1)


def import_archive(user: User, file: IO[bytes], token: str = "") -> Member:
    """Returns the user's seat, as GM of the new campaign.

    The same archive with the same `token` is a second click, and gets the first one's seat.
    """
    archive, new_id = Archive(file), NewIds()
    with damage_in(MANIFEST):
        settings = RowReader(SETTINGS, new_id)(archive.manifest.get("campaign"))
        if not settings["name"]:
            raise Damage("the campaign has no name")
        try:
            Campaign(**settings).game  # noqa: B018
        except Refusal as refusal:
            raise Damage(f"its game is not valid. {refusal}".rstrip(".")) from refusal
    with writing(user):
        if seat := token and _earlier_seat(user, token, archive):
            return seat
        campaign = _start(user, settings, archive, token)
    try:
        for table in tables():
            if archive.counts.get(table.name):
                _load(archive, table, campaign, new_id)
        for upgrade in upgrades_from(archive.manifest["version"]):
            for step in upgrade.afterwards:
                with writing(campaign):
                    step(campaign)
        return _seat(user, campaign, new_id(str(archive.manifest.get("exported_by"))))
    except Exception:
        delete_campaign(campaign)
        raise


def progress_of(user: User, token: str) -> ArchiveImport | None:
    return ArchiveImport.objects.filter(user=user, token=token).last()


def _earlier_seat(user: User, token: str, archive: Archive) -> Member | None:
    same = ArchiveImport.objects.filter(user=user, token=token, fingerprint=archive.fingerprint)
    if not (earlier := same.first()):
        return None
    if not (seat := user.seats.filter(campaign=earlier.campaign_id).first()):
        raise Refusal("That is being imported already, and will appear among your campaigns.")
    return seat


def _start(user: User, settings: dict[str, Any], archive: Archive, token: str) -> Campaign:
    """Nobody has a seat yet. If the server is killed meanwhile, the deletion clears up."""
    require_room(archive.stored_bytes)
    quotas.check_room_for_campaign(user)
    # What was typed and rolled never counted, so it must not keep out a campaign that had room.
    uncounted = min(archive.text_bytes, limits.ARCHIVE_ALLOWANCE)
    quotas.check_room_for_bytes(user, archive.stored_bytes - uncounted)
    quotas.check_room_for_characters(Member(role=Member.Role.GM), _count(archive, Character))
    quotas.check_room_for_pictures(_count(archive, Picture))
    campaign = Campaign.objects.create(**settings)
    quotas.count_import(user, campaign, archive.text_bytes)
    Deletion.objects.create(campaign=campaign, due_at=timezone.now() + ABANDONED_AFTER)
    ArchiveImport.objects.create(
        user=user,
        token=token,
        fingerprint=archive.fingerprint,
        campaign=campaign,
        rows=sum(archive.counts.values()),
    )
    return campaign


def _count(archive: Archive, model: type[Any]) -> int:
    return archive.counts.get(Table(model).name, 0)


def _load(archive: Archive, table: Table, campaign: Campaign, new_id: NewIds) -> None:
    insert, progress = BulkInsert(table.model), ArchiveImport.objects.filter(campaign=campaign)
    stored: set[UUID] = set()
    postponed: list[tuple[UUID, str, UUID]] = []
    with damage_in(table.filename), tuned_for_loading():
        for batch in _batches(archive, table, campaign, new_id):
            if table.own_links:
                postponed += _take_forward_links(batch, table, stored)
            # Everything slow is done before the write lock is taken, so other tables play on.
            values, indexing = insert.prepare(batch), indexing_in_bulk(batch)
            require_room()
            with writing(campaign), indexing:
                insert.execute(values)
                progress.update(rows_stored=F("rows_stored") + len(batch))
        for row_id, link, target in postponed:
            with writing(campaign):
                table.model._base_manager.filter(id=row_id).update(**{link: target})


def _take_forward_links(
    batch: list[Any], table: Table, stored: set[UUID]
) -> Iterator[tuple[UUID, str, UUID]]:
    """A row cannot point to one that is not stored yet, so that link is made afterwards."""
    stored.update(row.id for row in batch)
    for row in batch:
        for link in table.own_links:
            if (target := getattr(row, link)) and target not in stored:
                yield row.id, link, target
                setattr(row, link, None)


def _batches(
    archive: Archive, table: Table, campaign: Campaign, new_id: NewIds
) -> Iterator[list[Any]]:
    read, game = RowReader(table.fields, new_id), campaign.game
    # A model is made several times as fast from values in their order as from keywords.
    columns = table.model._meta.concrete_fields
    others = {f.attname: f.get_default() for f in columns if f not in table.fields}
    others["campaign_id"] = campaign.id
    in_order = itemgetter(*(field.attname for field in columns))
    upgrades = upgrades_from(archive.manifest["version"])
    steps = [upgrade.rows[table.name] for upgrade in upgrades if table.name in upgrade.rows]
    batch, size, number = list[Any](), 0, 0
    with archive.open(table.filename) as lines:
        with damage_in(lambda: f"{table.filename}, line {number}"):
            for number in range(1, archive.counts[table.name] + 1):  # noqa: B007
                line = lines.readline(limits.ARCHIVE_ROW_BYTES)
                fields = read(json.loads(line.decode()), steps)
                for name in table.byte_fields:
                    fields[name] = archive.take(fields[name])
                    size += len(fields[name])
                batch.append(table.model(*in_order(fields | others)))
                check_row(batch[-1], game)
                size += len(line)
                if len(batch) == BATCH_ROWS or size > BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
        if lines.read(1):
            raise Damage("it has more rows than the manifest says")
    yield batch


def _seat(user: User, campaign: Campaign, seat_id: UUID) -> Member:
    with writing(campaign):
        gms = campaign.members.filter(role=Member.Role.GM, removed=False)
        if not gms.filter(id=seat_id).update(user=user):
            raise Refusal("That archive is damaged, so nothing was imported. It has no GM.")
        Deletion.objects.filter(campaign=campaign).delete()
    return gms.get(user=user)
