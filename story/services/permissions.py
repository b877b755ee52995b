from collections.abc import Iterator
from contextlib import contextmanager

from campaign.models import GMS, CampaignRow, Member
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from rulebook.refusal import Refusal


@contextmanager
def preparing(gm: Member, *rows: CampaignRow | None) -> Iterator[None]:
    """A change to these rows of the GM's preparation, of which no player hears."""
    with acting_as_gm(gm):
        for row in filter(None, rows):
            require_own_campaign(gm, row)
            # Read inside the lock, because another GM may have deleted it a moment ago.
            if not type(row)._default_manager.filter(id=row.id).exists():
                raise Refusal(f"“{row}” has been deleted.")
        publish(gm, GMS)
        yield
