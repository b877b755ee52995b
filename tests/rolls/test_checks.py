import pytest

from characters.models import Character, Practice
from rolls.models import Roll
from tests.helpers import at_once, soup, words
from tests.rolls.playing import last_roll, roll


@pytest.fixture
def wren(xina):
    return xina.character("Wren", xina.player, {"Lockpicking": 12})


@pytest.mark.parametrize(
    ("faces", "outcome"),
    [
        ((1, 3, 4), "Noteworthy success"),
        ((3, 3, 4), "Barely succeeded"),
        ((3, 4, 4), "Barely failed"),
    ],
)
def test_a_roll_answers_with_its_dice_arithmetic_and_outcome(xina, wren, dice, faces, outcome):
    dice(*faces)
    reply = roll(xina, xina.player, wren, "Lockpicking", difficulty="Complex")
    assert tuple(int(die.text) for die in soup(reply).select(".die")) == faces
    assert "Lockpicking 12, Complex −2 = 10" in words(reply)
    assert outcome in words(reply)


def test_the_odds_are_shown_before_the_roll_and_follow_the_difficulty(xina, wren):
    row = f"#odds-{xina.key('Lockpicking')}"
    assert soup(xina.get(xina.player, "table:table")).select_one(row).text == "74.1%"
    harder = soup(xina.get(xina.player, "rolls:odds", wren, difficulty="Intricate"))
    assert harder.find(attrs={"hx-swap-oob": f"innerHTML:{row}"}).text == "62.5%"


@pytest.mark.parametrize(
    ("typed", "target"), [("-2", 10), ("−2", 10), ("–2", 10), ("+ 2", 14), (" 2 ", 14)]
)
def test_a_modifier_is_read_however_it_was_typed(xina, wren, typed, target):
    roll(xina, xina.player, wren, "Lockpicking", modifier=typed)
    assert last_roll().target == target


def test_a_bare_attribute_can_be_rolled_but_not_a_skill_with_no_rank(xina, wren):
    roll(xina, xina.player, wren, "HT")
    assert (last_roll().what, last_roll().target) == ("HT", 10)
    assert "no rank or default" in words(roll(xina, xina.player, wren, "Thaumaturgy"))


def test_gempunks_rolls_against_a_dc_or_just_for_a_total(gempunks, dice):
    tam = gempunks.character("Tam", gempunks.player, {"Items": 3})
    dice(4, 3, 3)
    assert "Success" in words(roll(gempunks, gempunks.player, tam, "Items", dc=7))
    assert "Failure" in words(roll(gempunks, gempunks.player, tam, "Items", other_dc=12))
    assert "Total 6" in words(roll(gempunks, gempunks.player, tam, "Items"))


def test_two_subfields_add_only_two(gempunks, dice):
    tam = gempunks.character("Tam", gempunks.player)
    gempunks.train(tam, "Items", 6, topics=["weapons", "vehicles"])
    dice(3)
    gempunks.post(gempunks.player, "rolls:check", tam, on_topic_ability=gempunks.key("Items"))
    assert last_roll().total == 11


def test_a_post_sent_again_returns_the_first_result(xina, wren):
    first, again = (roll(xina, xina.player, wren, "DX", once="same") for _ in range(2))
    assert first.content == again.content
    assert Roll.objects.count() == 1


def test_eight_people_roll_at_once(transactional_db, xina):
    seats = [xina.seat(f"player{number}") for number in range(8)]
    cast = [xina.character(seat.name, seat) for seat in seats if xina.client(seat)]
    replies = at_once(*(lambda c=c: roll(xina, c.player, c, "DX") for c in cast))
    assert [reply.status_code for reply in replies] == [200] * 8
    assert Roll.objects.count() == 8


def test_nobody_rolls_for_another_player_but_the_gm(xina, wren):
    assert roll(xina, xina.other, wren, "DX").status_code == 403
    roll(xina, xina.gm, wren, "DX")
    assert [(stored.player, stored.author) for stored in Roll.objects.all()] == [
        (xina.player, xina.gm)
    ]


def test_a_roll_keeps_the_names_and_numbers_that_it_was_made_with(xina, wren):
    roll(xina, xina.player, wren, "Lockpicking")
    Character.objects.filter(id=wren.id).update(name="Robin", attributes={"IQ": 3})
    page = words(xina.get(xina.other, "rolls:roll", last_roll()))
    assert "Wren Lockpicking" in page
    assert "against Lockpicking 12" in page


