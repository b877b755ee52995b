"""Django takes far longer to build a small query than the database takes to run it.

So the queries that every roll and every Table need are built once, by `@prepared`.
"""

import re
import secrets
from collections.abc import Callable, Collection
from copy import copy
from functools import lru_cache, update_wrapper
from typing import Any, Generic, NamedTuple, NoReturn, ParamSpec, TypeVar
from uuid import UUID, uuid4

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MOST_SHAPES = 128  # of one query
# What a query may read of an instance: ids become parameters, and the rest choose the SQL.
IDS, TRAITS = ("id", "campaign_id"), ("role", "is_preview")
DATE = re.compile(r"\d{4}-\d\d-\d\d\b(?!-)")


class Misuse(TypeError):
    """The function's SQL depends on something that may differ at its next call."""


class prepared(Generic[Arguments, Result]):
    """For a function that returns a queryset. Calling it gives the rows, which are never cached.

    The function runs once for each shape of its arguments, and is given stand-ins for them. A
    positional argument is a UUID, a collection of them, None, or an instance, of which only `IDS`
    and `TRAITS` can be read. Pass any other value by keyword, and each gets SQL of its own.
    """

    def __init__(self, build: Callable[Arguments, QuerySet[Any, Result]]) -> None:
        update_wrapper(self, build)
        self.build: Callable[..., QuerySet[Any, Result]] = build
        self._statement: Callable[..., Statement] = lru_cache(MOST_SHAPES, typed=True)(
            self._compile
        )

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> list[Result]:
        ids: list[Any] = []
        statement = self._statement(*(_shape_of(argument, ids) for argument in args), **kwargs)
        return statement.rows(ids)

    def first(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        return next(iter(self(*args, **kwargs)), None)

    def _compile(self, *shapes: Any, **kwargs: Any) -> "Statement":
        if any(isinstance(value, Model) for value in kwargs.values()):
            raise Misuse("Pass an instance by position. As a keyword it would go stale.")
        ids: list[Any] = []
        stand_ins = [_stand_in(shape, ids) for shape in shapes]
        with connection.execute_wrapper(_refuse_to_query):
            queryset = self.build(*stand_ins, **kwargs)
        return Statement(queryset, ids)


class Statement:
    """A queryset whose SQL is already built.

    This is the one place that touches Django's SQL compiler, which Django does not document. It
    does once the steps that write the SQL and choose each column's converter. Django still runs the
    query and reads the rows.
    """

    def __init__(self, queryset: QuerySet[Any, Any], stand_in_ids: list[Any]) -> None:
        self._queryset = queryset
        self._compiler: Any = queryset.query.get_compiler(connection=connection)
        try:
            self.sql, self._params = self._compiler.as_sql()
        except EmptyResultSet:
            self.sql, self._params = "", ()
        else:
            columns = [column for column, *_ in self._compiler.select[: self._compiler.col_count]]
            converters = self._compiler.get_converters(columns)
            self._compiler.get_converters = lambda columns: converters
        positions = {stand_in: index for index, stand_in in enumerate(_as_stored(stand_in_ids))}
        self._slots = [(param, positions.get(param)) for param in self._params]
        for constant in (str(param) for param, index in self._slots if index is None):
            if any(
                getattr(stand_in, "hex", str(stand_in)) in constant for stand_in in stand_in_ids
            ):
                raise Misuse("An id must be compared whole, and not worked into a pattern.")
            if DATE.match(constant):
                raise Misuse("A time would stay as it was at the first call.")

    def params(self, ids: list[Any]) -> tuple[Any, ...]:
        stored = _as_stored(ids)
        return tuple(param if index is None else stored[index] for param, index in self._slots)

    def rows(self, ids: list[Any]) -> list[Any]:
        if not self.sql:
            return []
        # Threads share this statement, so each call changes copies of its own.
        compiler, queryset = copy(self._compiler), self._queryset.all()
        compiler.as_sql = lambda: (self.sql, self.params(ids))
        vars(queryset.query)["get_compiler"] = lambda *args, **kwargs: compiler
        return list(queryset)


class InstanceShape(NamedTuple):
    model: type[Model]
    ids: tuple[tuple[str, type], ...]
    traits: tuple[tuple[str, Any], ...]


def _shape_of(argument: Any, ids: list[Any]) -> Any:
    """What is left of an argument once its ids are moved to `ids`."""
    if argument is None:  # it changes the SQL, as `IS NULL` or by being left out of a list
        return None
    if isinstance(argument, UUID):
        ids.append(argument)
        return UUID
    if isinstance(argument, Model):
        own = {name: value for name in IDS if (value := getattr(argument, name, None))}
        ids += own.values()
        return InstanceShape(
            argument.__class__,
            tuple((name, type(value)) for name, value in own.items()),
            tuple((name, getattr(argument, name)) for name in TRAITS if hasattr(argument, name)),
        )
    if isinstance(argument, Collection) and not isinstance(argument, str | QuerySet):
        return tuple(_shape_of(member, ids) for member in dict.fromkeys(argument))
    raise Misuse(f"Pass a {type(argument).__name__} by keyword. Only ids go by position.")


def _stand_in(shape: Any, ids: list[Any]) -> Any:
    """An argument of this shape, with made-up ids, which are added to `ids`."""
    if isinstance(shape, type):
        ids.append(uuid4() if shape is UUID else secrets.randbits(30) + 2**30)
        return ids[-1]
    if isinstance(shape, InstanceShape):
        # Every other field is deferred, so reading one is a query, and is refused.
        instance = shape.model.from_db(DEFAULT_DB_ALIAS, [], [])
        vars(instance).update({name: _stand_in(kind, ids) for name, kind in shape.ids})
        vars(instance).update(shape.traits)
        return instance
    return None if shape is None else [_stand_in(member, ids) for member in shape]


def _refuse_to_query(*arguments: Any) -> NoReturn:
    raise Misuse(f"The function must run no query, and can read only {IDS + TRAITS} of a row.")


def _as_stored(ids: list[Any]) -> list[Any]:
    if connection.features.has_native_uuid_field:
        return ids
    return [value.hex if isinstance(value, UUID) else value for value in ids]
