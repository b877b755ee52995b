from itertools import product

import pytest
from django.core.exceptions import PermissionDenied

from characters.services.sheets import load_sheet
from rolls.models import Reveal, Roll, Visibility
from rolls.models.visibility import Known, audience_of, known_of, knows
from rolls.services import calls
from rolls.services.actions.gempunks import end_scares, settle_legerdemain
from rolls.services.actions.xina_healing import start_battle
from rolls.services.checks import Circumstances, roll_check
from rolls.services.corrections import reveal_roll, void_roll
from rolls.services.other_rolls import roll_dice, roll_opposed
from tests.cast import Table
from tests.helpers import soup
from tests.rolls.playing import last_roll, roll


def side(character, key, **circumstances):
    return character, load_sheet(character).ability(key), Circumstances(**circumstances)


def test_the_filter_the_row_check_and_the_audience_agree_on_every_kind_of_roll(xina):
    characters = [xina.character("Wren", xina.player), xina.character("Dray", None)]
    for character, visibility, revealed in product(characters, Visibility, (False, True)):
        roll = roll_check(xina.gm, *side(character, "DX", visibility=visibility))
        if revealed:
            Reveal.objects.create(campaign=xina.campaign, roll=roll, author=xina.gm)
        for viewer in (xina.gm, xina.player, xina.other):
            known = known_of(viewer, visibility, roll.player_id, revealed=revealed)
            for part in Known:
                filtered = Roll.objects.filter(knows(viewer, part), id=roll.id)
                assert filtered.exists() == (part in known)
            audience = audience_of(visibility, roll.player_id, revealed=revealed)
            assert audience.includes(viewer) == (Known.HAPPENED in known)


def test_the_services_refuse_a_player_and_another_campaign_s_gm_by_themselves(xina):
    wren, odo = xina.character("Wren", xina.player), xina.character("Odo", xina.other)
    roll = roll_dice(xina.player, "d6", visibility=Visibility.BLIND)
    call = calls.call_cells(xina.gm, [(odo, "DX")])
    callee = call.callees.get()
    acts = [
        lambda who: roll_check(who, *side(odo, "DX")),
        lambda who: roll_opposed(who, side(wren, "DX"), side(odo, "DX")),
        lambda who: void_roll(who, roll, "Why not"),
        lambda who: reveal_roll(who, roll),
        lambda who: settle_legerdemain(who, roll),
        lambda who: end_scares(who, wren),
        lambda who: calls.call_cells(who, [(wren, "DX")]),
        lambda who: calls.answer_call(who, callee, ""),
        lambda who: calls.decline_call(who, callee),
        lambda who: calls.settle_topic(who, callee, applies=True),
        lambda who: calls.offer_related_skill(who, callee, "DX", -4),
        lambda who: calls.roll_for(who, callee),
        lambda who: calls.roll_outstanding(who, call),
        lambda who: calls.reveal_results(who, call),
        lambda who: calls.close_call(who, call),
    ]
    for who, act in product((xina.player, Table("xina").gm), acts):
        with pytest.raises(PermissionDenied):
            act(who)
    with pytest.raises(PermissionDenied):
        start_battle(xina.player)
    with pytest.raises(PermissionDenied):
        roll_dice(xina.player, "d6", visibility=Visibility.GM)
    assert Roll.objects.count() == 1


def test_an_old_roll_that_is_revealed_comes_to_the_top_of_a_player_s_log(gempunks, dice):
    tam = gempunks.character("Tam", gempunks.player)
    dice(6, *[1] * 13)
    roll(gempunks, gempunks.player, tam, "Nature", visibility="private")
    old = last_roll()
    for _ in range(13):
        roll(gempunks, gempunks.player, tam, "Items")
    gempunks.post(gempunks.gm, "rolls:reveal", old)
    page = soup(gempunks.get(gempunks.other, "table:table"))
    assert page.select_one("#log .line")["id"] == f"roll-{old.id}"
    assert "Nature" in page.select_one("#strip-result").text


def test_a_revealed_npc_s_roll_with_no_dc_shows_its_total_alone(gempunks, dice):
    dice(4)
    roll(
        gempunks,
        gempunks.gm,
        gempunks.character("Grue", None, {"Bluff": 3}),
        "Bluff",
        visibility="gm",
    )
    gempunks.post(gempunks.gm, "rolls:reveal", last_roll())
    line = soup(gempunks.get(gempunks.player, "table:table")).select_one("#log .line")
    assert line.select_one(".line-result b").text == "7"
    assert not line.select(".die")
    assert "+3" not in str(line)


def test_reveal_is_not_offered_for_a_hidden_npc(gempunks):
    roll(gempunks, gempunks.gm, gempunks.character("Grue", hidden=True), "Bluff")
    page = soup(gempunks.get(gempunks.gm, "rolls:roll", last_roll()))
    assert not page.select("#reveal")
    assert "Grue is hidden. To reveal this roll, first show them" in page.text
