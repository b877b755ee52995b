"""A defined game's skills, sheets, facts, adventures and archives go in and out."""

import pytest

from characters.models import Character
from rolls.models import Fact
from story.models import Adventure, PreparedOption
from tests.characters.planning import confirm, edit, in_play, levels
from tests.games.test_editing import load
from tests.helpers import words
from tests.rolls.playing import call, last_roll, roll, write_fact
from tests.transfer.bringing import bring, export, preview, read
from tests.transfer.test_archives import contents, imported
from tests.transfer.test_round_trips import carry, facts_of, rules_and_sheets_of, story_of

ADVENTURE = """# The Dark Twin

## The observatory

### Fact: Who put out the second star?
Skills: History
Difficulty: Hard
Answer: The astronomer.

### NPC: Rigel
Skills: Insight 4

### Lie: It was the wind.
Said by: Rigel

### Check: Climb the dome
Skills: Stealth (Hard) with {edge}; Dexterity

### Handout: A star chart
One star is inked over.
"""


@pytest.mark.parametrize(
    "text", ["Sailing (Wis, 2): Boats.", "name,attribute,base,description\nSailing,wisdom,2,Boats."]
)
def test_a_skill_has_its_attribute_and_base(playing, text):
    rows = read(playing("d20"), "skills", text, "name", "type", "base", "description")
    assert rows == [("Sailing", "Wisdom", 2, "Boats.")]


def test_a_stat_block_gives_whole_bonuses_from_which_ranks_follow(playing):
    table = playing("d20")
    block = "Deneb\nSTR 14 (+2), WIS 9 (-1), Proficiency 3\nAthletics +5, Perception +5, Insight -1"
    assert "+2 (untrained), +5 (Proficient)" in words(
        preview(table, "sheet", block.replace("Athletics +5", "Athletics +4"), table.player)
    )
    bring(table, "sheet", block, table.player)
    assert levels(Character.objects.get()) == {"Athletics": 5, "Perception": 5}


def test_a_percentile_stat_block(playing):
    table = playing("percentile")
    bring(
        table, "sheet", "Ada\nSTR 45, Luck 0\nLaw 60% (30/12), Charm 15%, Locks 31%", table.player
    )
    ada = Character.objects.get()
    assert (levels(ada), ada.scores["Luck"]) == ({"Law": 60, "Locks": 31}, 0)


@pytest.mark.parametrize(
    ("key", "skills"), [("d20", {"Stealth": 2}), ("2d6", {"Sway": 1}), ("sixes", {"Stealth": 10})]
)
def test_skills_then_sheets_and_facts_make_the_same_campaign(playing, key, skills):
    table, elsewhere = playing(key), playing(key, "Elsewhere")
    bring(table, "skills", f"Sailing ({table.campaign.game.rolled_attributes[0]}): Boats.")
    bring(table, "sheet", "Rigel\nSailing +1", player="")
    in_play(table, skills)
    write_fact(table, skills=["Sailing"], answer="The twins did.")
    carry(table, elsewhere, "skills", "skills")
    carry(table, elsewhere, "sheet", "sheets", chosen=False)
    carry(table, elsewhere, "facts", "facts")
    assert rules_and_sheets_of(elsewhere.campaign) == rules_and_sheets_of(table.campaign)
    assert facts_of(elsewhere.campaign) == facts_of(table.campaign)


@pytest.mark.parametrize(
    ("key", "edge", "dc"), [("d20", "Advantage", 20), ("percentile", "Bonus die", 2)]
)
def test_an_adventure_goes_in_and_out(playing, key, edge, dc):
    table, elsewhere = playing(key), playing(key, "Elsewhere")
    bring(table, "adventure", ADVENTURE.format(edge=edge))
    carry(table, elsewhere, "adventure", "adventure", Adventure.objects.get())
    options = PreparedOption.objects.filter(campaign=elsewhere.campaign)
    assert [(option.dc, option.edge) for option in options] == [(dc, 1), (None, 0)]
    assert Fact.objects.get(campaign=elsewhere.campaign).dc == dc
    assert story_of(elsewhere.campaign) == story_of(table.campaign)
    assert facts_of(elsewhere.campaign) == facts_of(table.campaign)


def test_an_archive_holds_a_campaign_whose_game_has_changed(playing, dice):
    table = playing("percentile")
    wren = in_play(table, {"Law": 40})
    edit(table, table.player, "characters:edit", wren, score_luck=60)()
    dice(77, 3, 12)
    roll(table, table.player, wren, "Law", edge=-1)
    dice(5)
    table.post(table.player, "rolls:push", last_roll())
    call(table, wren, skill="Law", dc=3)
    confirm(load(table, preset="2d6"))
    table.campaign.refresh_from_db()
    assert contents(imported(export(table, "archive"))) == contents(table.campaign)