def test_a_flood_of_rolls_is_refused(xina, wren, settings):
    settings.ROLLS_PER_MINUTE = 2
    statuses = [roll(xina, xina.player, wren, "DX").status_code for _ in range(3)]
    assert statuses == [200, 200, 409]


class TestWhoSeesIt:
    @pytest.mark.parametrize(
        ("visibility", "own", "other"),
        [("open", True, True), ("private", True, None), ("blind", False, None), ("gm", None, None)],
    )
    def test_each_visibility(self, xina, wren, visibility, own, other):
        def sees_result(who):
            page = xina.get(who, "rolls:roll", last_roll())
            return None if page.status_code == 404 else bool(soup(page).select(".die"))

        roll(xina, xina.gm, wren, "DX", visibility=visibility)
        assert [*map(sees_result, (xina.gm, xina.player, xina.other))] == [True, own, other]
        xina.post(xina.gm, "rolls:reveal", last_roll())
        assert sees_result(xina.other)

    def test_a_player_cannot_make_a_gm_only_roll(self, xina, wren):
        assert roll(xina, xina.player, wren, "DX", visibility="gm").status_code == 409

    def test_an_npc_s_open_roll_shows_only_its_outcome(self, xina, dice):
        dray = xina.character("Dray", None, {"Fencing": 14}, hidden=False)
        dice(4, 4, 5)
        roll(xina, xina.gm, dray, "Fencing", visibility="open")
        entry = soup(xina.get(xina.player, "table:log")).select_one(".line")
        assert entry.strong.text == "Solid success"
        assert not entry.select(".die")
        assert "14" not in entry.a.text + entry.a["title"]

    def test_a_hidden_npc_s_roll_is_the_gm_s_alone_and_cannot_be_revealed(self, xina):
        rider = xina.character("Rider", None, hidden=True)
        roll(xina, xina.gm, rider, "DX", visibility="open")
        assert "Show them" in words(xina.post(xina.gm, "rolls:reveal", last_roll()))
        assert "Rider" not in words(xina.get(xina.player, "table:log"))


class TestPhysicalDice:
    def test_they_need_the_campaign_s_leave(self, xina, wren):
        assert "does not take" in words(roll(xina, xina.player, wren, "DX", dice="1 2 3"))

    def test_they_are_marked(self, xina, wren):
        xina.configure(physical_dice=True)
        assert "Physical dice" in words(roll(xina, xina.player, wren, "DX", dice="1, 2, 3"))
        assert last_roll().faces == [1, 2, 3]

    @pytest.mark.parametrize("typed", ["0 1 2", "7 1 2", "2.5 1 1", "2.5", "3 4"])
    def test_impossible_ones_are_refused_with_what_is_allowed(self, xina, wren, typed):
        xina.configure(physical_dice=True)
        reply = roll(xina, xina.player, wren, "DX", dice=typed)
        assert "3 whole numbers, each from 1 to 6" in words(reply)
        assert not Roll.objects.exists()

    def test_a_player_cannot_roll_them_blind(self, xina, wren):
        xina.configure(physical_dice=True)
        reply = roll(xina, xina.player, wren, "DX", dice="123", visibility="blind")
        assert reply.status_code == 409


class TestPractice:
    def test_only_a_roll_in_a_session_that_the_player_knows_of_counts(self, xina, wren):
        roll(xina, xina.player, wren, "Lockpicking")
        xina.start_session()
        roll(xina, xina.gm, wren, "Lockpicking", visibility="gm")
        assert not Practice.objects.exists()
        roll(xina, xina.player, wren, "Lockpicking", visibility="blind")
        assert Practice.objects.get().skill.name == "Lockpicking"

    def test_a_void_stays_visible_and_takes_back_its_own_practice(self, xina, wren):
        xina.start_session()
        for _ in range(2):
            roll(xina, xina.player, wren, "Lockpicking")
        first, second = Roll.objects.all()
        xina.post(xina.gm, "rolls:void", first, reason="The door was open")
        assert "Void: The door was open" in words(xina.get(xina.other, "table:log"))
        assert Practice.objects.exists()
        xina.post(xina.gm, "rolls:void", second, reason="So was that one")
        assert not Practice.objects.exists()

    def test_a_void_needs_a_reason_and_happens_once(self, xina, wren):
        roll(xina, xina.player, wren, "DX")
        replies = [xina.post(xina.gm, "rolls:void", last_roll(), reason=r) for r in ("", "a", "b")]
        assert [reply.status_code for reply in replies] == [409, 302, 409]
