"""The three ways in which a defined game's skills rise."""

from campaign.services.sessions import end_session
from characters.models import Character, LedgerLine, Practice, Request
from rolls.services.corrections import void_roll
from tests.characters.planning import edit, in_play, left, levels, plan, unbalanced_skills, waiting
from tests.helpers import words
from tests.rolls.playing import last_roll, roll


def test_in_play_a_typed_rank_waits_for_the_gm(playing):
    table = playing("d20")
    wren = in_play(table, {"Stealth": 1, "History": 1}, score_dexterity=16, score_proficiency=3)
    assert "points" not in words(table.get(table.player, "characters:sheet", wren)).lower().replace(
        "hit points", ""
    )
    plan(table, table.player, wren, {"Stealth": 2, "History": 0})
    assert levels(wren) == {"History": 3, "Stealth": 6}
    queue = words(table.get(table.gm, "characters:approvals"))
    assert "Stealth: Proficient → Expert" in queue
    assert "History: Proficient → untrained" in queue
    for request in Request.objects.waiting():
        table.post(table.gm, "characters:approve", request)
    assert levels(wren) == {"Stealth": 9}
    assert "Stealth: Proficient → Expert (asked by player)" in map(str, LedgerLine.objects.all())
    assert "Expert at most" in words(plan(table, table.player, wren, {"Stealth": 3}))


def test_a_later_word_on_a_level_replaces_the_request(playing):
    table = playing("fudge")
    wren = in_play(table, {"Charm": 1})
    plan(table, table.player, wren, {"Charm": 2})
    plan(table, table.player, wren, {"Charm": 3})
    assert waiting().typed_level == 3


def test_a_level_can_be_typed_as_a_percentage(playing):
    table = playing("percentile")
    assert levels(in_play(table, {"Law": "60%"})) == {"Law": 60}
    npc = {"name": "Cultist", "skill0": "Stealth"}
    mistyped = words(table.post(table.gm, "characters:create_npc", **npc, skill0_number="%"))
    assert "Enter a whole number" in mistyped
    assert "Type a level beside" not in mistyped
    table.post(table.gm, "characters:create_npc", **npc, skill0_number="45 %")
    assert levels(Character.objects.get(name="Cultist")) == {"Stealth": 45}


def test_an_attribute_can_be_zero_or_less(playing):
    table = playing("2d6")
    wren = in_play(table, {"Fight": 1}, score_might="−1")
    assert levels(wren) == {"Fight": 0}
    edit(table, table.player, "characters:edit", wren, score_might=0)()
    assert waiting().summary == "Might: -1 → 0"


def test_levels_are_bought_from_the_table_of_costs(playing):
    table = playing("sixes")
    wren = in_play(table, {"Stealth": 25, "Fighting": 25})
    assert (levels(wren), left(wren)) == ({"Fighting": 8, "Stealth": 8}, 0)
    assert "needs 5 more" in words(plan(table, table.player, wren, {"Repair": 5}))
    table.post(table.gm, "characters:award", points=5, recipients=[wren.id])
    plan(table, table.player, wren, {"Repair": 5})
    assert (levels(wren)["Repair"], unbalanced_skills()) == (4, [])


def test_a_success_ticks_a_skill_for_one_roll_to_improve(playing, dice):
    table = playing("percentile")
    wren = in_play(table, {"Law": 60, "Science": 99})
    session = table.start_session()
    for skill, face in [
        ("Charm", 15),
        ("Law", 9),
        ("Law", 8),
        ("Science", 9),
        ("Locks", 50),
        ("Driving", 2),
    ]:
        dice(face)
        roll(table, table.player, wren, skill)
    void_roll(table.gm, last_roll(), "Not driving")
    assert "Ticked: Charm, Law and Science" in words(
        table.get(table.player, "characters:sheet", wren)
    )
    assert "between sessions" in words(table.post(table.player, "rolls:improve", wren))
    end_session(table.gm, session)
    assert "Wren has ticked skills" in words(table.get(table.player, "table:table"))
    dice(16, 7, 60, 96, 3)
    table.post(table.player, "rolls:improve", wren)
    assert (levels(wren), Practice.objects.count()) == ({"Charm": 22, "Law": 60, "Science": 102}, 0)
    assert "Law: stays at 60 (rolled 60 to improve)" in map(str, LedgerLine.objects.all())
    assert "no ticked skill" in words(table.post(table.player, "rolls:improve", wren))
