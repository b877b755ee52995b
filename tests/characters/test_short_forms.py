from tests.helpers import soup


def asked_first(page):
    fields = soup(page).select("main .field-grid [name]")
    return [field["name"] for field in fields if not field.css.closest("details:not([open])")]


def test_a_first_character_is_asked_only_for_a_name(gempunks):
    assert asked_first(gempunks.get(gempunks.player, "characters:create")) == ["name"]
    refused = gempunks.post(gempunks.player, "characters:create", name="Crew", regiment_size=0)
    assert asked_first(refused) == ["name", "regiment_size"]


def test_an_npc_is_asked_first_for_a_name_a_role_and_one_skill(xina):
    first = asked_first(xina.get(xina.gm, "characters:create_npc"))
    assert first == ["name", "role", "skill0", "skill0_number", "shown"]
