import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.models import Act, Event
from characters.models import Practice
from rolls.models import Call, Callee, Roll
from rolls.services.calls import call_cells
from tests.helpers import at_once, soup, words
from tests.rolls.playing import call, last_roll


@pytest.fixture
def tam(gempunks):
    character = gempunks.character("Tam", gempunks.player)
    gempunks.train(character, "Items", 3, topics=["vehicles"])
    return character


@pytest.fixture
def petra(gempunks):
    return gempunks.character("Petra", gempunks.other, {"Nature": 2})


def page(table, who):
    return table.get(who, "rolls:show_call", Call.objects.first())


def buttons(table, who):
    elements = soup(page(table, who)).select("[name=roll_with]")
    return {" ".join(button.text.split()): button["value"] for button in elements}


def lines(reply):
    return [" ".join(line.get_text(" ").split()) for line in soup(reply).select(".block .line")]


def answer(table, who, character, **data):
    callee = Callee.objects.filter(character=character).last()
    return table.post(who, "rolls:answer_call", callee, htmx=True, **data)


def first_way(table, who):
    return next(iter(buttons(table, who).values()))


def wrap_up(table, called, **button):
    return table.post(table.gm, "rolls:wrap_up_call", called, htmx=True, **button)


def test_each_character_rolls_the_cell_that_was_ticked_for_them(gempunks, tam, petra):
    cells = [(tam, gempunks.key("Nature")), (petra, gempunks.key("Items"))]
    call_cells(gempunks.gm, cells, roll_now=True)
    assert dict(Roll.objects.values_list("who", "what")) == {"Tam": "Nature", "Petra": "Items"}


def test_a_player_is_told_only_what_was_asked_of_their_own(gempunks, tam, petra):
    call_cells(gempunks.gm, [(tam, gempunks.key("Bluff")), (petra, gempunks.key("Arcana"))])
    assert [*buttons(gempunks, petra.player)] == ["Roll Arcana +0"]
    assert "Bluff" not in words(page(gempunks, petra.player))
    assert "Tam" not in words(page(gempunks, petra.player))


def test_a_call_is_announced_to_those_who_have_to_answer(gempunks, tam, petra):
    called = call(gempunks, tam)
    call(gempunks, tam, petra, roll_now=True)
    event = Event.objects.get(kind=Event.Kind.CALLED)
    assert (event.subject_id, event.audience.players) == (called.id, {tam.player_id})
    assert gempunks.get(petra.player, "rolls:show_call", called).status_code == 404


def test_a_made_up_check_shows_its_dcs_cost_and_odds_before_the_roll(gempunks, petra):
    skills = {"skill0": gempunks.key("Items"), "skill1": gempunks.key("Nature")}
    terms = {"dc0": 4, "dc1": 8, "action_cost": "an hour"}
    gempunks.post(gempunks.gm, "rolls:new_call", characters=petra.id, **skills, **terms)
    shown = words(page(gempunks, petra.player))
    assert "Items (DC 4) or Nature (DC 8)" in shown
    assert "Costs an hour" in shown
    assert [*buttons(gempunks, petra.player)] == ["Roll Items +0 · 50%", "Roll Nature +2 · 16.7%"]


def test_a_xina_call_applies_its_difficulty(xina):
    wren = xina.character("Wren", xina.player, {"Lockpicking": 12})
    call(xina, wren, skill="Lockpicking", difficulty="Complex")
    answer(
        xina,
        xina.player,
        wren,
        roll_with=buttons(xina, xina.player)["Roll Lockpicking 12 at −2 · 50%"],
    )
    assert last_roll().target == 10


def test_the_gm_sees_who_is_deciding_and_the_results_in_one_block(gempunks, tam, petra, dice):
    call(gempunks, tam, petra, dc=5)
    dice(2)
    answer(gempunks, tam.player, tam, roll_with=first_way(gempunks, tam.player))
    expected = ["Tam +3 2 5 Success", "Petra deciding… Roll for Petra"]
    assert lines(gempunks.get(gempunks.gm, "table:table")) == expected
    assert lines(gempunks.get(gempunks.gm, "rolls:open_calls")) == expected


def test_a_player_with_two_characters_in_a_call_sees_both_results(gempunks, tam, dice):
    dice(1, 6)
    call(gempunks, tam, gempunks.character("Cog", tam.player), dc=5, roll_now=True)
    for name in ("table:table", "rolls:history"):
        shown = lines(gempunks.get(tam.player, name))
        assert shown == ["Tam +3 1 4 Failure", "Cog +0 6 6 Success"]


