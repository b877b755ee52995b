"""Two mistakes would give no error in production, so every test watches for them."""

from django.core.exceptions import EmptyResultSet
from django.db import connection

from campaign.models import statements


def install():
    statements.prepared.__call__ = _compared(statements.prepared.__call__)


# A prepared query whose SQL depends on more than the shape of its arguments gives wrong rows.


def _compared(call):
    def compared(self, *args, **kwargs):
        ids = []
        shapes = [statements._shape_of(argument, ids) for argument in args]
        statement = self._statement(*shapes, **kwargs)
        ours, plain = (statement.sql, statement.params(ids)), _sql_of(self.build(*args, **kwargs))
        assert ours == plain, f"{self.__qualname__} differs from its plain queryset."
        return call(self, *args, **kwargs)

    return compared


def _sql_of(queryset):
    try:
        sql, params = queryset.query.get_compiler(connection=connection).as_sql()
    except EmptyResultSet:
        return "", ()
    return sql, tuple(params)
