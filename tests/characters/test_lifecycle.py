import pytest

from campaign.services.members import remove_member
from characters.models import Character, Topic
from characters.services.lifecycle import copy_character
from characters.services.sheets import load_sheet
from tests.characters.planning import create, edit, in_play, left, levels, plan, unbalanced_skills
from tests.helpers import words
from tests.rolls.playing import roll


@pytest.fixture
def wren(xina):
    return in_play(xina, {"Bow": 4})


def test_the_gm_keeps_a_sheet_for_a_player_with_no_account(xina):
    kept = create(xina, xina.gm, new_player="Grandad")
    plan(xina, xina.gm, kept, {"Bow": 4})
    assert (kept.player.name, kept.player.user, left(kept)) == ("Grandad", None, 36)
    assert roll(xina, xina.gm, kept, "Bow").status_code == 200


def test_players_read_each_other_s_sheets_only_if_the_campaign_opens_them(xina, wren):
    assert xina.get(xina.other, "characters:sheet", wren).status_code == 403
    xina.configure(open_sheets=True)
    assert "Bow" in words(xina.get(xina.other, "characters:sheet", wren))
    assert plan(xina, xina.other, wren, {"Bow": 0}).status_code == 403


def test_gm_notes_are_neither_shown_to_nor_erased_by_the_player(xina, wren):
    edit(xina, xina.gm, "characters:edit", wren, gm_notes="A changeling")()
    edit(xina, xina.player, "characters:edit", wren, notes="An orphan", gm_notes="")()
    assert "A changeling" in words(xina.get(xina.gm, "characters:sheet", wren))
    assert "A changeling" not in words(xina.get(xina.player, "characters:sheet", wren))


def test_a_copy_is_a_draft_with_the_same_skills(xina, wren):
    xina.post(xina.player, "characters:copy", wren)
    copy = Character.objects.get(name="Wren (copy)")
    assert (copy.status, levels(copy), left(copy)) == ("draft", {"Bow": 10}, 36)


def test_a_character_is_handed_to_another_player(xina, wren):
    xina.post(xina.gm, "characters:hand_over", wren, player=xina.other.id)
    replies = [roll(xina, who, wren, "Bow").status_code for who in (xina.player, xina.other)]
    assert replies == [403, 200]


def test_a_retired_character_neither_rolls_nor_changes_until_brought_back(xina, wren):
    xina.post(xina.player, "characters:retire", wren)
    assert "is retired" in words(roll(xina, xina.player, wren, "Bow"))
    assert "is retired" in words(plan(xina, xina.player, wren, {"Bow": 8}))
    xina.post(xina.gm, "characters:accept", wren)
    assert roll(xina, xina.player, wren, "Bow").status_code == 200


def test_only_a_character_with_no_history_can_be_deleted(xina):
    unused, rolled = create(xina, name="Unused"), create(xina, name="Rolled")
    roll(xina, xina.player, rolled, "DX")
    for character in (unused, rolled):
        xina.post(xina.gm, "characters:delete", character)
    assert list(Character.objects.all()) == [rolled]


def test_the_list_sorts_as_people_expect_and_sets_apart_those_who_have_gone(xina, wren):
    for name in ("Zed", "Guard 10", "Élodie", "Guard 2", "ash wolf"):
        xina.character(name)
    remove_member(xina.gm, xina.player)
    groups = xina.get(xina.gm, "characters:list").context["groups"]
    assert {title: [row.name for row in rows] for title, rows in groups} == {
        "NPCs": ["ash wolf", "Élodie", "Guard 2", "Guard 10", "Zed"],
        "Their players have gone": ["Wren"],
    }


def test_a_player_s_second_draft_is_neither_listed_nor_rewarded_with_the_party(xina, wren):
    create(xina, name="Second")
    groups = dict(xina.get(xina.other, "characters:list").context["groups"])
    assert [row.name for row in groups["The party"]] == ["Wren"]
    assert [row.name for row in groups["Not yet in the party"]] == ["Second"]
    assert xina.get(xina.gm, "characters:award").context["form"]["recipients"].value() == [wren.id]


def test_each_copy_has_a_name_of_its_own(xina):
    guard = xina.character("Guard")
    names = [copy_character(xina.gm, guard).name for _ in range(2)]
    assert names == ["Guard (copy)", "Guard (copy 2)"]


def test_a_retired_character_s_planner_leads_to_its_sheet_unless_it_is_open(xina, wren):
    xina.post(xina.player, "characters:retire", wren)
    url, as_refresh = xina.url("characters:plan", wren), {"HX-Request": "true"}
    assert xina.client(xina.player).get(url, headers=as_refresh).status_code == 200
    assert xina.get(xina.player, "characters:plan", wren).url == wren.get_absolute_url()


def test_the_sheet_tab_opens_a_player_s_only_character(xina, wren):
    assert xina.get(xina.player, "characters:own_sheet").url == wren.get_absolute_url()
    create(xina, name="Second")
    assert xina.get(xina.player, "characters:own_sheet").url == xina.url("characters:list")


def test_making_and_copying_characters_stop_at_the_account_s_limit(xina, wren, settings):
    settings.QUOTAS = settings.QUOTAS | {"PLAYER_CHARACTERS": 1}
    for reply in (
        xina.post(xina.player, "characters:create", name="Second"),
        xina.post(xina.player, "characters:copy", wren),
    ):
        assert "ROLLKEEPER_MAX_PLAYER_CHARACTERS" in words(reply)


def test_a_copy_has_its_own_topics_and_a_ledger_that_adds_up(xina):
    rows = {
        "Science": {"amount": 6, "first0": "chemistry"},
        "Lore": {"amount": 2, "new_subject": "caravans"},
    }
    original = in_play(xina, rows)
    xina.post(xina.player, "characters:copy", original)
    both = [load_sheet(character).lines for character in Character.objects.all()]
    assert both[0] == both[1]
    assert (Topic.objects.count(), unbalanced_skills()) == (2, [])
