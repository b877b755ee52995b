import pytest
from django.db import transaction

from characters.models import CharacterClass, LedgerLine, Skill, Subfield
from characters.services.rules import catalogue
from tests.characters.planning import confirm, create, edit, in_play, levels, plan, subfield
from tests.helpers import soup, words
from tests.rolls.playing import write_fact


@pytest.fixture
def wren(xina):
    return in_play(xina, {"Bow": 4, "Boxing": 4})


def edit_skill(table, skill, **changes):
    return edit(table, table.gm, "characters:edit_skill", table.skill(skill), **changes)


def test_an_edit_that_reprices_shows_who_changes_before_it_is_saved(xina, wren):
    save = edit_skill(xina, "Bow", type="PH")
    assert "Wren Bow: 10 → 9" in words(save())
    assert xina.skill("Bow").type == "PA"
    confirm(save)
    assert levels(wren)["Bow"] == 9
    assert "Bow: 10 → 9" in LedgerLine.objects.first().words


def test_agreeing_to_some_changes_agrees_to_no_others(xina, wren):
    save = edit_skill(xina, "Bow", type="PH")
    token = save().context["consequences"].token
    plan(xina, xina.other, create(xina, xina.other, "Odo"), {"Bow": 8})
    assert "Odo Bow: 11 → 10" in words(save(agreed=token))


def test_a_trademark_list_reprices_other_classes(xina):
    classes = {row.name: row for row in CharacterClass.objects.all()}
    bard = in_play(xina, {"Bow": 4}, character_class=classes["Bard"].id)
    confirm(
        edit(xina, xina.gm, "characters:edit_class", classes["Ranger"], trademarks=xina.key("Bow"))
    )
    assert levels(bard) == {"Bow": 9}


def test_renaming_a_skill_keeps_its_mechanics(xina, wren):
    assert edit_skill(xina, "Boxing", name="Fisticuffs")().status_code == 302
    row = soup(xina.get(xina.player, "table:table")).select_one(f"#row-{xina.key('Fisticuffs')}")
    assert "Hand-to-hand damage +2" in row.text


def test_a_new_skill_takes_defaults_caps_and_suggestions(xina, wren):
    terms = {"default0": "DX", "default0_number": "+3", "cap0": "Bow"}
    edit(
        xina, xina.gm, "characters:add_skill", type="PE", name="Sling", suggestions="staff", **terms
    )()
    rules = words(xina.get(xina.player, "characters:rules"))
    assert "Defaults to: DX +3 Capped by: Bow Subjects such as: staff" in rules
    assert "capped by Bow −3 = 10" in words(xina.get(xina.player, "table:table"))


def test_two_skills_that_default_to_each_other_are_stable(xina):
    wren = in_play(xina, {"Bow": 12, "Fencing": 1})
    confirm(edit_skill(xina, "Fencing", default0="Bow", default0_number=-1))
    edit_skill(xina, "Bow", default0="Fencing", default0_number=3)()
    assert levels(wren) == {"Bow": 12, "Fencing": 11}


def test_a_name_cannot_be_taken_twice(xina):
    assert "already one called “Bow”" in words(
        edit(xina, xina.gm, "characters:add_skill", type="PE", name=" bow")()
    )


def test_nothing_in_use_can_be_deleted(xina, wren):
    write_fact(xina, skills=["History"])
    for name in ("Bow", "History", "Physician", "Artist"):
        xina.post(xina.gm, "characters:delete_skill", xina.skill(name))
    names = set(Skill.objects.values_list("name", flat=True))
    assert {"Bow", "History", "Physician", "Artist"} - names == {"Artist"}


def test_a_retired_skill_stays_on_sheets_but_takes_no_points(xina):
    draft = create(xina)
    plan(xina, xina.player, draft, {"Filch": 4})
    edit_skill(xina, "Filch", retired="on")()
    assert "is retired" in words(plan(xina, xina.player, draft, {"Filch": 6}))
    assert levels(draft) == {"Filch": 10}


def test_subfields_are_added_and_kept_while_a_sheet_or_a_fact_uses_them(gempunks):
    edit(
        gempunks,
        gempunks.gm,
        "characters:add_subfield",
        gempunks.skill("Nature"),
        name="caves",
        subjects=0,
    )()
    caves, forests, cities = (subfield(gempunks, name) for name in ("caves", "forests", "cities"))
    plan(gempunks, gempunks.player, create(gempunks), {"Nature": {"amount": 8, "subfield0": caves}})
    write_fact(gempunks, subfields=forests)
    for subfield_id in (caves, forests, cities):
        gempunks.post(gempunks.gm, "characters:delete_subfield", subfield_id)
    assert {row.id for row in Subfield.objects.filter(id__in=[caves, forests, cities])} == {
        caves,
        forests,
    }


