import pytest

from tests.cast import Table


@pytest.fixture
def playing(db):
    """`playing("d20")` seats the cast at a new campaign of that preset."""
    return lambda key, name="The Test Road": Table(key, name)
