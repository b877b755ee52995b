import pytest

from characters.models import Character, Subfield
from characters.services.sheets import load_sheet
from tests.characters.planning import create, edit, left, levels, plan, subfield, waiting
from tests.helpers import words

PHILOSOPHY = "Supernatural Philosophy"


@pytest.fixture
def tam(gempunks):
    return create(gempunks, name="Tam")


def topics(character):
    return [name for ability in load_sheet(character).trained for name in ability.training.topics]


def test_a_player_s_characters_share_one_pool(gempunks, tam):
    gempunks.configure(points=40)
    second = create(gempunks, name="Second")
    plan(gempunks, gempunks.player, tam, {"Items": 32})
    plan(gempunks, gempunks.player, second, {"Bluff": 8})
    refusal = plan(gempunks, gempunks.player, second, {"Nature": 2})
    assert "That would spend 42 points of 40" in words(refusal)
    assert (levels(tam), levels(second)) == ({"Items": 5}, {"Bluff": 3})


def test_lowering_a_limit_flags_the_player_and_deletes_nothing(gempunks, tam):
    plan(gempunks, gempunks.player, tam, {"Items": 64})
    limit = {f"limit_{gempunks.player.id}": 60}
    save = edit(gempunks, gempunks.gm, "characters:house_rules", **limit)
    preview = save()
    assert "Points left: 36 → −4" in words(preview)
    save(agreed=preview.context["consequences"].token)
    assert "Over budget by 4" in words(gempunks.get(gempunks.player, "characters:sheet", tam))
    assert levels(tam) == {"Items": 6}


@pytest.mark.parametrize(("size", "cost"), [(3, 24), (4, 32), (20, 32)])
def test_a_regiment_pays_for_its_first_four(gempunks, tam, size, cost):
    plan(gempunks, gempunks.player, tam, {"Items": 8})
    edit(gempunks, gempunks.player, "characters:edit", tam, regiment_size=size)()
    assert (levels(tam), left(tam)) == ({"Items": 3}, 100 - cost)


@pytest.mark.parametrize(("points", "allowed"), [(4, 0), (8, 1), (64, 2), (1024, 3)])
def test_subfields_open_at_3_6_and_9(gempunks, tam, points, allowed):
    gempunks.configure(points=2000)
    names = ["weapons", "armours", "vehicles"]
    for count in range(4):
        chosen = {f"subfield{slot}": subfield(gempunks, names[slot]) for slot in range(count)}
        plan(gempunks, gempunks.player, tam, {"Items": {"amount": points, **chosen}})
    assert topics(tam) == names[:allowed]


def test_the_sheet_says_which_skills_have_a_subfield_to_choose(gempunks, tam):
    items = {"amount": 8, "subfield0": subfield(gempunks, "weapons")}
    Subfield.objects.filter(skill__name="Bluff").update(retired=True)
    plan(gempunks, gempunks.player, tam, {"Items": items, "Nature": 8, "History": 4, "Bluff": 8})
    sheet = words(gempunks.get(gempunks.player, "characters:sheet", tam))
    assert "a free subfield to choose in Nature, under" in sheet


def test_a_specific_subfield_needs_a_subject_and_can_be_taken_again(gempunks, tam):
    nation = subfield(gempunks, "a nation")
    row = {"amount": 64, "subfield0": nation, "subfield1": nation, "first0": "Ur"}
    assert "needs its subject" in words(plan(gempunks, gempunks.player, tam, {"History": row}))
    assert "twice" in words(
        plan(gempunks, gempunks.player, tam, {"History": row | {"first1": "ur"}})
    )
    plan(gempunks, gempunks.player, tam, {"History": row | {"first1": "Velmark"}})
    assert topics(tam) == ["a nation: Ur", "a nation: Velmark"]


def test_two_bloodlines_take_one_slot(gempunks, tam):
    row = {"amount": 8, "subfield0": subfield(gempunks, "two psychic bloodlines"), "first0": "Ash"}
    assert "two different names" in words(plan(gempunks, gempunks.player, tam, {PHILOSOPHY: row}))
    plan(gempunks, gempunks.player, tam, {PHILOSOPHY: row | {"second0": "Elm"}})
    assert topics(tam) == ["two psychic bloodlines: Ash and Elm"]


def test_a_technology_needs_cybergems(gempunks, tam):
    row = {
        "Items": {"amount": 8, "subfield0": subfield(gempunks, "a technology"), "first0": "steam"}
    }
    assert "needs Cybergems" in words(plan(gempunks, gempunks.player, tam, row))
    edit(gempunks, gempunks.gm, "characters:house_rules", cybergems="on")()
    plan(gempunks, gempunks.player, tam, row)
    assert topics(tam) == ["a technology: steam"]


def test_a_useless_skill_is_proposed_approved_and_gains_half_again(gempunks, tam):
    gempunks.post(gempunks.player, "characters:propose_skill", tam, name="Whistling", useless="on")
    gempunks.post(gempunks.gm, "characters:approve", waiting())
    for points, bonus in ((2, 2), (32, 8), (8, 5)):
        plan(gempunks, gempunks.player, tam, {"Whistling": points})
        assert levels(tam) == {"Whistling": bonus}
    plan(gempunks, gempunks.player, tam, {"Whistling": {"amount": 8, "first0": "hymns"}})
    assert load_sheet(tam).trained[0].on_topic.value == 7


def test_an_npc_takes_a_preset(gempunks):
    page = gempunks.get(gempunks.gm, "characters:create_npc")
    for preset, _ in page.context["form"].fields["preset"].choices[1:]:
        data = {"name": preset, "preset": preset, "known_for": "Items"}
        gempunks.post(gempunks.gm, "characters:create_npc", **data)
    npc_levels = [levels(npc) for npc in Character.objects.order_by("created_at")]
    assert npc_levels[:3] == [{"Items": 2}, {"Items": 4}, {"Items": 7}]
    assert all({"Items": 4, other: 7} in npc_levels for other in ("People", "Bluff", "Arcana"))


def test_in_play_a_bonus_rises_at_any_time_but_falls_only_by_request(gempunks, tam):
    gempunks.post(gempunks.gm, "characters:accept", tam)
    gempunks.start_session()
    plan(gempunks, gempunks.player, tam, {"Items": 8})
    plan(gempunks, gempunks.player, tam, {"Items": 2})
    assert (levels(tam), waiting().kind) == ({"Items": 3}, "refund")


def test_retiring_returns_a_character_s_points_to_the_pool(gempunks, tam):
    plan(gempunks, gempunks.player, tam, {"Items": 64})
    gempunks.post(gempunks.player, "characters:retire", tam)
    assert left(create(gempunks, name="Next")) == 100
