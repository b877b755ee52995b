import pytest

from rolls.models import Roll, RollText
from rolls.models.search import search_rolls
from rolls.presenters.log import entries
from rolls.services.corrections import void_roll
from rolls.services.indexing import index_campaign
from rolls.services.other_rolls import roll_dice
from tests.cast import Table
from tests.helpers import soup
from tests.rolls.playing import roll
from tests.site.visiting import content_of

LABELS = [
    "Élodie’s letter",
    "Why was the ninth shaft sealed?",
    "O’Rourke",
    "第九の坑道",
    "100% sure",
]


def found(viewer, query):
    return [entry.about or entry.what for entry in entries(viewer, search_rolls(viewer, query))]


@pytest.fixture
def labelled(xina):
    for label in LABELS:
        roll_dice(xina.player, "d6", label)
    return xina


def test_case_accents_apostrophes_and_word_order_never_matter(labelled):
    queries = ["ELODIE", "sealed ninth", "O'Rourke", "坑道", "sure, 100%"]
    assert [found(labelled.other, query) for query in queries] == [[label] for label in LABELS]
    assert found(labelled.other, "ninth letter") == []


@pytest.mark.parametrize(
    ("label", "query"),
    [("東京Tower", "Tower"), ("東京Tower", "京tow"), ("กุญแจอยู่ใต้ประภาคาร", "ประภาคาร")],
)
def test_a_word_needs_no_space_before_it_in_a_script_that_has_none(labelled, label, query):
    roll_dice(labelled.player, "d6", label)
    assert found(labelled.other, query) == [label]


def test_the_syntax_of_a_search_engine_is_just_text(labelled):
    for query in ('"', "*", "%", "NOT", "a OR b", "words:x", "x:*", "\\", "'", "\x01", "z" * 999):
        assert found(labelled.gm, query) == []
    assert found(labelled.gm, labelled.campaign.id.hex) == []


def test_the_newest_come_first_and_other_campaigns_never(labelled):
    roll_dice(Table("gempunks").player, "d6", "Elsewhere")
    assert found(labelled.gm, "player") == LABELS[::-1]


def test_a_word_matches_only_where_the_viewer_may_read_it(xina, dice):
    wren = xina.character("Wren", xina.player)
    dice(*[1] * 12)
    for attribute, visibility in zip(("ST", "DX", "IQ"), ("open", "private", "blind"), strict=True):
        roll(xina, xina.player, wren, attribute, visibility=visibility)
    roll(xina, xina.gm, wren, "HT", visibility="gm")
    assert found(xina.gm, "critical wren") == ["HT", "IQ", "DX", "ST"]
    assert found(xina.player, "wren") == ["IQ", "DX", "ST"]
    assert found(xina.player, "critical wren") == ["DX", "ST"]
    assert found(xina.other, "wren") == ["ST"]


def test_the_reason_for_a_void_is_found_and_a_rebuilt_index_is_the_same(labelled):
    def stored():
        return list(RollText.objects.order_by("id").values_list("roll", "words", "outcome_words"))

    void_roll(labelled.gm, Roll.objects.last(), "Cocked die")
    kept_up = stored()
    assert found(labelled.other, "cocked letter") == LABELS[:1]
    index_campaign(labelled.campaign)
    assert stored() == kept_up
    assert found(labelled.other, "cocked") == LABELS[:1]


def test_a_search_pages_both_ways_and_exports(xina):
    for number in range(35):
        roll_dice(xina.gm, "d6", f"Arrow {number}")
        roll_dice(xina.gm, "d6", "Something else")

    def page(query):
        shown = soup(xina.client(xina.player).get(xina.url("rolls:history") + query))
        return [int(about.text.split()[1]) for about in shown.select(".entry-about")], shown

    newest, shown = page("?q=arrow")
    oldest, shown = page(shown.select_one("[rel=next]")["href"])
    assert newest + oldest == list(range(34, -1, -1))
    assert page(shown.select_one("[rel=prev]")["href"])[0] == newest
    exported = content_of(xina.get(xina.player, "rolls:export_history", q="arrow"))
    assert exported.count(b"Arrow") == len(exported.splitlines()) - 1 == 35