def test_declining_rolls_nothing(gempunks, tam):
    call(gempunks, tam)
    answer(gempunks, tam.player, tam, decline="")
    assert lines(gempunks.get(gempunks.gm, "table:table")) == ["Tam does not try"]
    assert not Roll.objects.exists()


def test_only_the_addressee_answers_and_only_once(gempunks, tam, petra):
    call(gempunks, tam, petra)
    way = first_way(gempunks, tam.player)
    assert answer(gempunks, petra.player, tam, roll_with=way).status_code == 404
    assert answer(gempunks, tam.player, tam, roll_with=way).status_code == 204
    assert "answered that call already" in words(answer(gempunks, tam.player, tam, roll_with=way))
    assert Roll.objects.count() == 1


def test_a_player_and_the_gm_answering_together_roll_once(transactional_db, gempunks, tam):
    call(gempunks, tam)
    way = first_way(gempunks, tam.player)
    both = (tam.player, gempunks.gm)
    replies = at_once(*(lambda who=who: answer(gempunks, who, tam, roll_with=way) for who in both))
    assert sorted(reply.status_code for reply in replies) == [204, 409]
    assert Roll.objects.count() == 1


def test_a_void_answer_can_be_rolled_again_while_the_call_waits(gempunks, tam, petra):
    call(gempunks, tam, roll_now=True)
    call(gempunks, tam, petra)
    answer(gempunks, tam.player, tam, roll_with=first_way(gempunks, tam.player))
    gempunks.post(gempunks.gm, "rolls:void", last_roll(), reason="Wrong skill")
    assert (
        answer(gempunks, tam.player, tam, roll_with=first_way(gempunks, tam.player)).status_code
        == 204
    )
    assert Roll.objects.not_voided().count() == 2


def test_a_blind_call_can_be_revealed_after_another_is_made(gempunks, tam, dice):
    called = call(gempunks, tam, visibility="blind", dc=5)
    dice(4)
    assert (
        answer(gempunks, tam.player, tam, roll_with=first_way(gempunks, tam.player)).content == b""
    )
    assert lines(page(gempunks, tam.player)) == ["Tam Only the GM sees the dice"]
    call(gempunks, tam)
    for name in ("table:table", "rolls:history"):
        assert soup(gempunks.get(gempunks.gm, name)).select(f"#block-{called.id} [name=reveal]")
    wrap_up(gempunks, called, reveal="")
    shown = words(gempunks.get(gempunks.other, "rolls:history"))
    assert "Tam Items +3, DC 5 · Revealed 4 7 Success" in shown


def test_the_gm_settles_whether_a_subfield_applies(gempunks, tam):
    callee = call(gempunks, tam).callees.get()
    off_topic, on_topic = buttons(gempunks, tam.player).values()
    gempunks.post(gempunks.gm, "rolls:settle_topic", callee, applies="no")
    assert [*buttons(gempunks, tam.player).values()] == [off_topic]
    assert answer(gempunks, tam.player, tam, roll_with=on_topic).status_code == 409


def test_a_subfield_counts_in_a_roll_for_them_only_if_the_gm_named_it(gempunks, tam, dice):
    dice(1, 1)
    call(gempunks, tam, roll_now=True)
    call(gempunks, tam, roll_now=True, on_topic={(tam.id, gempunks.key("Items"))})
    assert [roll.total for roll in Roll.objects.reverse()] == [4, 6]


def test_a_subfield_that_the_gm_named_settles_only_its_own_skill(gempunks, tam, dice):
    gempunks.train(tam, "Nature", 4, topics=["forests"])
    items, nature = gempunks.key("Items"), gempunks.key("Nature")
    called = call_cells(gempunks.gm, [(tam, items), (tam, nature)], on_topic={(tam.id, items)})
    assert [*buttons(gempunks, tam.player)] == [
        "Roll Items (vehicles) +5",
        "Roll Nature +4",
        "Roll Nature (forests) +6",
    ]
    dice(1)
    wrap_up(gempunks, called, roll="")
    assert (last_roll().what, last_roll().total) == ("Items", 6)


def test_whoever_passed_hears_that_the_call_is_closed(gempunks, tam, petra):
    called = call(gempunks, tam, petra)
    answer(gempunks, tam.player, tam, decline="")
    heard = Event.objects.known_to(tam.player).count()
    wrap_up(gempunks, called, close="")
    assert Event.objects.known_to(tam.player).count() == heard + 1


def test_the_gm_rolls_for_one_and_then_for_the_rest(gempunks, tam, petra):
    called = call(gempunks, tam, petra)
    wrap_up(gempunks, called, roll_for=called.callees.get(character=petra).id)
    assert [roll.who for roll in Roll.objects.all()] == ["Petra"]
    wrap_up(gempunks, called, roll="")
    rolled = [(roll.who, roll.author) for roll in Roll.objects.all()]
    assert rolled == [("Tam", gempunks.gm), ("Petra", gempunks.gm)]


