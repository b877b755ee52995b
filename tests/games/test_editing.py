"""Rules → The game."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.models import Campaign
from characters.models import Character, Skill
from characters.services.rules.game import current_definition
from rolls.models import Deception, Fact, MakerCheck
from rolls.services.knowledge.deceptions import make_deception
from rulebook.defined.files import PRESET_KEYS, preset, read_file
from rulebook.defined.skill_lists import skills_in
from story.models import PreparedCheck, PreparedOption
from story.services.checks import save_check
from tests.characters.planning import (
    confirm,
    create,
    edit,
    in_play,
    left,
    levels,
    plan,
    unbalanced_skills,
    version_of,
)
from tests.helpers import soup, words
from tests.rolls.playing import call, last_roll, roll, write_fact
from tests.site.visiting import forms_in


def editing(table, **changes):
    return edit(table, table.gm, "characters:edit_game", **changes)


def load(table, **source):
    """Opens a file or a preset in the form. Returns a function that saves it."""
    page, url = (
        table.post(table.gm, "characters:load_game", **source),
        table.url("characters:edit_game"),
    )
    form = next(form for form in forms_in(page, as_shown=True) if form.url == url)
    return lambda **more: table.send(table.gm, url, form.data | more)


def by_name(definition):
    return sorted(definition.skills, key=lambda skill: skill.name)


@pytest.mark.parametrize("key", PRESET_KEYS)
def test_a_preset_passes_through_the_form_and_its_file_unchanged(playing, key):
    table, shipped = playing("fudge" if key == "d20" else "d20"), preset(key).definition
    assert load(table, preset=key)().status_code == 302
    exported = read_file(table.get(table.player, "characters:export_game").content)
    assert by_name(exported) == by_name(shipped)
    for part in set(shipped.__struct_fields__) - {"skills"}:
        assert getattr(exported, part) == getattr(shipped, part)


@pytest.mark.parametrize(
    ("line", "skills"),
    [
        ("Sleight of Hand (Dex)", [("Sleight of Hand", "Dexterity", 0)]),
        ("• Fighting (Brawl) (25%): Fists.", [("Fighting (Brawl)", "", 25)]),
        ("Accounting (05%), Law (5%)", [("Accounting", "", 5), ("Law", "", 5)]),
        ("Science: Biology (01%)", [("Science (Biology)", "", 1)]),
        ("Ride - 5%", [("Ride", "", 5)]),
        ("Athletics\tStr\tClimbing and swimming", [("Athletics", "Strength", 0)]),
        ("Listen 20%", [("Listen", "", 20)]),
        ("Listen: 20", [("Listen", "", 20)]),
        ("Climb\tSTR\t−2", [("Climb", "Strength", -2)]),
        ("Climb,Strength", [("Climb", "Strength", 0)]),
        ("Dexterity: Stealth, Riding", [("Stealth", "Dexterity", 0), ("Riding", "Dexterity", 0)]),
        ("Lore, ancient – Old things", [("Lore, ancient", "", 0)]),
    ],
)
def test_a_skill_list_as_books_print_it(line, skills):
    attributes = {name: name for name in ("Strength", "Dexterity")}
    assert [(s.name, s.attribute, s.base) for s in skills_in(line, attributes)] == skills


def test_a_fault_is_named_in_the_chart_and_on_saving_with_the_typing_kept(playing):
    table = playing("2d6")
    save = editing(table, name="Mine", **{"degrees1-number": 10})
    reply = save()
    assert (reply.status_code, soup(reply).select_one("[name=name]")["value"]) == (422, "Mine")
    assert "Success overlaps Partial success" in soup(reply).select_one("#game-chart").text
    assert "sides of each die" in words(save(dice_faces="six")).lower()
    assert current_definition(table.campaign).name == "2d6"


def test_a_change_in_play_shows_what_it_moves_and_alters_no_past_roll(playing, dice):
    table = playing("d20")
    wren = in_play(table, {"Stealth": 1}, score_dexterity=16)
    dice(11)
    roll(table, table.player, wren, "Stealth", dc=15)
    write_fact(table, skills=["History"], dc=20)

    def the_roll():
        return soup(table.get(table.player, "rolls:roll", last_roll())).select_one(".entry").text

    before, save = the_roll(), load(table, preset="percentile")
    preview = words(save())
    assert "Stealth: +5 → 20" in preview
    assert "Facts that had DC 20 now have Regular: 1." in preview
    assert (levels(wren), Fact.objects.get().dc) == ({"Stealth": 5}, 20)
    assert confirm(save).status_code == 302
    assert (levels(wren), Fact.objects.get().dc, the_roll()) == ({"Stealth": 20}, None, before)
    assert "Are these dice fair" not in words(table.get(table.gm, "rolls:statistics"))


@pytest.mark.parametrize(
    ("dc", "edge", "was"),
    [(2, -1, "Law (Hard, Penalty die)"), (3, -2, "Law (Extreme, Penalty die ×2)")],
)
def test_a_past_call_is_not_read_by_the_edited_game(playing, dc, edge, was):
    table = playing("percentile")
    call(table, table.character("Wren", table.player), skill="Law", dc=dc, edge=edge, roll_now=True)

    def heading():
        return soup(table.get(table.player, "rolls:history")).select_one(".block-terms").text

    assert heading() == was
    assert confirm(editing(table, **{"degrees2-name": "Tough"})).status_code == 302
    assert heading() == was
    assert confirm(load(table, preset="d20")).status_code == 302
    assert heading() == was


def test_a_roll_is_not_pushed_against_what_its_difficulty_has_become(playing, dice):
    table = playing("percentile")
    dice(80)
    roll(table, table.player, table.character("Wren", table.player), "Law", dc=2)
    confirm(editing(table, **{"degrees2-name": ""}))
    pushed = table.post(table.player, "rolls:push", last_roll(), htmx=True)
    assert "rules have changed" in words(pushed)


def test_a_skill_s_own_description_outlives_retirement_and_is_quoted_before_it_is_replaced(playing):
    table = playing("sixes")
    table.character("Wren", table.player, {"Stealth": 2})
    stealth = Skill.objects.filter(campaign=table.campaign, name="Stealth")
    stealth.update(description="Our rule.")
    others = "Deceit (Empathy)\nInsight (Empathy)"
    assert "leaves the list, with your description" in words(editing(table, skills=others)())
    for skills in (others, f"{others}\nStealth (Agility)"):
        confirm(editing(table, skills=skills))
    assert stealth.get(retired=False).description == "Our rule."
    assert "your description of Stealth: “Our rule.”" in words(load(table, preset="sixes")())


def test_a_push_is_no_longer_offered_once_the_dice_have_changed(playing, dice):
    table = playing("sixes")
    dice(6, 2, 3)
    roll(table, table.player, table.character("Wren", table.player), "Stealth", dc=2)
    assert soup(table.get(table.player, "rolls:roll", last_roll())).select(".push")
    confirm(editing(table, dice_faces="8"))
    assert not soup(table.get(table.player, "rolls:roll", last_roll())).select(".push")


def test_a_degree_that_is_typed_over_keeps_its_naturals(playing):
    table = playing("percentile")
    assert editing(table, **{"degrees5-name": "Botch"})().status_code == 302
    assert {n.sets for n in current_definition(table.campaign).naturals} == {"Critical", "Botch"}


@pytest.mark.parametrize(
    ("changes", "needed"),
    [
        ({"degrees2-name": "Tough"}, ["Regular", "Tough", "Extreme"]),
        ({"degrees2-name": ""}, ["Regular", None, "Extreme"]),
        ({"degrees3-name": ""}, [None, "Hard", "Extreme"]),
    ],
)
def test_facts_and_checks_follow_a_degree_to_its_new_name_or_place(playing, changes, needed):
    table = playing("percentile")
    facts = [write_fact(table, question=f"Who is number {dc}?", dc=dc) for dc in (1, 2, 3)]
    options = [PreparedOption(attribute="Luck", dc=dc) for dc in (1, 2, 3)]
    table.character("Wren", table.player)
    save_check(table.gm, PreparedCheck(task="Dodge"), options)
    confirm(editing(table, **changes))
    game = Campaign.objects.get().game
    for rows in (facts, options):
        for row in rows:
            row.refresh_from_db()
        assert [game.written_dc(row.dc) for row in rows] == needed


def test_a_liar_s_degree_follows_its_name_or_else_falls_to_the_next(playing):
    table = playing("percentile")
    table.character("Wren", table.player)
    for total in (1, 2, 3):
        lie = Deception(campaign=table.campaign, kind="statement", question=f"Lie {total}")
        make_deception(table.gm, lie, total=total)
    confirm(editing(table, **{"degrees2-name": ""}))
    game = Campaign.objects.get().game
    kept = [game.written_dc(check.total) for check in MakerCheck.objects.all()]
    assert kept == ["Regular", "Regular", "Extreme"]


def test_an_attribute_that_is_typed_over_keeps_its_scores_skills_and_checks(playing):
    table = playing("d20")
    wren = in_play(table, {"Stealth": 1}, score_dexterity=16)
    save_check(table.gm, PreparedCheck(task="Dodge"), [PreparedOption(attribute="Dexterity")])
    confirm(editing(table, **{"attributes1-name": "Agility"}))
    assert (levels(wren), Character.objects.get().scores["Agility"]) == ({"Stealth": 5}, 16)
    assert PreparedOption.objects.get().attribute == table.skill("Stealth").type == "Agility"


def test_a_retired_skill_follows_its_attribute_to_a_new_name(playing):
    table = playing("d20")
    wren = in_play(table, {"Stealth": 1}, score_dexterity=16)
    confirm(editing(table, skills="Deception (Cha)\nInsight (Wis)"))
    assert levels(wren) == {"Stealth": 5}
    confirm(editing(table, **{"attributes1-name": "Agility"}))
    assert levels(wren) == {"Stealth": 5}


@pytest.mark.parametrize(
    ("ranks", "bonuses"),
    [
        ({"Dabbler": 0, "Proficient": 1, "Expert": 2}, {"Stealth": 2, "Magic": 4}),
        ({"Proficient": 1, "Adept": 2, "Expert": 3}, {"Stealth": 2, "Magic": 6}),
        ({"Trained": 1, "Master": 2}, {"Stealth": 2, "Magic": 4}),
        ({"Proficient": 1, "": 2}, {"Stealth": 2, "Magic": 2}),
        ({"": 1, "Expert": 2}, {"Magic": 4}),
    ],
)
def test_sheets_follow_a_rank_to_its_new_place_or_name(playing, ranks, bonuses):
    table = playing("d20")
    wren = in_play(table, {"Stealth": 1, "Magic": 2})
    rows = {}
    for place, (name, times) in enumerate(ranks.items()):
        rows |= {f"ranks{place}-name": name, f"ranks{place}-times": times}
    confirm(editing(table, **rows))
    assert levels(wren) == bonuses


def test_the_list_to_confirm_is_not_upstaged_by_errors_in_spare_rows(playing):
    table = playing("d20")
    create(table)
    page = soup(editing(table, dice_faces="12")())
    assert (bool(page.select("[name=agreed]")), page.select("[aria-invalid]")) == (True, [])


def test_a_plan_made_before_the_ranks_moved_is_not_saved_unseen(playing):
    table = playing("d20")
    draft = create(table)
    version = version_of(draft)
    confirm(editing(table, **{"ranks0-name": "Dabbler", "ranks1-name": "Proficient"}))
    reply = plan(table, table.player, draft, {"Stealth": 1}, version=version)
    assert "ranks is now “Dabbler, Proficient”" in words(reply)
    assert not levels(draft)


def test_a_raised_base_leaves_nobody_worse_for_having_trained(playing):
    table = playing("percentile")
    wren = in_play(table, {"Law": 40})
    Skill.objects.filter(name="Law").update(base=50)
    confirm(editing(table))
    roll(table, table.player, wren, "Law")
    assert "Law 50" in words(table.get(table.player, "rolls:roll", last_roll()))


def test_a_pasted_list_replaces_the_skills_and_retires_those_in_use(playing):
    table = playing("percentile")
    in_play(table, {"Law": 40})
    pasted = "Spot Hidden (25%)\nFast Talk (05%)\nPsychology (10%)\nStealth (30%)"
    assert "“Deceit” is not one of the skills" in words(editing(table, skills=pasted)())
    confirm(editing(table, skills=pasted, lies_liar="fast talk", lies_listener="Psychology"))
    stored = Skill.objects.values_list("name", "base", "retired")
    assert [name for name, _, retired in stored if retired] == ["Law"]
    assert (len(stored), table.skill("Stealth").base) == (5, 30)
    assert table.skill("Stealth").description
    table.campaign.refresh_from_db()
    assert table.skill("Fast Talk").key == table.campaign.game.contests["statement"].maker_skill


def test_new_prices_and_new_ways_of_advancing_keep_levels_and_the_ledger(playing):
    table = playing("sixes")
    wren = in_play(table, {"Stealth": 12})
    confirm(editing(table, advancement_costs="2, 20"))
    assert (levels(wren), left(wren), unbalanced_skills()) == ({"Stealth": 5}, 40, [])
    confirm(editing(table, advancement_kind="typed"))
    assert (levels(wren), unbalanced_skills()) == ({"Stealth": 5}, [])
    confirm(editing(table, advancement_kind="costs", advancement_costs="1"))
    assert (levels(wren), left(wren), unbalanced_skills()) == ({"Stealth": 5}, 40, [])


def test_a_stale_save_is_refused_once(playing):
    table = playing("2d6")
    slow = editing(table, name="Slow")
    editing(table, name="Quick")()
    refused = slow()
    assert "Someone saved the game" in words(refused)
    assert slow(version=soup(refused).select_one("[name=version]")["value"]).status_code == 302


def test_a_file_that_is_no_game_is_refused_with_its_cause(playing):
    table, file = playing("2d6"), SimpleUploadedFile("a.toml", b"version = 1\ncolour = 2")
    assert "no such key as “colour”" in words(
        table.post(table.gm, "characters:load_game", file=file)
    )


def test_the_games_written_in_python_have_no_such_form(xina):
    assert xina.get(xina.gm, "characters:edit_game").status_code == 404


def test_what_the_gm_marks_as_theirs_reaches_no_player(playing):
    table = playing("fudge")
    assert "take your own notes out" in words(editing(table, summary="Heists. %%Zanzibar%%")())
    editing(table, skills="Deceit: Fibs. %%Zanzibar%%\nInsight")()
    assert table.skill("Deceit").description == "Fibs."
    assert b"Zanzibar" not in table.get(table.player, "characters:export_game").content
