import pytest
from django.core.exceptions import PermissionDenied

from campaign.models import Act, Event
from campaign.services.acts import undo_act
from characters.models import Counter
from characters.services.counters import add_counters, change_counters, edit_counter
from characters.services.lifecycle import copy_character, create_character
from rolls.services.actions.xina_healing import start_battle
from rolls.services.corrections import void_roll
from rulebook.refusal import Refusal
from tests.cast import Table
from tests.helpers import at_once, soup, words
from tests.rolls.playing import act, last_roll


@pytest.fixture
def table(xina):
    xina.wren = xina.character("Wren", xina.player, {"First Aid": 12})
    xina.odo = xina.character("Odo", xina.other)
    xina.start_session()
    return xina


def counter(table, owner, name="Hit points", **settings):
    return add_counters(table.gm, [owner], name, **{"maximum": 9, **settings})[0]


def add(table, who, owner, name, **fields):
    data = {"owner": getattr(owner, "id", owner), "name": name, "visibility": "owner", **fields}
    return table.post(who, "characters:add_counter", htmx=True, **data)


def change(table, who, *counters, **buttons):
    ids = [counter.id for counter in counters]
    return table.post(who, "characters:change_counters", htmx=True, counters=ids, **buttons)


def values():
    return {str(counter): counter.value for counter in Counter.objects.all()}


def shown(table, who):
    page = soup(table.get(who, "table:table"))
    return [
        " ".join(element.text.split()) for element in page.select(".counter, .clock .clock-name")
    ]


def test_unused_they_draw_nothing(table):
    for who in (table.gm, table.player):
        assert not soup(table.get(who, "table:table")).select(".tracked, #counter-bar, .counter")


def test_the_party_gets_one_each_and_a_newcomer_catches_up(table):
    add(table, table.gm, "party", "Hit points", maximum="9")
    table.character("Pip", table.seat("third"))
    add(table, table.gm, "party", "hit points", maximum="4", value="2")
    assert values() == {"Odo · Hit points": 9, "Wren · Hit points": 9, "Pip · hit points": 2}
    rows = soup(table.get(table.gm, "table:table")).select(".counter-line")
    assert [" ".join(row.text.split()) for row in rows] == ["Hit points 9 / 9 2 / 4 9 / 9"]
    assert "already" in add(table, table.gm, "party", "HIT POINTS").text


