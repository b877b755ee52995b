import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from io import TextIOWrapper
from typing import IO, Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import connection

from campaign.models import Campaign, Member, Picture
from campaign.services.disk import require_room
from campaign.services.permissions import require_gm
from transfer.services.archives.format import FORMAT, MANIFEST, SETTINGS, VERSION, Table, tables

# Django's own transactions take SQLite's write lock, and see others' commits on PostgreSQL.
BEGIN_READING = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def write_archive(gm: Member, file: IO[bytes]) -> None:
    """The campaign as it stands at one moment. People can play on meanwhile."""
    require_gm(gm)
    require_room(Picture.objects.filter(campaign=gm.campaign_id).stored_bytes())
    with _snapshot(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
        campaign = Campaign.objects.get(id=gm.campaign_id)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "campaign": {field.name: field.value_from_object(campaign) for field in SETTINGS},
            "exported_by": gm.id,
            "rows": {table.name: _write_table(archive, table, campaign) for table in tables()},
        }
        archive.writestr(MANIFEST, json.dumps(manifest, default=_as_text, indent=2))


def _write_table(archive: ZipFile, table: Table, campaign: Campaign) -> int:
    encode = json.JSONEncoder(default=_as_text, ensure_ascii=False, separators=(",", ":")).encode
    rows: Any = table.rows_in(campaign).values(*(field.name for field in table.fields))
    if table.byte_fields:
        # One by one, because to put whole rows in order SQLite would sort their bytes too.
        ids = list(rows.values_list("id", flat=True))
        rows = [_write_bytes(archive, table, rows.get(id=row_id)) for row_id in ids]
    else:
        rows = rows.iterator()
    count = 0
    with TextIOWrapper(archive.open(table.filename, "w"), "utf-8", newline="\n") as lines:
        for row in rows:
            lines.write(encode(row) + "\n")
            count += 1
    return count


def _write_bytes(archive: ZipFile, table: Table, row: dict[str, Any]) -> dict[str, Any]:
    """Returns the row with the names of files in place of its bytes."""
    names = {field: f"{table.name}/{row['id']}.{field}" for field in table.byte_fields}
    for field, name in names.items():
        archive.writestr(name, bytes(row[field]), ZIP_STORED)  # pictures are compressed already
    return row | names


def _as_text(value: date | UUID) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_READING[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
