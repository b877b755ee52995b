from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from campaign.models import Campaign


@contextmanager
def writing(campaign: Campaign) -> Iterator[None]:
    """One transaction, with no other writer in this campaign until it ends.

    Whatever a rule depends on must be read inside it. SQLite has one write lock already;
    PostgreSQL locks the campaign's row to the same effect.
    """
    with transaction.atomic():
        if connection.features.has_select_for_update:
            Campaign.objects.select_for_update(no_key=True).values("id").get(id=campaign.id)
        yield
