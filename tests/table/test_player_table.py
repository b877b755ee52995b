"""What a player's Table holds."""

from uuid import uuid4

import pytest

from characters.models import Skill
from rolls.services.knowledge.journal import tell
from tests.helpers import soup, words
from tests.rolls.playing import roll
from tests.table.evening import set_the_evening


@pytest.fixture
def table(gempunks):
    return set_the_evening(gempunks)


def part_of(table, selector, **query):
    page = soup(table.get(table.player, "table:table", **query))
    return " ".join(" ".join(element.get_text(" ").split()) for element in page.select(selector))


def test_the_next_roller_does_not_push_my_result_out_of_the_strip(table, dice):
    dice(2, 6)
    roll(table, table.player, table.petra, "Bluff", dc=5)
    roll(table, table.other, table.quill, "History", dc=20)
    assert part_of(table, "#strip-result strong") == "Success"
    assert part_of(table, ".strip-since") == "Then Quill, History: Failure"


def test_two_characters_in_one_call_both_have_their_result_in_the_strip(table):
    second = table.character("Understudy", table.player)
    called = [table.quill.id, table.petra.id, second.id]
    table.post(table.gm, "table:call", characters=called, rows=table.key("Items"), roll_now="on")
    strip = part_of(table, "#strip-result")
    assert ("Petra Voss" in strip, "Understudy" in strip, "Quill" in strip) == (True, True, False)


def test_a_roll_that_is_hidden_from_me_is_not_in_the_strip(table):
    roll(table, table.gm, table.petra, "Bluff", visibility="gm")
    roll(table, table.other, table.quill, "History", visibility="private")
    assert part_of(table, "#strip-result") == "The latest roll lands here."


def test_a_card_stays_until_it_is_read(table):
    (entry,) = tell(table.gm, [table.petra], "You smell lamp oil.")
    assert "You smell lamp oil." in part_of(table, "#asked")
    table.post(table.player, "campaign:mark_read", subject=entry.id)
    assert part_of(table, "#asked") == ""


def test_unread_cards_come_one_at_a_time_and_can_all_be_put_away(table):
    for number in range(5):
        tell(table.gm, [table.petra], f"Omen {number}.")
    assert part_of(table, "#asked .told-text") == "Omen 4."
    assert part_of(table, "#unread-count") == "5 new in your journal Got them all"
    table.post(table.player, "campaign:mark_read")
    assert part_of(table, "#asked") == ""


def test_telling_others_in_a_session_leads_back_to_the_table(table):
    (entry,) = tell(table.gm, [table.petra], "You smell lamp oil.")
    reply = table.post(
        table.player, "rolls:retell", entry, htmx=True, text="Gas!", characters="everyone"
    )
    assert reply["HX-Redirect"] == table.url("table:table")
    assert "Petra Voss told " in part_of(table, "#messages")


def test_the_actions_of_untrained_skills_are_in_reach(table):
    assert part_of(table, f"#row-{table.key('Bluff')} a") == "Frighten Lie Pose"
    assert part_of(table, "#other-actions a") == "Fool Care Forge Code"


def test_a_player_switches_between_their_own_characters_only(table):
    second = table.character("Understudy", table.player)
    assert part_of(table, "summary.brand span:last-child", character=second.id) == "Understudy"
    assert part_of(table, "summary.brand span:last-child", character=table.quill.id) == "Petra Voss"


def test_a_long_catalogue_is_searched_and_not_listed(table):
    Skill.objects.bulk_create(
        Skill(campaign=table.campaign, name=f"Craft {number}") for number in range(200)
    )
    table.configure(catalogue_stamp=uuid4())
    listed = part_of(table, "#untrained")
    assert "Arcana" in listed
    assert "Craft 150" not in listed
    reply = table.get(table.player, "rolls:untrained", table.petra, q="150 craft")
    assert words(reply) == "Craft 150"
    assert "Craft 150" in words(roll(table, table.player, table.petra, "Craft 150"))
