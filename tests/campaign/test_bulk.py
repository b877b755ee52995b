from functools import partial

import pytest

from campaign.models import Campaign
from campaign.services import bulk
from campaign.services.writing import current_transaction, writing


@pytest.mark.parametrize(("seconds", "acts"), [(0, 3), (60, 1)])
def test_a_long_write_gives_up_the_lock_when_its_time_is_up(db, monkeypatch, seconds, acts):
    monkeypatch.setattr(bulk, "BATCH_SECONDS", seconds)
    campaign, written = Campaign.objects.create(name="Long", game_key="xina", points=1), {}
    begin = partial(writing, campaign)
    bulk.write_in_batches(begin, "abc", lambda item: written.update({item: current_transaction()}))
    assert list(written) == ["a", "b", "c"]
    assert len(set(map(id, written.values()))) == acts
