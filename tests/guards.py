"""Two mistakes would give no error in production, so every test watches for them."""

import re
from functools import cache, wraps

from django.apps import apps
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.backends.signals import connection_created

from campaign.models import Campaign, CampaignRow, Deletion, Invite, Picture, statements
from campaign.services import writing

WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)')
SAVEPOINT = re.compile(r'(ROLLBACK TO )?SAVEPOINT "?(\w+)')


def install():
    connection_created.connect(_watch_writes)
    _watch_writes(connection=connection)
    writing.Transaction.store_events = _unless_silent(writing.Transaction.store_events)
    statements.prepared.__call__ = _compared(statements.prepared.__call__)


# A change that publishes no event leaves open pages out of date.


def _watch_writes(connection, **signal):
    if _note_write not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _note_write)


def _note_write(execute, sql, params, many, context):
    result = execute(sql, params, many, context)
    if transaction := writing._current.get():
        changed = vars(transaction).setdefault("changed_tables", [])
        savepoints = vars(transaction).setdefault("savepoints", {})
        if write := WRITE.match(sql):
            # SQLite does not count the rows of an INSERT ... RETURNING until they are fetched.
            if context["cursor"].rowcount or "RETURNING" in sql:
                changed.append(write[1])
        elif savepoint := SAVEPOINT.match(sql):
            if savepoint[1]:
                del changed[savepoints[savepoint[2]] :]
            else:
                savepoints[savepoint[2]] = len(changed)
    return result


@cache
def _campaign_tables():
    """Those that pages show. A picture is shown only through some other row."""
    return {
        model._meta.db_table
        for model in apps.get_models(include_auto_created=True)
        if issubclass(model._meta.auto_created or model, (Campaign, CampaignRow, Invite))
        and model is not Picture
    }


def _unless_silent(store_events):
    def checked(transaction):
        written = vars(transaction).get("changed_tables", ())
        changed = _campaign_tables().intersection(written)
        if changed and not transaction.events and _was_open(transaction.subject, written):
            raise AssertionError(f"Rows of {sorted(changed)} changed, and no event was published.")
        store_events(transaction)

    return checked


def _was_open(subject, written):
    """Nobody can have a page of a campaign that is being made, imported or deleted."""
    closed = Deletion.objects.values("campaign")
    return (
        isinstance(subject, Campaign)
        and Deletion._meta.db_table not in written
        and Campaign.objects.filter(id=subject.id).exclude(id__in=closed).exists()
    )


# A prepared query whose SQL depends on more than the shape of its arguments gives wrong rows.


def _compared(call):
    agreed = set()  # building a queryset is slow, so an exact repeat is not compared again

    @wraps(call)
    def compared(self, *args, **kwargs):
        ids = []
        shapes = [statements._shape_of(argument, ids) for argument in args]
        statement = self._statement(*shapes, **kwargs)
        if (key := hash((statement, *ids))) not in agreed:
            plain = _sql_of(self.build(*args, **kwargs))
            assert (statement.sql, statement.params(ids)) == plain, f"{self.__name__} differs."
            agreed.add(key)
        return call(self, *args, **kwargs)

    return compared


def _sql_of(queryset):
    try:
        sql, params = queryset.query.get_compiler(connection=connection).as_sql()
    except EmptyResultSet:
        return "", ()
    return sql, tuple(params)
