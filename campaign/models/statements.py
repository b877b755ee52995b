"""Django takes far longer to build a small query than the database takes to run it.

So the queries that every roll and every Table need are built once, by `@prepared`.
"""

import secrets
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, update_wrapper
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar
from uuid import UUID, uuid4

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet
from django.db.models.query import get_related_populators

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row", bound=Model | tuple[Any, ...])
RawRow = tuple[Any, ...]

MOST_SHAPES = 128  # of one query
STAND_INS: dict[type, Callable[[], Any]] = {
    UUID: uuid4,
    int: lambda: secrets.randbits(62),
    str: secrets.token_hex,
}


class prepared(Generic[Arguments, Row]):
    """For a function that returns a queryset of instances or of tuples. Calling it gives the rows.

    The function runs only once for each shape of its arguments, and is given stand-ins for them.
    A positional argument is a key, a collection of keys, or an instance, of which only the ids and
    a member's role can be read. Pass anything else that the SQL depends on by keyword. Nothing
    is prefetched.
    """

    def __init__(self, build: Callable[Arguments, QuerySet[Any, Row]]) -> None:
        update_wrapper(self, build)
        self._build: Callable[..., QuerySet[Any, Row]] = build
        self._statement = lru_cache(MOST_SHAPES)(self._compile)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> list[Row]:
        statement, rows = self._run(args, kwargs)
        return list(map(statement.read, rows))

    def first(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Row | None:
        return next(iter(self(*args, **kwargs)), None)

    def raw(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> list[RawRow]:
        """As the database gives them, which is quicker, and will do for telling rows apart."""
        return self._run(args, kwargs)[1]

    def _run(self, args: Any, kwargs: Any) -> tuple["Statement", list[RawRow]]:
        keys: list[Any] = []
        statement, places = self._statement(*(_shape_of(arg, keys) for arg in args), **kwargs)
        if not statement.sql:
            return statement, []
        params = list(statement.params)
        for place, index in places:
            params[place] = _as_stored(keys[index])
        with connection.cursor() as cursor:
            cursor.execute(statement.sql, params)
            return statement, cursor.fetchall()

    def _compile(self, *shapes: Any, **kwargs: Any) -> tuple["Statement", list[tuple[int, int]]]:
        """The statement, and for each parameter that is a stand-in, which key takes its place."""
        keys: list[Any] = []
        statement = Statement(self._build(*(_stand_in(each, keys) for each in shapes), **kwargs))
        indexes = {_as_stored(key): index for index, key in enumerate(keys)}
        others = str([param for param in statement.params if param not in indexes])
        spellings = (key.hex if isinstance(key, UUID) else str(key) for key in keys)
        assert not any(each in others for each in spellings), "a key must be compared whole"
        params = enumerate(statement.params)
        return statement, [(place, indexes[param]) for place, param in params if param in indexes]


class Statement:
    """A queryset's SQL, and the way to read a row of its results.

    This is the one place that calls Django's SQL compiler, which Django does not document.
    """

    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._compiler: Any = queryset.query.get_compiler(connection=connection)
        try:
            self.sql, self.params = self._compiler.as_sql()
        except EmptyResultSet:
            self.sql, self.params = "", ()
            return
        columns = [column for column, *_ in self._compiler.select]
        self._converters = self._compiler.get_converters(columns)
        self._model = queryset.model if queryset.query.default_cols else None
        if self._model:
            own = self._compiler.klass_info["select_fields"]
            self._own = slice(own[0], own[-1] + 1)
            self._names = [column.target.attname for column in columns[self._own]]
            self._related = get_related_populators(  # type: ignore[call-arg]
                self._compiler.klass_info, self._compiler.select, DEFAULT_DB_ALIAS
            )

    def read(self, raw: RawRow) -> Any:
        selected = raw[: self._compiler.col_count]
        (row,) = self._compiler.apply_converters([selected], self._converters)
        if not self._model:
            return tuple(row)
        instance = self._model.from_db(DEFAULT_DB_ALIAS, self._names, row[self._own])
        for related in self._related:
            related.populate(row, instance)
        for name, place in self._compiler.annotation_col_map.items():
            setattr(instance, name, row[place])
        return instance


class InstanceShape(NamedTuple):
    model: type[Model]
    ids: tuple[tuple[str, type], ...]
    role: str | None


def _shape_of(argument: Any, keys: list[Any]) -> Any:
    """What is left of an argument once its keys are moved to `keys`."""
    if isinstance(argument, Model):
        ids = tuple((name, _shape_of(key, keys)) for name, key in _ids_of(argument))
        return InstanceShape(argument.__class__, ids, vars(argument).get("role"))
    if isinstance(argument, Collection) and not isinstance(argument, str):
        return tuple(_shape_of(each, keys) for each in argument)
    if argument is None:  # it changes the SQL, as `IS NULL` or by being left out of a list
        return None
    keys.append(argument)
    return type(argument)


def _ids_of(instance: Model) -> Iterator[tuple[str, Any]]:
    yield "id", instance.pk
    if campaign_id := getattr(instance, "campaign_id", None):
        yield "campaign_id", campaign_id


def _stand_in(shape: Any, keys: list[Any]) -> Any:
    """An argument of this shape, with made-up keys, which are added to `keys`."""
    if isinstance(shape, type):
        keys.append(STAND_INS[shape]())
        return keys[-1]
    if isinstance(shape, InstanceShape):
        # Every other field is deferred, so reading one fails and cannot give a default.
        fields = {name: _stand_in(kind, keys) for name, kind in shape.ids}
        fields |= {"role": shape.role} if shape.role else {}
        return shape.model.from_db(DEFAULT_DB_ALIAS, list(fields), list(fields.values()))
    return None if shape is None else [_stand_in(each, keys) for each in shape]


def _as_stored(key: Any) -> Any:
    is_text = isinstance(key, UUID) and not connection.features.has_native_uuid_field
    return key.hex if is_text else key
