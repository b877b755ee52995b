"""Turns an archive's JSON into rows, trusting none of it."""

import hashlib
import re
import secrets
from collections.abc import Callable, Iterable
from datetime import date, datetime
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import models

from campaign import limits
from rolls.models import Roll

JSON_TYPES: dict[type[models.Field], tuple[type, ...]] = {
    models.BooleanField: (bool,),
    models.IntegerField: (int,),
    models.FloatField: (int, float),
    models.JSONField: (list, dict),
}
# SQLite would take far larger numbers than PostgreSQL does.
SMALL_FIELDS = (models.SmallIntegerField, models.PositiveSmallIntegerField)
LARGEST_SMALL, LARGEST = 2**15 - 1, 2**31 - 1
YEARS = range(1970, 3000)
LONGEST_TEXT = 10 * limits.TEXT
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Damage(Exception):
    """What is wrong with a row, worded to follow its table and line."""


class NewIds:
    """The same new id for each mention of an old one, with no table to keep.

    The key is random, so no archive can name a row that is already on the server.
    """

    def __init__(self) -> None:
        self._key, self._start = secrets.token_bytes(32), secrets.token_bytes(3)

    def __call__(self, old: str, start: bytes = b"") -> UUID:
        digest = hashlib.blake2b(ascii(old).encode(), key=self._key, digest_size=16).digest()
        return UUID(bytes=start + digest[len(start) :], version=4)

    def of_roll(self, old: str) -> UUID:
        """These begin alike, so that a batch changes a few pages of each index, not a page a row.

        It shows which rows are older than the import, so it is only for those that show a date.
        """
        return self(old, self._start)


class Column:
    def __init__(self, field: models.Field, new_id: NewIds) -> None:
        self.field = field
        is_roll = (field.model if field.primary_key else field.related_model) is Roll
        self.new_id: Callable[[str], UUID] = new_id.of_roll if is_roll else new_id
        self.is_id = field.is_relation or isinstance(field, models.UUIDField)
        self.types = next((t for kind, t in JSON_TYPES.items() if isinstance(field, kind)), (str,))
        self.largest = LARGEST_SMALL if isinstance(field, SMALL_FIELDS) else LARGEST
        self.longest = (isinstance(field, models.CharField) and field.max_length) or LONGEST_TEXT
        self.choices = {choice for choice, _ in field.flatchoices}
        # Most columns hold the same few values on every row, so each is checked only once.
        repeats = self.is_id or self.longest < LONGEST_TEXT or self.types != (str,)
        is_hashable = not isinstance(field, models.JSONField)
        is_kept = repeats and is_hashable and not field.primary_key
        self.read = lru_cache(4096, typed=True)(self._read) if is_kept else self._read

    def default(self) -> Any:
        """For a field that is newer than the archive."""
        default = None if self.field.primary_key else self.field.get_default()
        require(default is not None or self.field.null)
        return default

    def _read(self, value: Any) -> Any:
        if value is None and self.field.null:
            return None
        require(type(value) in self.types)
        if self.is_id:
            return self.new_id(value)
        if isinstance(self.field, models.DateTimeField):
            moment = datetime.fromisoformat(value)
            require(moment.tzinfo is not None and moment.year in YEARS)
            return moment
        if isinstance(self.field, models.DateField):
            return date.fromisoformat(value)
        if isinstance(value, str):
            require(is_text(value, self.longest))
            require(not self.choices or value in self.choices or (self.field.blank and not value))
        elif isinstance(value, int | float):
            require(abs(value) <= self.largest)
            self.field.run_validators(value)
        return value


class RowReader:
    def __init__(self, fields: Iterable[models.Field], new_id: NewIds) -> None:
        self.columns = [(field.name, field.attname, Column(field, new_id)) for field in fields]
        self.names = {name for name, _, _ in self.columns}

    def __call__(
        self, row: object, upgrades: Iterable[Callable[[Any], None]] = ()
    ) -> dict[str, Any]:
        """Keyword arguments for the model."""
        if not isinstance(row, dict):
            raise Damage("it is not a row")
        for upgrade in upgrades:
            upgrade(row)
        for name in row.keys() - self.names:
            raise Damage(f"it has an unknown field, {name[: limits.NAME]!a}")
        fields = {}
        try:
            for name, attribute, column in self.columns:
                fields[attribute] = column.read(row[name]) if name in row else column.default()
        except (ValueError, TypeError, ValidationError) as error:
            raise Damage(f"its {name} is not valid") from error
        return fields


def is_text(value: object, longest: int) -> bool:
    """Text that both databases can store: JSON can spell NUL and half a surrogate pair."""
    return isinstance(value, str) and len(value) <= longest and not UNSTORABLE.search(value)


def require(condition: object) -> None:
    if not condition:
        raise ValueError
