"""The presets at the table: checks, edge, pushing, calls, facts and lies."""

import pytest

from campaign.models import Act
from campaign.services.acts import undo_act
from characters.models import Character, Practice
from rolls.models import Callee, Deception, Roll
from rolls.services.corrections import void_roll
from rolls.services.knowledge.deceptions import make_deception
from story.services.scenes import create_scene, pin_scene
from tests.characters.planning import levels
from tests.helpers import soup, words
from tests.rolls.playing import act, attempt, call, last_roll, offer, roll, told, write_fact
from tests.site.visiting import content_of


def push(table, who, pushed, **fields):
    return table.post(who, "rolls:push", pushed, htmx=True, **fields)


def test_new_campaign_offers_the_two_games_first_and_describes_each_preset(playing):
    table = playing("d20")
    page = soup(table.client(table.gm).get("/campaigns/new/"))
    keys = [radio["value"] for radio in page.select("[name=game_key]")]
    assert (keys[:3], len(keys)) == (["xina", "gempunks", "d20"], 9)
    assert "count the sixes" in page.text


def test_advantage_drops_a_die_and_the_roll_keeps_its_exact_odds(playing, dice):
    table = playing("d20")
    wren = table.character("Wren", table.player, {"Stealth": 1}, score_dexterity=16)
    dice(4, 11)
    reply = roll(table, table.player, wren, "Stealth", dc=15, edge=1)
    assert "Rolled 11 (Advantage), Stealth +2, Dexterity +3 = 16 against DC 15" in words(reply)
    assert (last_roll().dropped, last_roll().chance, last_roll().thrown) == ([0], 319 / 400, None)


def test_an_npc_s_level_is_typed_whole(playing, dice):
    table = playing("d20")
    table.post(
        table.gm,
        "characters:create_npc",
        name="Ogre",
        score_wisdom=3,
        skill0="Insight",
        skill0_number="−1",
    )
    ogre = Character.objects.get()
    dice(10)
    roll(table, table.gm, ogre, "Insight")
    assert last_roll().total == 9


def test_partial_successes_are_coloured_filtered_and_counted(playing, dice):
    table = playing("highest-die")
    wren, tam = (table.character(name, table.player, {"Sneak": 2}) for name in ("Wren", "Tam"))
    dice(6, 6, 4, 1)
    call(table, wren, tam, skill="Sneak", roll_now=True)
    dice(2, 3)
    roll(table, table.player, wren, "Sneak")
    history = soup(table.get(table.other, "rolls:history"))
    assert [entry.strong.text for entry in history.select(".is-partial")] == ["Partial success"]
    partial = soup(table.get(table.other, "rolls:history", outcome="partial"))
    assert [entry.b.text for entry in partial.select(".line")] == ["Tam"]
    assert "2 of 3 succeeded (1 of them in part)" in words(table.get(table.gm, "rolls:statistics"))
    assert "2 of 2 succeed, 1 in part" in words(table.get(table.gm, "table:table", play=""))
    assert b"partly" in content_of(table.get(table.gm, "rolls:export_history"))


def test_the_caller_s_edge_and_the_player_s_cancel(playing, dice):
    table = playing("d20")
    wren = table.character("Wren", table.player)
    call(table, wren, skill="Stealth", dc=10, edge=-1)
    page = soup(table.get(table.player, "table:table", play=""))
    assert "Stealth (DC 10, Disadvantage)" in page.text
    dice(12)
    key = page.select_one("[name=roll_with]")["value"]
    table.post(table.player, "rolls:answer_call", Callee.objects.get(), roll_with=key, edge=1)
    assert (last_roll().faces, last_roll().edge) == ([12], 0)


def test_a_menu_of_targets_gives_their_names(playing):
    table = playing("fudge")
    table.character("Wren", table.player)
    page = soup(table.get(table.player, "table:table", play=""))
    labels = {option["value"]: option.text for option in page.select("[name=dc] option")}
    assert (labels["-1"], labels["2"]) == ("Poor (−1)", "Fair (2)")


