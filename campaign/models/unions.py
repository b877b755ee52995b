from typing import Any, TypeVar

from django.db.models import Q, QuerySet

Rows = TypeVar("Rows", bound=QuerySet[Any])


def meeting_either(rows: Rows, first: Q, second: Q) -> Rows:
    """The same rows as `rows.filter(first | second)`, for conditions that have subqueries.

    PostgreSQL answers an OR of subqueries by reading the whole table, and a union from its indexes.
    """
    ids = rows.order_by().values("id")
    return rows.filter(id__in=ids.filter(first).union(ids.filter(second)).order_by())
