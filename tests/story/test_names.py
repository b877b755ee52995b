"""Names in prose become links, from what each viewer knows."""

import pytest
from bs4 import BeautifulSoup

from campaign.markdown import render
from story.presenters.links import PageLinks
from story.services.names import PageNames
from story.services.pages import NewPage, create_page, create_pages, edit_page, show_page
from story.services.scenes import create_scene

CAST = [
    NewPage("Mother Quince", "person", other_names=["The Ghoul Queen"]),
    *(NewPage(name, "person") for name in ("Odile Marsh", "Will", "Élodie O’Rourke", "山田")),
    *(NewPage(name, "person") for name in ("Ann Reed", "Bram Reed", "Guard", "Guard")),
    *(NewPage(name, "place") for name in ("Tar Lane", "The Anchor", "St. Ives", "Tar Lane Chapel")),
    NewPage("Widowbell", "thing"),
]


def links(viewer, text):
    """The words of each link, with the name of its page or else its address."""
    names = PageNames(viewer)
    html = render(text, PageLinks(names), for_players=not viewer.is_gm)
    by_id = {str(page.id): page.name for page in names.pages.values()}
    return [
        (link.text, by_id.get(link["href"].split("/")[-2], link["href"]))
        for link in BeautifulSoup(html, "html.parser").select("a")
    ]


EXPECTED = {
    "Mother Quince's shop is in *Tar Lane*.": ["Mother Quince", "Tar Lane"],
    "Ask Quince, or Odile. Your Mother knows.": ["Quince", "Odile"],
    "She met Mrs Marsh, and not Tom Marsh or Odile Black.": ["Marsh"],
    "Will he come? He will.": ["Will"],
    "he will drop the anchor by the tar lane": [],
    "At the Anchor they sell widowbell.": ["the Anchor", "widowbell"],
    "ELODIE O'ROURKE rode to St Ives": ["ELODIE O'ROURKE", "St Ives"],
    "It smelled of Tar. Lane after lane.": [],
    "They pray in Tar Lane Chapel.": ["Tar Lane Chapel"],
    "昨日山田さんに会った": ["山田"],
    "Reed spoke to the Guard, and to Bram.": ["Bram"],
    "Quince, Quince and Mother Quince": ["Quince"],
    "Quinces and Williams": [],
    "the Ghoul Queen": ["the Ghoul Queen"],
}


def test_a_name_links_by_itself_where_a_reader_would_take_it_for_that_name(xina):
    create_pages(xina.gm, CAST)
    assert {text: [words for words, _ in links(xina.gm, text)] for text in EXPECTED} == EXPECTED


@pytest.mark.parametrize(
    "link",
    [
        "[[tar lane|there]]",
        "[[Places/Tar Lane#The shop|there]]",
        "[there](Places/Tar%20Lane%200123456789abcdef0123456789abcdef.md)",
    ],
)
def test_a_link_is_read_as_other_tools_write_it(xina, link):
    create_page(xina.gm, "Tar Lane", "place")
    assert links(xina.gm, link) == [("there", "Tar Lane")]


def test_a_gm_s_link_can_lead_to_a_scene_and_one_to_nothing_offers_to_make_the_page(xina):
    scene = create_scene(xina.gm, "The lighthouse")
    assert links(xina.gm, "[[the Lighthouse]], [[Gull & Co]]") == [
        ("the Lighthouse", scene.get_absolute_url()),
        ("Gull & Co", xina.url("story:new_page") + "?name=Gull+%26+Co"),
    ]
    assert links(xina.player, "[[the Lighthouse]], [[Gull & Co]]") == []


def test_a_player_s_links_come_only_from_words_and_names_that_they_know(xina):
    wren = xina.character("Wren", xina.player)
    nurse, queen, _ = create_pages(
        xina.gm,
        [
            NewPage("Sister Amity", "person", other_names=["The Pale Lady"]),
            NewPage("Ghoul Queen", "person"),
            NewPage("The Crypt", "place"),
        ],
    )
    show_page(xina.gm, nurse, [wren])
    show_page(xina.gm, queen)
    text = "[[Ghoul Queen|the kind nurse]], the Pale Lady, [[The Crypt]] and Amity"
    assert links(xina.player, text) == [("Amity", "Sister Amity")]
    assert links(xina.other, text) == []


def test_renaming_breaks_no_link_and_tells_no_name_that_a_player_had_not_heard(xina):
    wren, tam = xina.character("Wren", xina.player), xina.character("Tam", xina.other)
    page = create_page(xina.gm, "Ghoul Queen", "person")
    edit_page(xina.gm, page, name="The Stranger")
    show_page(xina.gm, page, [wren])
    edit_page(xina.gm, page, name="Amity")
    show_page(xina.gm, page, [tam])

    def linked(viewer):
        return [words for words, _ in links(viewer, "[[Ghoul Queen]], [[The Stranger]], [[Amity]]")]

    assert linked(xina.gm) == ["Ghoul Queen", "The Stranger", "Amity"]
    assert linked(xina.player) == ["The Stranger", "Amity"]
    assert linked(xina.other) == ["Amity"]
