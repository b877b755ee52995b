"""What the GM's three panes hold, and what the call bar and the box do."""

import pytest
from django.utils import timezone

from characters.models import Character
from characters.services.lifecycle import create_character
from rolls.models import Call, Roll
from story.services.scenes import add_to_scene, create_scene, pin_scene
from table.presenters.gm import MOST_SEATED
from tests.helpers import soup, texts, words
from tests.table.evening import QUESTION, prepare, set_the_evening


@pytest.fixture
def table(gempunks):
    return set_the_evening(gempunks)


def page_of(table):
    return soup(table.get(table.gm, "table:table"))


def call(table, **data):
    return table.post(table.gm, "table:call", htmx=True, **data)


def cell(table, character, skill):
    return f"{character.id}:{table.key(skill)}"


class TestGrid:
    def test_it_dims_the_untrained_and_names_each_subfield(self, table):
        page = page_of(table)
        nature = f"#grid-{table.key('Nature')}"
        assert len(page.select("#grid-rows tr")) == 10
        assert texts(page, f"{nature} td") == ["+0", "+4*", "+1", "+0"]
        assert texts(page, f"{nature} .is-untrained") == ["+0", "+0"]
        assert texts(page, ".call-picked label") == ["Quill: forests +2?"]

    def test_attributes_come_first_and_then_what_someone_present_has(self, xina):
        table = set_the_evening(xina)
        table.train(table.wren, "Bow", 12)
        table.post(table.gm, "table:playing", absent=table.wren.id)
        assert texts(page_of(table), "#grid-rows th") == [
            *("ST", "DX", "IQ", "HT"),
            *("History", "Naturalist", "Storytelling"),
        ]

    def test_it_follows_a_sheet(self, table):
        page_of(table)
        table.train(table.tam, "Arcana", 2)
        assert texts(page_of(table), f"#grid-{table.key('Arcana')} td")[2] == "+2"

    def test_namesakes_are_told_apart(self, table):
        table.character("Tam", table.player)
        assert sorted(texts(page_of(table), ".head-name")) == [
            *("Petra", "Quill", "Tam (player)", "Tam (third)", "Wren")
        ]

    def test_heads_have_short_names_and_colours_of_their_own(self, table):
        for name in ("Doctor Aye", "The Pit Crew", "Ann Lee", "Ann Roe"):
            table.character(name, table.other)
        page = page_of(table)
        assert texts(page, ".head-name")[:4] == ["Ann Lee", "Ann Roe", "Aye", "Petra"]
        assert "Pit Crew" in texts(page, ".head-name")
        assert len({str(avatar["class"]) for avatar in page.select("thead .avatar")}) == 8

    def test_a_first_draft_is_in_it_and_a_later_one_only_once_it_is_accepted(self, table):
        newcomer = table.seat("newcomer")
        _, second = (create_character(newcomer, name, newcomer) for name in ("Abe", "Abe's dog"))
        assert texts(page_of(table), ".head-name")[:2] == ["Abe", "Petra"]
        assert "Abe's dog" in words(table.get(table.gm, "characters:approvals"))
        table.post(table.gm, "characters:accept", second)
        assert texts(page_of(table), ".head-name")[:2] == ["Abe", "Abe's dog"]

    def test_everyone_includes_those_for_whom_it_has_no_room(self, table):
        for number in range(MOST_SEATED):
            table.character(f"Recruit {number}", table.other)
        page = page_of(table)
        assert len(page.select(".head-name")) == MOST_SEATED
        call(table, characters="everyone", rows=table.key("Items"))
        assert Call.objects.get().callees.count() == MOST_SEATED + 4
        assert "4 more are playing" in page.text

    def test_whoever_is_away_is_named_under_it(self, table):
        table.post(table.gm, "table:playing", absent=table.wren.id)
        assert texts(page_of(table), "#playing summary") == ["Playing tonight: 3 of 4 Wren is away"]

    def test_the_gm_sends_everyone_away_and_seats_a_few(self, table):
        table.post(table.gm, "table:playing", nobody="on")
        assert "Nobody is playing tonight" in page_of(table).text
        table.post(table.gm, "table:playing", playing=table.tam.id)
        assert list(Character.objects.present()) == [table.tam]


class TestCallBar:
    def test_a_row_is_for_who_and_a_cell_for_its_own_character(self, table):
        call(
            table,
            characters=[table.tam.id, table.wren.id],
            rows=table.key("Items"),
            cells=cell(table, table.quill, "Bluff"),
            roll_now="on",
        )
        rolled = sorted(Roll.objects.values_list("who", "what"))
        assert rolled == [("Quill", "Bluff"), ("Tam", "Items"), ("Wren", "Items")]

    def test_a_modifier_is_not_for_the_npc_who_is_opposed(self, table, dice):
        dice(3, 3)
        against = f"{table.grue.id}:"
        call(table, cells=cell(table, table.petra, "Bluff"), against=against, modifier="-2")
        totals = dict(Roll.objects.values_list("who", "total"))
        assert totals == {"Petra Voss": 5, "Foreman Grue": 7}

    def test_an_opposed_check_keeps_what_it_is_for(self, table):
        cells = [cell(table, who, "Bluff") for who in (table.petra, table.tam)]
        call(table, cells=cells, opposed="on", task="The last pie")
        assert Roll.objects.get(who="Tam").about == "The last pie · Against Petra Voss"

    def test_what_cannot_be_called_is_refused_in_words(self, table, xina):
        stranger, bluff = xina.character("Stranger", xina.player), table.key("Bluff")
        for data, reason in (
            ({"characters": table.tam.id}, "Tap a skill"),
            ({"rows": bluff}, "Choose characters"),
            ({"rows": bluff, "characters": stranger.id}, "no longer one of the choices"),
            ({"rows": "nothing", "characters": table.tam.id}, "not a skill"),
            ({"cells": "nobody:nothing"}, "valid"),
            ({"cells": ""}, "required"),
            ({"cells": cell(table, table.tam, "Bluff"), "opposed": "on"}, "two sides"),
        ):
            reply = call(table, **data)
            assert (reply.status_code, reason in reply.text) == (409, True), data
        assert not Call.objects.exists()
        assert not Roll.objects.exists()


