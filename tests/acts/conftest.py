import pytest

from tests.table.evening import set_the_evening


@pytest.fixture
def evening(gempunks):
    return set_the_evening(gempunks)
