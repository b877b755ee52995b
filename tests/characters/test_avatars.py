import pytest

from characters.models import Character
from characters.presenters.avatars import avatar_of


@pytest.mark.parametrize(
    ("name", "initials"),
    [
        ("Bo (copy)", "B"),
        ("Petra Voss", "PV"),
        ("“Red” Ann", "RA"),
        ("Tam & Odo", "TO"),
        ("?", "?"),
    ],
)
def test_initials_are_letters_of_the_name_itself(name, initials):
    assert avatar_of(Character(name=name)).initials == initials
