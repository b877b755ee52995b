import pytest

from campaign.models import Act, Event
from campaign.services.acts import undo_act
from characters.models import Page
from characters.services.lifecycle import retire, set_hidden
from rolls.models import Roll, Scare, Treatment
from story.services.pages import show_page
from story.services.scenes import add_to_scene, create_scene, pin_scene
from table.presenters.tracking import tracked_for
from tests.helpers import soup
from tests.rolls.playing import act


def seat(table):
    """Ann, Bo and a hidden Ghoul, in that order."""
    table.ann = table.character("Ann", table.player)
    table.bo = table.character("Bo", table.other)
    table.ghoul = table.character("Ghoul", None, hidden=True)
    table.character("Away", table.seat("third"), playing=False)
    table.start_session()
    scene = create_scene(table.gm, "The crypt", "")
    add_to_scene(table.gm, scene, table.ghoul)
    pin_scene(table.gm, scene)
    return table


@pytest.fixture
def table(gempunks):
    press(seat(gempunks), start="on")
    return gempunks


def press(table, **button):
    return table.post(table.gm, "table:turns", htmx=True, **button)


def step(table, direction="next", times=1):
    for _ in range(times):
        began = tracked_for(table.gm, []).began
        assert press(table, step=direction, after="" if began is None else began).status_code == 204


def order(table, who):
    """Such as "2: Ann *Bo", in round 2 with Bo's turn under way."""
    tracked = tracked_for(who, [])
    names = ("*" * place.is_current + place.name for place in tracked.turns)
    return " ".join([f"{tracked.round}:", *names])


def was_signalled(table):
    return Event.objects.latest("id").audience.includes(table.player)


def test_it_is_filled_from_those_present_and_the_scene_and_goes_round(table):
    assert order(table, table.gm) == "0: Ann Bo Ghoul"
    step(table, times=4)
    assert order(table, table.gm) == "2: *Ann Bo Ghoul"
    page = soup(table.get(table.player, "table:table"))
    assert page.select_one("#whose-turn").text == "Round 2 · Your turn"
    assert "Ghoul" not in str(page)
    press(table, end="on")
    assert not soup(table.get(table.player, "table:table")).select(".tracked")


@pytest.mark.parametrize("moves", [0, 1, 2], ids=["last", "between", "first"])
def test_a_hidden_npc_s_turn_changes_nothing_for_players_and_sends_no_signal(table, moves):
    for _ in range(moves):
        press(table, earlier=table.ghoul.id)
        assert not was_signalled(table)
    seen = [order(table, table.player)]
    for _ in range(6):
        step(table)
        if "*Ghoul" in order(table, table.gm):
            assert (order(table, table.player), was_signalled(table)) == (seen[-1], False)
        else:
            seen.append(order(table, table.player))
            assert was_signalled(table)
    assert seen == ["0: Ann Bo", "1: *Ann Bo", "1: Ann *Bo", "2: *Ann Bo", "2: Ann *Bo"]


def test_an_npc_who_is_shown_appears_in_their_place(table):
    step(table, times=3)
    set_hidden(table.gm, table.ghoul, hidden=False)
    assert order(table, table.player) == "1: Ann Bo *Ghoul"


def test_a_player_cannot_tell_who_else_knows_of_an_npc_in_it(table):
    def once_shown_to(characters):
        show_page(table.gm, Page.objects.get(id=table.ghoul.id), characters)
        return str(soup(table.get(table.player, "table:table")).select(":has(> .turn-name)"))

    known_to_one, known_to_all = once_shown_to([table.ann]), once_shown_to(None)
    assert "Ghoul" in known_to_one
    assert known_to_one == known_to_all


def test_back_retraces_every_step(table):
    seen = []
    for _ in range(5):
        seen.append((order(table, table.gm), order(table, table.player)))
        step(table)
    for before in reversed(seen):
        step(table, "back")
        assert (order(table, table.gm), order(table, table.player)) == before


def test_two_gms_who_tap_next_together_step_once(table):
    assert [press(table, step="next", after="").status_code for _ in range(2)] == [204, 409]
    assert order(table, table.gm) == "1: *Ann Bo Ghoul"


def test_when_someone_leaves_in_their_turn_the_next_one_follows(table):
    step(table, times=2)
    press(table, remove=table.bo.id)
    assert order(table, table.gm) == "1: Ann *Ghoul"
    assert order(table, table.player) == "2: *Ann"  # as it would be with no Ghoul
    step(table)
    assert (order(table, table.gm), was_signalled(table)) == ("2: *Ann Ghoul", False)
    step(table, "back", times=2)
    assert (order(table, table.gm), order(table, table.player)) == ("1: *Ann Ghoul", "1: *Ann")
    press(table, add=table.bo.id)
    retire(table.gm, table.ann)
    assert order(table, table.player) == "1: *Bo"
    step(table)
    assert order(table, table.gm) == "1: Bo *Ghoul"
    press(table, remove=table.ghoul.id)
    assert order(table, table.gm) == order(table, table.player) == "2: *Bo"


def test_a_roll_sorts_it_with_the_npc_s_die_unseen_and_undo_puts_it_back(table, dice):
    dice(2, 4, 6)
    press(table, sort_by=table.key("Insight"))
    assert order(table, table.gm) == "0: Ghoul Bo Ann"
    assert sorted(roll.who for roll in Roll.objects.known_to(table.player)) == ["Ann", "Bo"]
    undo_act(table.gm, Act.objects.get(kind=Act.Kind.ROLL))
    assert order(table, table.gm) == "0: Ann Bo Ghoul"


def test_rolling_under_the_best_margin_goes_first_and_who_cannot_roll_last(xina, dice):
    seat(xina).train(xina.bo, "Physician", 10)
    xina.train(xina.ghoul, "Physician", 15)
    press(xina, start="on")
    dice(3, 3, 3, 4, 4, 4)
    press(xina, sort_by=xina.key("Physician"))
    assert order(xina, xina.gm) == "0: Ghoul Bo Ann"


def test_a_scare_lasts_until_its_target_s_turn_is_over(table, dice):
    dice(6)
    act(table, table.player, table.ann, "frighten", "Bluff", targets=table.bo.id)
    step(table, times=2)
    assert Scare.objects.exists()
    assert "Had a turn" not in table.get(table.gm, "table:table").text
    scare = list(Scare.objects.values("roll", "target", "affected"))
    for _ in range(2):
        step(table)
        assert not Scare.objects.exists()
        step(table, "back")
        assert list(Scare.objects.values("roll", "target", "affected")) == scare
    step(table, times=4)
    step(table, "back")  # to a later turn of Bo's, which ended no scare
    assert not Scare.objects.exists()
    undo_act(table.gm, Act.objects.first())
    assert Scare.objects.exists()


def test_a_new_order_is_a_new_battle(xina, dice):
    seat(xina).train(xina.ann, "First Aid", 12)
    dice(3, 3, 3)
    act(xina, xina.player, xina.ann, "heal", "First Aid", patient=xina.bo.id, damage=6)
    assert Treatment.objects.exists()
    press(xina, start="on")
    assert not Treatment.objects.exists()
    assert "New battle" not in xina.get(xina.gm, "table:table").text