def test_the_gm_is_told_why_a_draft_could_not_roll(gempunks, tam):
    gempunks.start_session()
    draft = gempunks.character("Cog", tam.player, status="draft")
    called = call(gempunks, tam, draft)
    wrap_up(gempunks, called, roll="")
    assert [roll.who for roll in Roll.objects.all()] == ["Tam"]
    assert "Cog is a draft" in lines(page(gempunks, gempunks.gm))[1]
    callee = called.callees.get(character=draft)
    assert "Cog is a draft" in words(wrap_up(gempunks, called, roll_for=callee.id))


class TestLackingTheSkill:
    @pytest.fixture
    def odo(self, xina):
        wren = xina.character("Wren", xina.player, {"Acrobatics": 12})
        odo = xina.character("Odo", xina.other, {"Throwing": 13, "Brawling": 12}, dx=11)
        call(xina, wren, odo, skill="Acrobatics", difficulty="Simple", roll_now=True)
        return odo

    def offer(self, xina, odo, skill):
        callee = Callee.objects.get(character=odo)
        return xina.post(xina.gm, "rolls:offer_related", callee, skill=xina.key(skill), penalty=-4)

    def test_the_gm_is_told_and_the_player_is_offered_the_attribute(self, xina, odo):
        assert "Odo has no rank in Acrobatics" in words(page(xina, xina.gm))
        answer(
            xina,
            odo.player,
            odo,
            roll_with=buttons(xina, odo.player)["Roll DX instead 11 at +2 · 83.8%"],
        )
        assert (last_roll().what, last_roll().target) == ("DX in place of Acrobatics", 13)

    def test_the_gm_names_a_related_skill_that_the_rules_allow(self, xina, odo):
        assert "less complex" in words(self.offer(xina, odo, "Brawling"))
        self.offer(xina, odo, "Throwing")
        related = buttons(xina, odo.player)["Roll Throwing instead 9 at +2 · 62.5%"]
        answer(xina, odo.player, odo, roll_with=related)
        assert (last_roll().what, last_roll().target) == ("Throwing in place of Acrobatics", 11)


def test_rolling_for_many_takes_the_same_queries_and_counts_as_practice(xina, settings):
    def queries(characters):
        with CaptureQueriesContext(connection) as captured:
            call_cells(xina.gm, [(character, filch) for character in characters], roll_now=True)
        return len(captured)

    settings.ROLLS_PER_MINUTE = 5
    xina.start_session()
    filch = xina.key("Filch")
    party = [xina.character(f"Thief {n}", xina.player, {"Filch": 12}) for n in range(12)]
    queries(party[:1])
    assert queries(party[:2]) == queries(party)
    assert sorted(Practice.objects.values_list("rolls", flat=True)) == [1] * 10 + [2, 3]


def test_an_npc_s_answer_is_the_gm_s_alone(gempunks):
    call(gempunks, gempunks.character("Grue", None, hidden=False), roll_now=True)
    assert last_roll().visibility == "gm"


def test_a_gm_only_call_is_rolled_at_once_and_never_shown(gempunks, tam):
    call(gempunks, tam, visibility="gm", task="Notice the trap")
    assert last_roll().about == "Notice the trap"
    assert "trap" not in words(gempunks.get(tam.player, "table:table"))
    assert page(gempunks, tam.player).status_code == 404


def test_a_closed_call_takes_no_answer(gempunks, tam):
    called = call(gempunks, tam)
    way = first_way(gempunks, tam.player)
    wrap_up(gempunks, called, close="")
    assert "closed" in words(answer(gempunks, tam.player, tam, roll_with=way))
    assert lines(page(gempunks, tam.player)) == ["Tam did not answer"]
    assert buttons(gempunks, tam.player) == {}


def test_rolling_for_the_rest_passes_over_someone_who_has_left_since(gempunks, tam, petra):
    called = call_cells(gempunks.gm, [(who, gempunks.key("Items")) for who in (tam, petra)])
    gempunks.post(gempunks.gm, "table:playing", absent=tam.id)
    gempunks.post(gempunks.gm, "rolls:wrap_up_call", called, roll="")
    assert [roll.who for roll in Roll.objects.all()] == ["Petra"]
    assert "Tam is away" in words(page(gempunks, gempunks.gm))


def test_the_act_says_what_was_called_for(gempunks, tam):
    call(gempunks, tam)
    assert Act.objects.get().words == "You called for Items from Tam"
