import pytest

from rolls.services.knowledge.journal import tell
from story.presenters.search import search
from story.services import mysteries, scenes
from story.services.handouts import create_handout, show_handout
from story.services.notes import save_note
from tests.helpers import soup, words
from tests.rolls.playing import roll
from tests.story.preparing import fact


def found(viewer, query):
    return {group.kind: [hit.title for hit in group.hits] for group in search(viewer, query)}


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("elodie", "Élodie"),
        ("ÉLODIE", "Élodie"),
        ("O'Rourke", "Tom O’Rourke"),
        ("orourke tom", "Tom O’Rourke"),
        ("sealed ninth", "Why was the ninth shaft sealed?"),
        ("FLOODING shaft", "Why was the ninth shaft sealed?"),
    ],
)
def test_case_accents_apostrophes_and_order_do_not_matter(gempunks, query, title):
    for name in ("Élodie", "Tom O’Rourke"):
        gempunks.character(name)
    fact(gempunks, "Why was the ninth shaft sealed?", falsehood="Flooding, they say.")
    assert list(found(gempunks.gm, query).values()) == [[title]]


@pytest.mark.parametrize(
    ("text", "query"),
    [("שָׁלוֹם לכולם", "שלום"), ("المَدِينَة القديمة", "المدينة؟"), ("井戸の底に剣がある", "『井戸』。")],
)
def test_vowel_marks_and_the_punctuation_of_other_scripts_do_not_matter(xina, text, query):
    create_handout(xina.gm, "A letter", text)
    assert found(xina.gm, query) == {"handout": ["A letter"]}


def test_everyone_finds_a_session_by_its_title_or_recap(xina):
    session = xina.start_session()
    session.title, session.summary = "The drowned bell", "We rowed to Gull Point."
    session.save(update_fields=["title", "summary"])
    for viewer, query in ((xina.gm, "drowned"), (xina.player, "gull rowed")):
        assert found(viewer, query) == {"session": ["Session 1: The drowned bell"]}


def test_a_sheet_s_notes_are_found_by_those_who_may_read_it(xina):
    xina.character("Wren", xina.player, notes="Owes the ferryman.", gm_notes="Is a changeling.")
    assert found(xina.player, "ferryman") == {"sheet": ["Wren"]}
    assert found(xina.other, "ferryman") == found(xina.player, "changeling") == {}


@pytest.mark.parametrize("query", ["", "  ", "%", "_", "?!", "\0", '"'])
def test_a_query_with_no_words_finds_nothing(gempunks, query):
    gempunks.character("Grue")
    page = gempunks.get(gempunks.gm, "story:search", q=query)
    assert (page.status_code, page.context["groups"]) == (200, [])


def test_each_finds_only_what_they_may_know(gempunks):
    gm, player, other = gempunks.gm, gempunks.player, gempunks.other
    petra, quill = gempunks.character("Petra", player), gempunks.character("Quill", other)
    scenes.create_scene(gm, "Quay", "Eels.", scenes.create_adventure(gm, "Low Tide", "Eels."))
    mysteries.create_mystery(gm, "The eels did it", [fact(gempunks, "Who?", answer="Eels.")])
    gempunks.character("Monger", role="Sells eels")
    gempunks.character("Smuggler", hidden=True, role="Steals eels")
    gempunks.character("Clerk", gm_notes="Fears eels")
    create_handout(gm, "Unseen", "Eels.")
    show_handout(gm, create_handout(gm, "Price list", "Eels, a penny."), [petra])
    tell(gm, [quill], "The eels are watching.")
    save_note(other, quill, "Eels!")
    save_note(other, None, "Buy eels.")
    gempunks.post(other, "rolls:dice", notation="d6", label="Eels caught")
    gempunks.post(other, "rolls:dice", notation="d6", label="Eels hidden", visibility="private")

    counts = {kind: len(titles) for kind, titles in found(gm, "eels").items()}
    ones = dict.fromkeys(("scene", "adventure", "fact", "mystery"), 1)
    assert counts == {**ones, "page": 3, "handout": 2, "journal": 2, "note": 2, "roll": 2}
    theirs = found(player, "eels")
    assert len(theirs.pop("roll")) == 1
    assert theirs == {"page": ["Monger"], "journal": ["Price list"], "note": ["The party’s page"]}
    assert "Fears" not in words(gempunks.get(player, "story:search", q="clerk"))


def test_a_hit_quotes_the_sentence_that_matched_and_leads_to_its_page(xina):
    scene = scenes.create_scene(xina.gm, "Well", "It is dry. " * 50 + "Ask **Élodie** why. Go.")
    hit = soup(xina.get(xina.gm, "story:search", q="elodie")).select_one("#hits-scene a")
    assert (hit["href"], hit.mark.text) == (scene.get_absolute_url(), "Élodie")
    assert hit.text.split() == ["Well", "Ask", "Élodie", "why."]


def test_it_says_when_there_are_more_and_pages_through_them_all(xina):
    for number in range(35, 0, -1):
        xina.character(f"Guard {number}")
    xina.character("Abel", role="Captain of the guard")
    page, names = soup(xina.get(xina.gm, "story:search", q="guard")), []
    assert len(page.select("#hits-page li")) == 5
    while more := page.find("a", string=lambda text: "There are more" in (text or "")):
        page = soup(xina.client(xina.gm).get(xina.url("story:search") + more["href"]))
        names += [title.text.strip() for title in page.select("#hits-page .serif")]
    assert names == [*(f"Guard {number}" for number in range(1, 36)), "Abel"]


def test_rolls_are_paged_too(xina):
    wren = xina.character("Wren", xina.player, {"History": 12})
    for _ in range(3):
        roll(xina, xina.player, wren, "History")
    first, rest = (search(xina.player, "history", 2, ["roll"], skip)[0] for skip in (0, 2))
    assert [(len(group.hits), group.more) for group in (first, rest)] == [(2, True), (1, False)]


def test_people_are_listed_as_people_sort_names(xina):
    for name in ("Zed", "Guard 10", "Élodie", "Guard 2", "ash wolf"):
        xina.character(name)
    names = [card.name for card in xina.get(xina.player, "story:people").context["cards"]]
    assert names == ["ash wolf", "Élodie", "Guard 2", "Guard 10", "Zed"]


def test_the_search_page_lights_no_tab(gempunks):
    for who in (gempunks.gm, gempunks.player):
        assert not soup(gempunks.get(who, "story:search")).select("#tabs [aria-current]")