class TestScene:
    def test_an_empty_table_says_the_next_three_things(self, xina):
        assert texts(page_of(xina), "#next-things h3") == [
            *("Invite your players", "Prepare a scene", "Start a session")
        ]

    def test_the_next_three_things_are_for_the_first_evening(self, xina):
        xina.start_session()
        xina.campaign.sessions.update(ended_at=timezone.now())
        xina.start_session()
        assert not page_of(xina).select("#next-things")

    def test_a_gm_who_pinned_a_scene_first_can_still_invite_from_the_table(self, xina):
        pin_scene(xina.gm, create_scene(xina.gm, "The ford", ""))
        assert texts(page_of(xina), "#party button") == [
            "Invite players",
            "Made-up check",
            "New battle",
        ]

    def test_a_fact_that_everyone_has_rolled_can_only_be_told(self, table):
        row = f"#scene-{table.fact.id}"
        assert texts(page_of(table), f"{row} .btn") == ["Roll", "Ask"]
        present = [character.id for character in Character.objects.present()]
        table.post(table.gm, "rolls:offer_fact", table.fact, characters=present, roll_now="on")
        assert texts(page_of(table), f"{row} .btn") == ["Tell"]

    def test_a_long_scene_keeps_its_start_and_what_came_last(self, table):
        for number in range(20):
            add_to_scene(table.gm, table.scene, prepare(table, f"Question {number}?"))
        page = page_of(table)
        shown = texts(page, "#scene-facts .item-title")
        assert (shown[0], shown[-1]) == (QUESTION, "Question 19?")
        assert f"{21 - len(shown)} more in this scene" in page.text

    def test_its_menu_offers_the_scenes_around_it(self, table):
        scenes = [create_scene(table.gm, f"Room {number}") for number in range(30)]
        pin_scene(table.gm, scenes[10])
        offered = texts(page_of(table), "#scene-menu [id^=pin-]")
        assert offered == [f"Room {number}" for number in (8, 9, *range(11, 19))]


class TestReply:
    def post_from(self, table, address, name, *rows, **data):
        headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{address}"}
        headers["X-Table"] = "1"
        return table.client(table.gm).post(table.url(name, *rows), data, headers=headers)

    def test_a_button_on_the_table_is_answered_with_the_table_even_when_sent_twice(self, table):
        data = {"characters": table.tam.id, "rows": table.key("Items"), "once": "token"}
        for _ in range(2):
            reply = self.post_from(table, table.url("table:table"), "table:call", **data)
            assert reply["HX-Retarget"] == "body"
            assert words(reply).count("Roll for Tam") == 1
            assert soup(reply).select("#live")

    def test_the_same_button_elsewhere_is_not(self, table):
        data = {"characters": table.tam.id, "rows": table.key("Items")}
        reply = self.post_from(table, table.url("rolls:history"), "table:call", **data)
        assert reply.status_code == 204

    def test_it_carries_the_notice_of_who_was_left_out(self, xina):
        table = set_the_evening(xina)
        unlettered = table.character("<Ogg>", table.other)
        reply = self.post_from(
            table,
            table.url("table:table"),
            "rolls:offer_fact",
            table.fact,
            characters=[table.tam.id, unlettered.id],
            roll_now="on",
        )
        assert "<Ogg>" in soup(reply).select_one("hx-partial").text


def test_a_prepared_call_lists_the_party_in_the_order_of_the_grid(table):
    table.character("Élodie", table.seat("fifth"))
    page = page_of(table)
    everyone = {"characters": "everyone"}
    table.send(table.gm, page.select_one("#scene-checks form")["action"], everyone)
    page = page_of(table)
    assert texts(page, "#log .is-waiting b") == [
        head["aria-label"] for head in page.select("thead [aria-label][name]")
    ]


def test_the_feed_marks_whoever_was_fooled_as_the_scene_does(table, dice):
    dice(6, 1)
    said = {"question": "All is well.", "characters": table.tam.id, "roll_now": "on"}
    table.post(table.gm, "rolls:say", table.grue, **said)
    assert texts(
        page_of(table), "#log .line:has(.mark-falsehood) .line-result span:not([class])"
    ) == ["Fooled"]


def test_rolling_for_those_still_deciding_passes_over_someone_who_has_left_since(table):
    table.post(table.gm, "rolls:offer_fact", table.fact, characters=[table.tam.id, table.wren.id])
    table.post(table.gm, "table:playing", absent=table.wren.id)
    form = page_of(table).select_one(".still-deciding")
    deciding = [field["value"] for field in form.select("[name=characters]")]
    pressed = form.select_one("[name=roll_now]")["value"]
    table.send(table.gm, form["action"], {"characters": deciding, "roll_now": pressed})
    assert [roll.who for roll in Roll.objects.all()] == ["Tam"]
