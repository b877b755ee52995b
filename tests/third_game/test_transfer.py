"""The third game's skills, sheets, facts, adventures and archives go in and out."""

import pytest

from characters.models import Character, Skill
from rolls.models import Fact
from story.models import Adventure, PreparedOption
from tests.cast import Table
from tests.characters.planning import edit, levels
from tests.rolls.playing import attempt, offer, roll, write_fact
from tests.third_game.game import TWIN_STARS
from tests.transfer.bringing import bring, export, read
from tests.transfer.test_archives import contents, imported
from tests.transfer.test_round_trips import carry, facts_of, rules_and_sheets_of, story_of

ADVENTURE = """# The Dark Twin

## The observatory

### Fact: Who put out the second star?
Skills: Legends
DC: 20
Answer: The astronomer.

### NPC: Rigel
Attributes: Strength 8, Wisdom 17
Skills: Sneaking +4; Athletics -1

### Check: Climb the dome
Skills: Athletics DC 10; dexterity DC 15

### Handout: A star chart
One star is inked over.
"""


@pytest.fixture
def elsewhere(stars):
    return Table(TWIN_STARS.key, "Elsewhere")


@pytest.mark.parametrize(
    "text", ["Sailing (Wisdom): Boats.", "name,type,description\nSailing,wisdom,Boats."]
)
def test_a_skill_is_typed_by_its_attribute(stars, text):
    found = read(stars, "skills", text, "name", "type", "description")
    assert found == [("Sailing", "Wisdom", "Boats.")]


def test_a_stat_block_has_long_attributes_and_signed_bonuses(stars):
    text = "Deneb\nStrength 14, wisdom 9\nAthletics +2, Legends 3, Sneaking -1"
    bring(stars, "sheet", text, stars.player)
    deneb = Character.objects.get()
    assert (deneb.scores["Strength"], deneb.scores["Wisdom"]) == (14, 9)
    assert levels(deneb) == {"Athletics": 4, "Legends": 3, "Sneaking": -1}


def test_skills_then_sheets_and_facts_make_the_same_campaign(stars, vega, elsewhere):
    bring(stars, "skills", "Sailing (Wisdom): Boats.")
    bring(stars, "sheet", "Rigel\nWisdom 17\nSailing +1, Legends -2", player="")
    write_fact(stars, skills=["Sailing"], kind="legend", dc=16, answer="The twins did.")
    carry(stars, elsewhere, "skills", "skills")
    carry(stars, elsewhere, "sheet", "sheets", chosen=False)
    carry(stars, elsewhere, "facts", "facts")
    assert Skill.objects.filter(name="Sailing").count() == Fact.objects.count() == 2
    assert rules_and_sheets_of(elsewhere.campaign) == rules_and_sheets_of(stars.campaign)
    assert facts_of(elsewhere.campaign) == facts_of(stars.campaign)


def test_an_adventure_goes_in_and_out(stars, elsewhere):
    bring(stars, "adventure", ADVENTURE)
    carry(stars, elsewhere, "adventure", "adventure", Adventure.objects.get())
    for campaign in (stars.campaign, elsewhere.campaign):
        options = PreparedOption.objects.filter(campaign=campaign)
        assert [each.in_words() for each in options] == ["Athletics (DC 10)", "Dexterity (DC 15)"]
        assert levels(Character.objects.get(campaign=campaign)) == {"Athletics": -2, "Sneaking": 4}
    assert story_of(elsewhere.campaign) == story_of(stars.campaign)
    assert facts_of(elsewhere.campaign) == facts_of(stars.campaign)


def test_an_archive_holds_the_whole_campaign(stars, vega):
    bring(stars, "adventure", ADVENTURE)
    stars.post(stars.gm, "characters:accept", vega)
    edit(stars, stars.player, "characters:edit", vega, strength=18)()
    stars.start_session()
    roll(stars, stars.player, vega, "Athletics", dc=16)
    offer(stars, Fact.objects.get(), vega)
    attempt(stars, Fact.objects.get(), vega, "Legends")
    assert b"The astronomer" in export(stars, "facts")
    assert contents(imported(export(stars, "archive"))) == contents(stars.campaign)
