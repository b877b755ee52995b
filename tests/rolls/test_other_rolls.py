import pytest

from rolls.models import Roll
from rolls.services.other_rolls import roll_dice
from tests.helpers import soup, words
from tests.rolls.playing import last_roll, roll
from transfer.services.archives.validation import check_row


def test_plain_dice_have_a_label_and_a_total(xina, dice):
    dice(2, 5)
    reply = xina.post(
        xina.player, "rolls:dice", htmx=True, notation="2D6 + 1", label="Days of water"
    )
    assert "2 5 Total 8 player: 2d6+1 · Days of water" in words(reply)


@pytest.mark.parametrize(
    ("notation", "faces", "logged"),
    [
        ("1d8 slashing+2d6 fire", (8, 1, 2), "8 1 2 Total 11 player: 1d8 slashing + 2d6 fire"),
        ("d20+1 adv", (3, 17), "3 dropped 17 Total 18 player: 2d20kh1+1"),
        ("2dF + d6!", (-1, 1, 6, 2), "− + 6 2 Total 8 player: 2dF+1d6!"),
    ],
)
def test_the_log_shows_dice_as_they_were_understood(xina, dice, notation, faces, logged):
    dice(*faces)
    assert logged in words(xina.post(xina.player, "rolls:dice", htmx=True, notation=notation))
    check_row(Roll.objects.get(), xina.campaign.game)  # as an archive's import would


@pytest.mark.parametrize("notation", ["", "3d10 r1", "six", "0d6", "1d1", "101d6", "2d6+1000"])
def test_dice_that_make_no_sense_are_refused(xina, notation):
    assert xina.post(xina.player, "rolls:dice", notation=notation).status_code == 409
    assert not Roll.objects.exists()


def test_a_regiment_rolls_a_die_each_and_is_summarised(gempunks, dice):
    crew = gempunks.character("Crew", gempunks.player, regiment_size=5)
    gempunks.train(crew, "Items", 2)
    dice(1, 3, 4, 5, 6, *[2, 2, 2, 2, 6])
    assert "3 of 5 succeed" in words(roll(gempunks, crew.player, crew, "Items", regiment=1, dc=6))
    assert "Totals from 4 to 8" in words(roll(gempunks, crew.player, crew, "Items", regiment=1))
    assert last_roll().faces == [2, 2, 2, 2, 6]


def test_the_largest_regiment_can_roll_as_one(gempunks):
    horde = gempunks.character("Horde", None, regiment_size=1000)
    assert "of 1000 succeed" in words(roll(gempunks, gempunks.gm, horde, "Items", regiment=1, dc=4))


class TestOpposed:
    @pytest.fixture
    def duel(self, xina, dice):
        wren = xina.character("Wren", xina.player, {"Fencing": 11})
        dray = xina.character("Dray", None, {"Fencing": 14}, hidden=False)

        def fight(*faces):
            dice(*faces)
            xina.post(
                xina.gm,
                "rolls:opposed",
                first=wren.id,
                first_skill=xina.key("Fencing"),
                second=dray.id,
            )
            return dict(Roll.objects.values_list("who", "effect"))

        return fight

    def test_the_better_margin_wins(self, duel):
        assert duel(3, 3, 3, 4, 4, 5) == {"Wren": "Wins.", "Dray": "Loses."}

    def test_the_gm_decides_a_tie(self, duel):
        assert set(duel(3, 3, 3, 4, 4, 4).values()) == {"A tie: the GM decides."}

    def test_a_player_sees_their_own_arithmetic_and_the_outcome_only(self, xina, duel):
        duel(3, 3, 3, 4, 4, 5)
        log = words(xina.get(xina.player, "rolls:history"))
        assert "Wren Fencing 11 Against Dray · Wins. 3 3 3 9" in log
        assert "Fencing 14" not in log

    def test_voiding_one_side_voids_the_contest_and_keeps_the_reason_to_that_side(self, xina, duel):
        duel(3, 3, 3, 4, 4, 5)
        duel(3, 3, 3, 4, 4, 5)
        xina.post(xina.gm, "rolls:void", Roll.objects.filter(who="Dray")[0], reason="He has 15")
        assert Roll.objects.not_voided().count() == 2
        history = words(xina.get(xina.player, "rolls:history"))
        assert history.count("The contest is void") == 1
        assert "He has 15" not in history


def test_typed_dice_show_each_die_and_take_their_label_from_the_words_after(xina, dice):
    dice(1, 5, 4)
    roll_dice(xina.player, "2d6kh1 + d4 falling rocks")
    page = soup(xina.get(xina.other, "rolls:roll", last_roll()))
    assert [die["class"][1:] for die in page.select(".die")] == [
        ["pips-1", "is-dropped"],
        ["pips-5"],
        [],
    ]
    assert (last_roll().about, last_roll().total) == ("falling rocks", 9)


def test_a_long_list_shows_a_few_and_a_search_finds_the_rest_keeping_the_ticks(gempunks):
    def offered(**query):
        page = soup(gempunks.get(gempunks.gm, "rolls:new_call", **query))
        return {c.text: c.input.has_attr("checked") for c in page.select("#chips-characters label")}

    elodie = gempunks.character("Élodie", None)
    guards = [gempunks.character(f"Guard {number}", None) for number in range(40)]
    assert len(offered().keys() - {"Everyone"}) == 16
    assert elodie.name not in offered()
    search = {"find-characters": "elodie", "characters": guards[2].id}
    assert offered(**search) == {"Everyone": False, "Élodie": False, "Guard 2": True}
