"""What a sheet says and offers around its skills."""

from datetime import timedelta

import pytest
from django.db.models import F

from characters.models import Request
from characters.services.counters import add_counters
from tests.characters.planning import edit, in_play
from tests.helpers import soup, words


@pytest.fixture
def wren(xina):
    return in_play(xina, {"Bow": 4})


def texts(table, who, character, selector):
    page = soup(table.get(who, "characters:sheet", character))
    return [" ".join(element.text.split()) for element in page.select(selector)]


def test_a_refusal_heads_the_sheet_until_the_player_asks_again_or_it_grows_old(xina, wren):
    def refuse(reason):
        xina.post(xina.gm, "characters:refuse", Request.objects.waiting().get(), reason=reason)

    def refusals(who=xina.player):
        return texts(xina, who, wren, "[id^=refused-]")

    edit(xina, xina.player, "characters:edit", wren, dx=12)()
    refuse("Too much")
    assert (refusals(), refusals(xina.gm)) == (["The GM refused “DX: 10 → 12”: Too much"], [])
    edit(xina, xina.player, "characters:edit", wren, dx=11)()
    assert refusals() == []
    refuse("Not yet")
    assert refusals() == ["The GM refused “DX: 10 → 11”: Not yet"]
    earlier = {name: F(name) - timedelta(days=2) for name in ("created_at", "decided_at")}
    Request.objects.update(**earlier)
    assert refusals() == []


def test_counters_are_changed_on_a_sheet_only_by_those_who_control_it(xina, wren):
    xina.configure(open_sheets=True)
    add_counters(xina.gm, [wren], "HP", maximum=9, visibility="everyone")
    controls = "#sheet-head :is([name=counters], #counter-bar)"
    assert len(texts(xina, xina.player, wren, controls)) == 2
    assert texts(xina, xina.other, wren, controls) == []
    assert texts(xina, xina.other, wren, ".counter") == ["HP 9 / 9"]


def test_a_sheet_that_the_gm_prints_leaves_out_the_gm_s_own_counters(xina, wren):
    add_counters(xina.gm, [wren], "HP", maximum=9, visibility="owner")
    add_counters(xina.gm, [wren], "Curse", maximum=3, visibility="gm")
    assert texts(xina, xina.gm, wren, ".counter") == ["HP 9 / 9", "Curse 3 / 3"]
    assert texts(xina, xina.gm, wren, ".counter:not(.d-print-none)") == ["HP 9 / 9"]


def test_a_proposal_that_needs_no_approval_says_what_became_of_it(xina, wren):
    xina.configure(auto_approve=True)
    skill = {"name": "Brewing", "type": xina.skill("Bow").type}
    xina.post(xina.player, "characters:propose_skill", wren, **skill)
    sheet = words(xina.get(xina.player, "characters:sheet", wren))
    assert "Brewing is now in the catalogue." in sheet


def test_a_retired_character_is_offered_no_proposal(xina, wren):
    assert "Propose a skill" in texts(xina, xina.player, wren, "#sheet-menu a")
    xina.post(xina.player, "characters:retire", wren)
    assert "Propose a skill" not in texts(xina, xina.player, wren, "#sheet-menu a")