@pytest.mark.parametrize(
    ("owner", "fields", "cause"),
    [
        ("clock", {}, "needs a maximum"),
        ("party", {"maximum": "3", "value": "4"}, "cannot start at 4 / 3"),
        ("party", {"maximum": "nine"}, "Maximum"),
        ("nobody", {}, "For"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(table, owner, fields, cause):
    assert cause in add(table, table.gm, owner, "Tide", **fields).text
    assert not values()


def test_a_counter_stops_at_its_maximum_and_only_a_clock_at_zero(table):
    health, tide = counter(table, table.wren), counter(table, None, "Tide", maximum=4)
    assert "stays at 9 / 9" in change(table, table.gm, health, step="1").text
    assert "stays at 0 / 4" in change(table, table.gm, tide, step="-1").text
    change(table, table.gm, health, sign="-1", amount="11")
    change(table, table.gm, tide, sign="1", amount="7")
    assert values() == {"Wren · Hit points": -2, "Tide": 4}
    assert "Wren · Hit points 9 → −2" in words(table.get(table.gm, "table:table"))
    assert "how much" in change(table, table.gm, health, sign="1").text


def test_two_changes_at_once_both_count(transactional_db):
    table = Table("xina")
    health = counter(table, table.character("Wren", table.player))
    at_once(
        lambda: change_counters(table.gm, [health.id], -2),
        lambda: change_counters(table.player, [health.id], -3),
    )
    assert values() == {"Wren · Hit points": 4}


def test_undo_takes_back_what_moved_and_keeps_later_changes(table):
    wren, odo = counter(table, table.wren, value=8), counter(table, table.odo, value=2)
    change(table, table.gm, wren, odo, step="3")
    blessing = Act.objects.get()
    change(table, table.player, wren, step="-5")
    undo_act(table.gm, blessing)
    assert values() == {"Wren · Hit points": 3, "Odo · Hit points": 2}


@pytest.mark.parametrize(
    ("is_clock", "steps", "after_each_undo"),
    [(False, [-5, 5, -3], [6, 6, 9]), (True, [1, -1], [0, 0])],
)
def test_undo_counts_later_changes_as_far_as_they_would_have_gone(
    table, is_clock, steps, after_each_undo
):
    counted = counter(table, None if is_clock else table.wren)
    for step in steps:
        change_counters(table.gm, [counted.id], step)
    for oldest, value in zip(Act.objects.order_by("created_at"), after_each_undo, strict=True):
        undo_act(table.gm, oldest)
        assert Counter.objects.get().value == value


@pytest.mark.parametrize(
    ("visibility", "watchers"),
    [("gm", set()), ("owner", {"player"}), ("everyone", {"player", "other"})],
)
def test_only_its_audience_sees_it_or_hears_of_a_change(table, visibility, watchers):
    health = counter(table, table.wren, visibility=visibility)
    change(table, table.gm, health, step="-1")
    players, audience = (table.player, table.other), Event.objects.latest("id").audience
    assert {who.name for who in players if shown(table, who) == ["Hit points 8 / 9"]} == watchers
    assert {who.name for who in players if audience.includes(who)} == watchers


def test_a_hidden_npc_keeps_even_a_public_counter_hidden(table):
    counter(table, table.character("Ghoul", None, hidden=True), visibility="everyone")
    assert (shown(table, table.gm), shown(table, table.player)) == (["Hit points 9 / 9"], [])
    assert not Event.objects.known_to(table.player).filter(id=Event.objects.latest("id").id)


def test_a_player_changes_only_their_own_and_is_told_nothing_of_a_hidden_one(table):
    curse = counter(table, table.wren, "Curse", visibility="gm")
    public = [counter(table, owner, visibility="everyone") for owner in (table.odo, None)]
    for forbidden in (curse, *public):
        assert "has been removed" in change(table, table.player, forbidden, step="-1").text
        assert table.get(table.player, "characters:edit_counter", forbidden).status_code == 404
    assert add(table, table.player, table.wren, "Curse").status_code == 204
    assert add(table, table.player, "clock", "Tide", maximum="4").status_code == 403
    with pytest.raises(PermissionDenied):
        add_counters(table.player, [table.odo], "Fleas")
    copy = copy_character(table.gm, table.wren, agreed=None)
    assert sorted(copy.counters.values_list("visibility", flat=True)) == ["gm", "owner"]


def test_an_edit_signals_those_who_lose_sight_of_it_and_keeps_it_in_range(table):
    health = counter(table, table.wren, visibility="everyone")
    edit_counter(table.gm, health, name="Vigour", maximum=5, visibility="gm")
    assert values() == {"Wren · Vigour": 5}
    assert Event.objects.latest("id").audience.includes(table.other)
    table.post(table.gm, "characters:remove_counter", health)
    with pytest.raises(Refusal, match="removed"):
        change_counters(table.gm, [health.id], 1)


def test_healing_goes_to_the_patient_s_hit_points_until_its_roll_is_void(table, dice):
    counter(table, table.odo, "Arrows", value=3)
    counter(table, table.odo, "HP", value=3)
    dice(3, 3, 3)
    act(table, table.player, table.wren, "heal", "First Aid", patient=table.odo.id, damage=6)
    assert values() == {"Odo · Arrows": 3, "Odo · HP": 4}
    start_battle(table.gm)
    void_roll(table.gm, last_roll(), "Wrong patient")
    assert values() == {"Odo · Arrows": 3, "Odo · HP": 3}


def test_undoing_a_wound_and_then_voiding_its_healing_leaves_the_patient_whole(table, dice):
    change(table, table.gm, counter(table, table.odo, "HP"), step="-5")
    wound = Act.objects.get()
    dice(3, 3, 3)
    act(table, table.player, table.wren, "heal", "First Aid", patient=table.odo.id, damage=5)
    undo_act(table.gm, wound)
    void_roll(table.gm, last_roll(), "There was no wound")
    assert values() == {"Odo · HP": 9}


def test_a_new_character_has_the_game_s_counters_once(db):
    table = Table("d20")
    copy_character(table.gm, create_character(table.player, "Ash", table.player), agreed=None)
    create_character(table.gm, "Innkeeper", None)
    assert values() == {"Ash · Hit points": 10, "Ash (copy) · Hit points": 10}
