import random

import pytest
from hypothesis import HealthCheck, settings

from campaign.models import Notice
from campaign.models.statements import prepared
from rollkeeper.demo import add_samples
from rolls.services import checks
from tests import guards
from tests.cast import Table, account
from tests.server import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
guards.install()


@pytest.fixture
def xina(db):
    return Table("xina", "The Xina Road")


@pytest.fixture
def gempunks(db):
    return Table("gempunks", "The Gempunks Deep")


@pytest.fixture
def site(transactional_db):
    site = Site()
    site.start()
    yield site
    site.stop()


@pytest.fixture
def samples(db, monkeypatch):
    """Both sample campaigns, in which every feature has left some rows."""
    random.seed(0)
    monkeypatch.setattr(checks, "random_source", random.Random(0))
    players = [account(name) for name in ("player", "other", "third")]
    tables = [Table.at(campaign) for campaign in add_samples(account("gm"), players, rolls=60)]
    for table in tables:  # The demo has no notice, which would be the first thing that it showed.
        words = "The GM has taken back a handout."
        Notice.objects.create(campaign=table.campaign, member=table.player, words=words)
    return tables


@pytest.fixture
def unguarded(monkeypatch):
    """For a test that draws every page many times, which the comparison would slow by half."""
    monkeypatch.setattr(prepared, "__call__", prepared.__call__.__wrapped__)


class LoadedDice:
    def __init__(self):
        self.faces = []
        self.otherwise = None  # `min` or `max`: how dice fall once no face is set

    def __call__(self, *faces):
        self.faces += faces

    def randint(self, low, high):
        return self.otherwise(low, high) if self.otherwise and not self.faces else self.faces.pop(0)


@pytest.fixture
def dice(monkeypatch):
    """`dice(3, 4, 5)` sets the next faces to fall."""
    loaded = LoadedDice()
    monkeypatch.setattr(checks, "random_source", loaded)
    return loaded