def test_new_starting_points_reach_drafts_but_not_characters_in_play(xina, wren):
    create(xina, xina.other, "Odo")
    preview = edit(xina, xina.gm, "characters:house_rules", points=50)()
    assert preview.context["consequences"].changes == [("Odo", ["Points left: 40 → 50"])]
    assert "stay" not in words(preview)


def test_an_edit_counts_at_once_and_one_that_is_undone_never_does(xina):
    wren, hiking = xina.character("Wren", xina.player, {"Hiking": 10}), xina.skill("Hiking")
    assert levels(wren) == {"Hiking": 10}
    with transaction.atomic():
        catalogue.edit_skill(xina.gm, hiking, defaults=[("HT", 3)])
        assert levels(wren) == {"Hiking": 13}
        transaction.set_rollback(True)
    assert levels(wren) == {"Hiking": 10}
    catalogue.edit_skill(xina.gm, hiking, defaults=[("HT", 2)])
    assert levels(wren) == {"Hiking": 12}


def test_retiring_a_skill_that_anyone_can_roll_shows_who_loses_it(gempunks):
    create(gempunks, name="Tam")
    save = edit_skill(gempunks, "Scripts", retired="on")
    assert "Tam Scripts: +0 → cannot be rolled" in words(save())
    assert not gempunks.skill("Scripts").retired


def test_an_edit_is_followed_through_defaults_and_caps(xina):
    in_play(xina, {"Bow": 4, "Mounted Archery": 12})
    assert "Bow: 10 → 9 Mounted Archery: 10 → 9" in words(edit_skill(xina, "Bow", type="PH")())


def test_changing_a_draft_s_class_shows_what_it_reprices(xina):
    classes = {row.name: row for row in CharacterClass.objects.all()}
    catalogue.edit_class(xina.gm, classes["Ranger"], trademarks=[xina.skill("Bow")])
    draft = create(xina)
    plan(xina, xina.player, draft, {"Bow": 4})
    save = edit(xina, xina.player, "characters:edit", draft, character_class=classes["Bard"].id)
    assert "Wren Bow: 10 → 9" in words(save())
    assert levels(draft) == {"Bow": 10}
    confirm(save)
    assert levels(draft) == {"Bow": 9}


def test_a_mistyped_skill_is_named_with_the_nearest(xina):
    reply = edit_skill(xina, "Bow", default0="Crosbow")()
    assert "No skill is called “Crosbow”. Did you mean Crossbow?" in words(reply)


def test_a_number_with_no_skill_beside_it_is_refused(xina):
    replies = [
        edit_skill(xina, "Bow", default0_number=-2)(),
        xina.post(xina.gm, "characters:create_npc", name="Dray", skill1_number=14),
    ]
    assert all("Name the skill for this number" in words(reply) for reply in replies)


def test_a_game_has_no_pages_for_what_it_lacks(xina, gempunks):
    replies = [
        gempunks.get(gempunks.gm, "characters:add_class"),
        gempunks.get(gempunks.gm, "characters:mark_practice", create(gempunks)),
        gempunks.post(gempunks.gm, "characters:add_common_skills"),
        xina.get(xina.gm, "characters:add_subfield", xina.skill("Bow")),
    ]
    assert {reply.status_code for reply in replies} == {404}


def test_the_common_skills_come_in_one_tap_marked_as_ours(xina):
    catalogue.add_skill(xina.gm, "stealth", type="PH")
    assert "Add 24 common skills?" in words(xina.get(xina.gm, "characters:rules"))
    for _ in range(2):
        xina.post(xina.gm, "characters:add_common_skills")
    xina.post(xina.gm, "characters:delete_skill", xina.skill("Flail"))
    page = words(xina.get(xina.gm, "characters:rules"))
    assert (page.count("our addition"), "common skill?" in page) == (23, False)
    assert xina.skill("stealth").type == "PH"
    draft = create(xina)
    plan(xina, xina.player, draft, {"Swimming": 2, "Spear": 4})
    assert levels(draft) == {"Spear": 10, "Swimming": 10}


def test_the_rules_are_searched_by_any_words_in_any_order(xina):
    reference = xina.get(xina.player, "characters:rules", q="SADDLE shooting").context["reference"]
    assert ([skill.name for skill in reference.skills], reference.chapters) == (
        ["Mounted Archery"],
        [],
    )
