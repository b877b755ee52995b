"""Who has a campaign open now. Only GMs may be told.

Each open socket renews its member's marks, which otherwise run out. They are kept in a cache
that all workers share, so that presence writes nothing to disk and outlives no crash.
"""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from django.core.cache import BaseCache, caches
from django.core.cache.backends.dummy import DummyCache

from campaign.models import Member

logger = logging.getLogger(__name__)

RENEW_SECONDS = 15
# Long enough to bridge the gap between one page's socket and the next page's.
MARK_SECONDS = 40
RETRY_SECONDS = 2

_outage = threading.Lock()  # held for as long as Redis is known to be down


def online(member_ids: Iterable[UUID]) -> set[UUID]:
    """The members with a page of their campaign open, even in a background tab."""
    return _marked("online", member_ids)


def looking(member_ids: Iterable[UUID]) -> set[UUID]:
    """The members who have their campaign on screen, and so need no notification."""
    return _marked("looking", member_ids)


def renew(member: Member, page: str, *, visible: bool) -> bool:
    """`page` names one socket. Returns whether the member has only now come online."""
    with _cache() as cache:
        arrived = cache.add(f"online:{member.id}", True, MARK_SECONDS)
        cache.touch(f"online:{member.id}", MARK_SECONDS)
        if visible:
            cache.set(f"looking:{member.id}", page, MARK_SECONDS)
        else:
            look_away(member, page)
        return arrived and not _outage.locked()
    return False


def look_away(member: Member, page: str) -> None:
    """Leaves alone a mark that another of the member's pages has made since."""
    with _cache() as cache:
        if cache.get(f"looking:{member.id}") == page:
            cache.delete(f"looking:{member.id}")


def _marked(mark: str, member_ids: Iterable[UUID]) -> set[UUID]:
    keys = {f"{mark}:{member_id}": member_id for member_id in member_ids}
    with _cache() as cache:
        return {keys[key] for key in cache.get_many(keys)}
    return set()


@contextmanager
def _cache() -> Iterator[BaseCache]:
    """Play goes on while Redis is down. Everyone merely seems to be away.

    After one failure nobody asks it, and so nobody waits for it, until a thread finds it back.
    """
    try:
        yield DummyCache("", {}) if _outage.locked() else caches["presence"]
    except Exception as error:
        if _outage.acquire(blocking=False):
            logger.warning("Presence is out of reach: %s", error)
            threading.Thread(target=_wait_for_redis, name="presence", daemon=True).start()


def _wait_for_redis() -> None:
    while True:
        time.sleep(RETRY_SECONDS)
        with suppress(Exception):
            caches["presence"].get("anything")
            _outage.release()
            return
