import pytest

from characters.models import CharacterClass
from characters.services.rules.catalogue import edit_class
from characters.services.sheets import load_sheet
from tests.characters.planning import create, edit, left, levels, plan, waiting
from tests.helpers import words


@pytest.fixture
def wren(xina):
    return create(xina, dx=12, iq=12)


@pytest.fixture
def classes(xina):
    by_name = {row.name: row for row in CharacterClass.objects.filter(campaign=xina.campaign)}
    edit_class(
        xina.gm, by_name["Ranger"], trademarks=map(xina.skill, ("Bow", "Acrobatics", "Fencing"))
    )
    edit_class(xina.gm, by_name["Warrior"], trademarks=map(xina.skill, ("Bow", "Fencing")))
    edit_class(xina.gm, by_name["Bard"], trademarks=[xina.skill("Fencing")])
    return by_name


def test_a_new_campaign_has_the_whole_catalogue(xina):
    page = xina.get(xina.player, "characters:rules")
    assert len(page.context["reference"].skills) == 47
    assert words(page).count("type is our ruling") == 10
    assert "Our ruling" in words(page)


def test_four_points_in_each_type(xina, wren):
    expected = {"Brawling": 13, "Bow": 12, "Acrobatics": 11, "Literacy": 13, "Artist": 12}
    expected |= {"Naturalist": 11, "Thaumaturgy": 10, "Hiking": 10}
    plan(xina, xina.player, wren, dict.fromkeys(expected, 4))
    assert (levels(wren), left(wren)) == (expected, 8)


def test_points_short_of_the_next_step_are_banked(xina, wren):
    plan(xina, xina.player, wren, {"Bow": 7})
    assert "Bow Physical, average 12 7 (3 banked)" in words(
        xina.get(xina.player, "characters:sheet", wren)
    )


def test_a_rank_follows_its_attribute(xina, wren):
    plan(xina, xina.player, wren, {"Bow": 4})
    edit(xina, xina.player, "characters:edit", wren, dx=14)()
    assert (levels(wren), left(wren)) == ({"Bow": 14}, 36)


@pytest.mark.parametrize(("points", "rank"), [(1, None), (2, 10), (7, 11), (8, 12)])
def test_another_class_s_trademark_costs_double_once(xina, classes, points, rank):
    bard = create(xina, dx=12, character_class=classes["Bard"].id)
    plan(xina, xina.player, bard, {"Bow": points, "Fencing": 4})
    assert levels(bard) == {"Bow": rank, "Fencing": 12}


@pytest.mark.parametrize(("own_class", "price"), [(None, 8), ("Ranger", 8), ("Bard", 16)])
def test_raising_a_hard_skill_from_dx_minus_1_to_plus_1(xina, classes, own_class, price):
    sheet = load_sheet(
        create(xina, dx=12, character_class=(own_class and classes[own_class].id) or "")
    )
    rule = sheet.catalogue[xina.skill("Acrobatics").id]
    assert sheet.game.cost(sheet.build, rule, 13) - sheet.game.cost(sheet.build, rule, 11) == price


def test_each_subject_of_a_bracketed_skill_is_bought_separately(xina, wren):
    assert "needs a subject" in words(plan(xina, xina.player, wren, {"Area Lore": 2}))
    for subject, amount in (("Elves", 2), ("Dwarves", 4), (" ELVES ", 6)):
        plan(xina, xina.player, wren, {"Area Lore": {"amount": amount, "subject": subject}})
    assert levels(wren) == {"Area Lore [Dwarves]": 13, "Area Lore [Elves]": 14}


def test_optional_and_approved_specializations(xina, wren):
    rows = {
        "Science": {"amount": 6, "first0": "chemistry"},
        "Bow": {"amount": 4, "first0": "longbow"},
    }
    plan(xina, xina.player, wren, rows)
    assert levels(wren) == {"Bow": 12, "Science": 11}
    xina.post(xina.gm, "characters:approve", waiting())
    by_name = {a.name: (a.on_topic.value, a.level.value) for a in load_sheet(wren).trained}
    assert by_name == {"Science": (15, 11), "Bow": (13, 10)}


def test_first_aid_defaults_to_a_better_physician(xina):
    odo = create(xina, iq=11)
    plan(xina, xina.player, odo, {"Physician": 10, "First Aid": 1})
    assert levels(odo) == {"First Aid": 13, "Physician": 13}


def test_the_sheet_shows_derived_numbers_and_passive_effects(xina, wren):
    plan(xina, xina.player, wren, {"Boxing": 12, "Fencing": 8, "Hiking": 1, "Acrobatics": 1})
    page = words(xina.get(xina.player, "characters:sheet", wren))
    for effect in ("damage +2", "Dodge +1", "Parry 8", "travel +20%", "5 yards shorter"):
        assert effect in page


def test_the_planner_previews_the_odds_before_and_after(xina, wren):
    plan(xina, xina.player, wren, {"Bow": 4})
    key = xina.key("Bow")
    reply = xina.post(
        xina.player, "characters:preview_plan", wren, row=key, **{f"{key}-amount": 12}
    )
    assert reply.json()["rows"][key]["outlook"] == "12 (74.1%) → 14 (90.7%)"
    assert levels(wren) == {"Bow": 12}


def test_an_npc_takes_typed_ranks_and_is_hidden_until_shown(xina):
    xina.post(xina.gm, "characters:create_npc", name="Dray", skill0="Bow", skill0_number=16)
    dray = xina.get(xina.gm, "characters:list").context["groups"][0][1][0]
    assert levels(dray) == {"Bow": 16}
    assert xina.get(xina.player, "characters:sheet", dray).status_code == 404
    xina.post(xina.gm, "characters:show", dray)
    assert "Dray" in words(xina.get(xina.player, "characters:list"))
    assert xina.get(xina.player, "characters:sheet", dray).status_code == 403


def test_a_sheet_says_why_a_capped_skill_cannot_be_rolled(xina, wren):
    plan(xina, xina.player, wren, {"Mounted Archery": 4})
    why = "Mounted Archery is never above Bow or Crossbow"
    assert why in words(xina.get(xina.player, "characters:sheet", wren))
    assert why in xina.get(xina.player, "characters:plan", wren).content.decode()


def test_a_new_npc_is_refused_two_levels_in_one_skill(xina):
    typed = {"skill0": "Bow", "skill0_number": 14, "skill1": "bow", "skill1_number": 11}
    refused = xina.post(xina.gm, "characters:create_npc", name="Dray", **typed)
    assert "Bow is there twice" in words(refused)


def test_a_new_npc_s_skill_can_have_a_subject(xina):
    typed = {"name": "Dray", "skill0_number": 13, "skill1": "riding (camels)", "skill1_number": 11}
    refused = xina.post(xina.gm, "characters:create_npc", skill0="Riding", **typed)
    assert "Type it as “Riding [subject]”" in words(refused)
    reply = xina.post(xina.gm, "characters:create_npc", skill0="Riding [horses]", **typed)
    sheet = words(xina.client(xina.gm).get(reply.url))
    assert "Riding [horses]" in sheet
    assert "Riding [camels]" in sheet
