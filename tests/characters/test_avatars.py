import pytest

from characters.models import Character
from characters.presenters.avatars import avatar_of, short_names
from tests.helpers import soup


@pytest.mark.parametrize(
    ("name", "initials"),
    [
        ("Bo (copy)", "B"),
        ("Petra Voss", "PV"),
        ("“Red” Ann", "RA"),
        ("Tam & Odo", "TO"),
        ("The Pit Crew", "PC"),
        ("?", "?"),
    ],
)
def test_initials_are_letters_of_the_name_itself(name, initials):
    assert avatar_of(Character(name=name)).initials == initials


@pytest.mark.parametrize(
    ("name", "short"),
    [("Doctor Ada Quill", "Quill"), ("Brother Anselm of the Weir", "Anselm"), ("Lady", "Lady")],
)
def test_a_title_is_not_a_short_name_and_nor_is_a_place(name, short):
    assert list(short_names([Character(name=name)]).values()) == [short]


def test_each_of_the_party_has_a_colour_of_their_own_on_every_page(xina):
    party = [xina.character(name, xina.player) for name in ("Petra Voss", "Tam Underhill", "Wren")]
    wren = party[-1]
    assert len({avatar_of(character).colour for character in party}) < 3

    def colours(who, *page):
        avatars = soup(xina.get(who, *page)).select(".avatar")
        return {
            avatar.text: (set(avatar["class"]) - {"avatar", "avatar-large"}).pop()
            for avatar in avatars
        }

    on_the_table = colours(xina.gm, "table:table")
    assert len(set(on_the_table.values())) == 3
    assert colours(xina.gm, "characters:list") == on_the_table
    assert colours(xina.gm, "story:page", wren) == on_the_table
    for character in party:
        sheet = colours(xina.player, "characters:sheet", character)
        assert sheet.items() <= on_the_table.items()
    assert colours(xina.player, "table:table").items() <= on_the_table.items()
