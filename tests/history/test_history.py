from datetime import UTC, datetime

import pytest

from rolls.models import Roll
from story.services.pages import show_page
from tests.helpers import soup, words
from tests.rolls.playing import last_roll, roll
from tests.site.visiting import content_of
from tests.transfer.bringing import rows_of


@pytest.fixture
def evening(xina, dice):
    wren = xina.character("Wren", xina.player, {"Filch": 12})
    odo = xina.character("Odo", xina.other, {"Filch": 12})
    dice(*[6] * 3, *[1] * 3, *[4] * 3, *[1] * 3, 2)
    roll(xina, xina.player, wren, "Filch")
    Roll.objects.update(created_at=datetime(2026, 3, 1, 23, 30, tzinfo=UTC))
    xina.session, xina.wren = xina.start_session(), wren
    roll(xina, xina.player, wren, "DX", visibility="private")
    roll(xina, xina.other, odo, "Filch")
    xina.post(xina.gm, "rolls:void", last_roll(), reason="Ångström's rule")
    roll(xina, xina.player, wren, "IQ", visibility="blind")
    xina.post(xina.other, "rolls:dice", notation="d4", label="=Rations")
    return xina


def titles(page):
    lines = soup(page).select(".line-title")
    return [f"{line.b.text} {line.b.next_sibling.strip()}" for line in lines]


def test_each_filter_and_their_combinations(evening):
    def found(**query):
        return titles(evening.get(evening.gm, "rolls:history", **query))

    filch, session = evening.key("Filch"), evening.session.id
    assert found(session=session) == ["other 1d4", "Wren IQ", "Odo Filch", "Wren DX"]
    assert found(character=evening.wren.id) == ["Wren IQ", "Wren DX", "Wren Filch"]
    assert found(player=evening.other.id) == ["other 1d4", "Odo Filch"]
    assert found(skill=filch) == ["Odo Filch", "Wren Filch"]
    assert found(outcome="Critical success") == ["Wren IQ", "Wren DX"]
    assert found(outcome="failure") == found(until="2026-03-01") == ["Wren Filch"]
    assert found(outcome="void") == found(q="ångström") == ["Odo Filch"]
    assert found(kind="dice") == found(q="RATIONS") == ["other 1d4"]
    assert found(visibility="private") == ["Wren DX"]
    assert found(skill=filch, session=session, outcome="success") == ["Odo Filch"]


def test_revealed_rolls_include_those_revealed_only_to_some(evening, dice):
    evening.post(evening.gm, "rolls:reveal", Roll.objects.get(what="IQ"))
    quince = evening.character("Quince", None, {"Filch": 12}, hidden=True)
    show_page(evening.gm, quince.page, [evening.wren])
    dice(2, 2, 2)
    roll(evening, evening.gm, quince, "Filch", visibility="gm")
    evening.post(evening.gm, "rolls:reveal", last_roll())

    def revealed_to(viewer):
        return titles(evening.get(viewer, "rolls:history", visibility="revealed"))

    assert revealed_to(evening.player) == ["Quince Filch", "Wren IQ"]
    assert revealed_to(evening.other) == ["Wren IQ"]


def test_a_player_cannot_filter_their_way_to_a_blind_result(evening):
    for query in ({"outcome": "critical"}, {"q": "Critical success"}):
        listed = titles(evening.get(evening.player, "rolls:history", **query))
        assert "Wren DX" in listed
        assert "Wren IQ" not in listed


def test_days_and_times_are_the_viewer_s_own(evening):
    evening.client(evening.gm).cookies["zone"] = "Asia%2FTokyo"
    page = evening.get(evening.gm, "rolls:history", since="2026-03-02", until="2026-03-02")
    assert "Monday 2 March 2026 Wren Filch" in words(page)
    assert soup(page).select_one(".line time").text == "08:30"


def test_a_filter_that_makes_no_sense_is_explained(evening):
    page = evening.get(evening.gm, "rolls:history", since="2026-05-02", until="2026-05-01")
    assert "Swap the dates" in words(page)


def test_paging_misses_and_repeats_nothing_even_among_rolls_of_one_moment(xina):
    xina.post(xina.gm, "rolls:dice", notation="d6")
    first = {name: value for name, value in Roll.objects.values().get().items() if name != "id"}
    Roll.objects.bulk_create(Roll(**first) for _ in range(79))

    def walk(query, direction):
        while query is not None:
            page = soup(xina.client(xina.player).get(xina.url("rolls:history") + query))
            yield [entry["id"] for entry in page.select(".line")]
            query = (page.select_one(f"[rel={direction}]") or {}).get("href")

    older, newer = list(walk("", "next")), list(walk("?oldest=1", "prev"))
    assert [len(page) for page in older] == [30, 30, 20]
    every = [entry for page in older for entry in page]
    assert len(set(every)) == 80
    assert every == [entry for page in newer[::-1] for entry in page]


def test_the_export_is_filtered_streamed_and_holds_only_what_the_viewer_may_see(evening):
    def exported(who, **query):
        response = evening.get(who, "rolls:export_history", **query)
        assert response.streaming
        return [(r["what"], r["dice"], r["about"]) for r in rows_of(content_of(response))]

    own = exported(evening.player, character=evening.wren.id)
    assert own == [("Filch", "6 6 6", ""), ("DX", "1 1 1", ""), ("IQ", "", "")]
    assert exported(evening.other)[1:] == [("Filch", "4 4 4", ""), ("1d4", "2", "'=Rations")]


def test_a_recap_counts_what_its_viewer_may_know_and_lists_the_awards(evening):
    evening.post(
        evening.gm, "characters:end_session", evening.session, points=3, recipients=evening.wren.id
    )
    gm, player, other = (
        evening.get(who, "rolls:recap", evening.session).context
        for who in (evening.gm, evening.player, evening.other)
    )
    assert [tuple(recap["counts"]) for recap in (gm, player, other)] == [(3, 2), (3, 1), (1, 0)]
    assert [(award.who, award.points) for award in player["awards"]] == [("Wren", 3)]
    assert other["awards"] == []
