import pytest

from characters.models import Character
from characters.presenters.avatars import avatar_of
from tests.helpers import soup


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


def test_the_party_has_the_same_distinct_colours_on_the_table_and_in_the_list(xina):
    for name in ("Petra Voss", "Tam Underhill", "Wren"):
        xina.character(name, xina.player)
    on_the_table, listed = (
        [avatar["class"] for avatar in soup(xina.get(xina.gm, page)).select("main .avatar")]
        for page in ("table:table", "characters:list")
    )
    assert sorted(on_the_table) == sorted(listed)
    assert len({tuple(classes) for classes in listed}) == 3