def test_whoever_rolls_at_a_fact_gives_it_edge(playing):
    table = playing("fudge")
    table.configure(open_dice=True, physical_dice=True)
    wren, tam = (table.character(name, table.player, {"Learning": 1}) for name in ("Wren", "Tam"))
    fact = write_fact(table, skills=["Learning"], answer="Masons.", clue="Men.", dc=2)
    assert offer(table, fact, wren, edge=1).status_code == 409
    offer(table, fact, wren)
    assert soup(table.get(table.player, "table:table", play="")).select("[id^=ask-] [name=edge]")
    attempt(table, fact, wren, "Learning", edge=1, dice="0000")
    assert told(wren) == ["Masons."]
    page = words(table.get(table.player, "rolls:roll", last_roll()))
    assert "Rolled 0, Learning +1, Boost +2 = 3, before anything hidden" in page
    offer(table, fact, tam, roll_now="on", edge=-1)
    assert last_roll().edge == -1
    asked = {"question": "Who left?", "skills": table.key("Learning"), "characters": tam.id}
    table.post(table.gm, "rolls:ask", **asked, roll_now="on", edge=2)
    assert (last_roll().about, last_roll().edge) == ("Who left?", 2)


def test_a_push_keeps_the_sixes_and_happens_once(playing, dice):
    table = playing("sixes")
    wren = table.character("Wren", table.player)
    dice(6, 2, 3)
    assert "Push" in words(roll(table, table.player, wren, "Stealth", dc=2))
    first = last_roll()
    assert "someone else" in words(push(table, table.other, first))
    dice(1, 5)
    strip = soup(push(table, table.player, first))
    assert not strip.select(".push")
    assert "· Pushed" in strip.select_one(".entry-sum").text
    second = last_roll()
    assert (second.faces, second.outcome, second.chance) == ([6, 1, 5], "Failure", 11 / 36)
    assert "too late" in words(push(table, table.player, first))
    assert "only once" in words(push(table, table.player, second))
    void_roll(table.gm, first, "Wrong skill")
    assert not Roll.objects.not_voided().exists()


@pytest.mark.parametrize("take_back", ["void", "undo"])
def test_a_call_counts_a_push_in_place_of_the_first_roll(playing, dice, take_back):
    table = playing("percentile")
    wren, tam = (table.character(name, table.player, {"Law": 50}) for name in ("Wren", "Tam"))
    dice(40, 80)
    called = call(table, wren, tam, skill="Law", roll_now=True)
    dice(30)
    push(table, table.gm, last_roll())
    page = words(table.get(table.player, "rolls:show_call", called))
    assert "2 of 2 succeed" in page
    assert "Pushed roll of Law 50" in page
    if take_back == "void":
        void_roll(table.gm, last_roll(), "Not allowed")
    else:
        undo_act(table.gm, Act.objects.first())
    assert "1 of 2 succeed" in words(table.get(table.gm, "rolls:show_call", called))


@pytest.mark.parametrize(("face", "visibility"), [(80, "blind"), (80, "private"), (100, "open")])
def test_a_hidden_failure_or_a_fumble_cannot_be_pushed(playing, dice, face, visibility):
    table = playing("percentile")
    wren = table.character("Wren", table.player)
    dice(face)
    assert not soup(roll(table, table.player, wren, "Law", visibility=visibility)).select(".push")
    push(table, table.player, last_roll())
    assert Roll.objects.count() == 1


def test_a_blind_success_and_a_blind_failure_refuse_a_push_alike_and_tick_nothing(playing, dice):
    table = playing("percentile")
    wren, replies = table.character("Wren", table.player), set()
    table.start_session()
    for face in (2, 80):
        dice(face)
        roll(table, table.player, wren, "Law", visibility="blind")
        replies.add(words(push(table, table.player, last_roll())))
    assert (len(replies), Practice.objects.count()) == (1, 0)


def test_physical_fudge_dice(playing):
    table = playing("fudge")
    table.configure(physical_dice=True)
    roll(table, table.player, table.character("Wren", table.player), "Charm", dice="--0+", dc=-1)
    assert (last_roll().thrown, last_roll().outcome) == (-1, "Tie")
    assert "4dF" in table.get(table.gm, "rolls:statistics").content.decode()


