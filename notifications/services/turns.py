"""When each destination may next be sent something, as agreed between all of a server's workers."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from notifications.models import Destination

# Far longer than a request can take. A worker that is killed holds up its destination this long.
CLAIM_SECONDS = 60
LONGEST_BACKOFF_SECONDS = 10 * 60


def claim(destination: Destination) -> bool:
    """Of several workers that try at once, one wins."""
    now = timezone.now()
    due = _row(destination).filter(due_at__lte=now)
    return bool(due.update(due_at=now + timedelta(seconds=CLAIM_SECONDS)))


def release(destination: Destination, *, wait: float = 0) -> None:
    _row(destination).update(due_at=timezone.now() + timedelta(seconds=wait), failures=0)


def back_off(destination: Destination, *, at_least: float = 0) -> None:
    """After a failure that may pass. Each one in a row doubles the wait."""
    doubled = min(2 ** (destination.failures + 1), LONGEST_BACKOFF_SECONDS)
    wait = timedelta(seconds=max(doubled, at_least))
    _row(destination).update(due_at=timezone.now() + wait, failures=destination.failures + 1)


def _row(destination: Destination) -> QuerySet[Destination]:
    return QuerySet(type(destination)).filter(pk=destination.pk)