@pytest.mark.parametrize(
    ("key", "skill", "faces", "dc", "text"),
    [
        ("2d6", "Recall", (3, 4), "", "A clue."),
        ("highest-die", "Research", (6, 2), "", "A lead."),
        ("d20-degrees", "History", (5,), 15, "A falsehood."),
        ("percentile", "Research", (10,), 2, "The answer."),
        ("percentile", "Research", (11,), 2, "You have no idea."),
    ],
)
def test_each_degree_tells_its_band_once(playing, dice, key, skill, faces, dc, text):
    table = playing(key)
    wren = table.character("Wren", table.player)
    texts = {band: f"A {band}." for band in ("clue", "lead", "falsehood")}
    fact = write_fact(table, skills=[skill], dc=dc, answer="The answer.", **texts)
    offer(table, fact, wren)
    dice(*faces)
    attempt(table, fact, wren, skill)
    assert "already rolled" in words(attempt(table, fact, wren, skill))
    assert told(wren) == [text]


def test_a_fact_waits_for_a_missing_clue_but_needs_no_falsehood(playing):
    assert write_fact(playing("2d6"), answer="The answer.").held
    assert not write_fact(playing("percentile"), answer="The answer.").held


@pytest.mark.parametrize(
    ("key", "lie", "listen", "honest", "is_seen"),
    [
        ("d20", (10,), (10,), False, False),
        ("d20-degrees", (10,), (10,), False, True),
        ("percentile", (5,), (6,), False, False),
        ("percentile", (5,), (5,), False, True),
        ("percentile", (90,), (90,), False, False),
        ("percentile", (90,), (1,), True, False),
        ("sixes", (6, 1, 1), (6, 6, 1), False, True),
        ("sixes", (1, 1, 1), (6, 6, 6), True, False),
    ],
)
def test_lies_and_their_ties(playing, dice, key, lie, listen, honest, is_seen):
    table = playing(key)
    wren, maud = table.character("Wren", table.player), table.character("Maud")
    said = Deception(
        campaign=table.campaign, kind="statement", question="No.", maker=maud, honest=honest
    )
    dice(*lie, *listen)
    make_deception(table.gm, said)
    offer(table, said, wren)
    attempt(table, said, wren, "Insight")
    assert told(wren) == ["That is a lie." if is_seen else "You notice no sign of a lie."]


def test_a_player_can_lie(playing, dice):
    table = playing("d20")
    dice(7)
    act(
        table,
        table.player,
        table.character("Wren", table.player),
        "statement",
        "Deception",
        question="Me?",
    )
    assert (Deception.objects.get().checks.get().total, last_roll().visibility) == (7, "blind")


def test_a_check_in_the_notes_keeps_its_edge_when_it_is_called_or_prepared(playing):
    table, written = playing("percentile"), "Hard Law roll with two penalty dice"
    table.character("Wren", table.player)
    scene = create_scene(table.gm, "The court", f"A {written}.")
    pin_scene(table.gm, scene)
    button = soup(table.get(table.gm, "table:table")).select_one(".prose-button")
    table.post(
        table.gm, "story:play_prose", htmx=True, check=button["value"], characters="everyone"
    )
    option = Callee.objects.get().call.options.get()
    assert (button.text, option.dc, option.edge) == (written, 2, -2)

    query = {"kind": "check", "scene": scene.id, "words": f"Plead the case with a {written}."}
    url, headers = table.url("story:make_from_prose"), {"HX-Request": "true"}
    form = soup(table.client(table.gm).get(url, query, headers=headers))
    assert form.select_one("[name=edge0] [selected]")["value"] == "-2"


def test_the_box_reads_an_npc_as_a_percentile_stat_block_prints_one(playing):
    table = playing("percentile")
    table.post(table.gm, "table:invent", words="Holt, verger, Law 65%, STR 70, luck 20, HP 12")
    holt = Character.objects.get()
    assert (holt.role, holt.gm_notes, levels(holt)) == ("verger", "HP 12", {"Law": 65})
    assert (holt.scores["Strength"], holt.scores["Luck"]) == (70, 20)
