import pytest
from bs4 import BeautifulSoup
from django.utils.html import format_html
from hypothesis import given
from hypothesis import strategies as st

from campaign.markdown import Extension, Span, parse, plain_text, render

TAGS = {"p", "br", "hr", "em", "strong", "s", "a", "h2", "h3", "ul", "ol", "li", "blockquote"}
TAGS |= {"code", "pre", "table", "thead", "tbody", "tr", "th", "td"}
TAGS |= {"aside", "div", "mark", "small", "span", "sup"}
ATTRIBUTES = {"href", "rel", "start", "class", "role", "aria-label"}
CLASSES = ("text-", "callout", "comment", "footnote", "missing-picture", "tick")
UNWELCOME = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<div hx-get='/' hx-trigger='load'>",
    "<iframe src='https://example.com'>",
    "![map](https://example.com/map.png)",
    "![map][ref]\n\n[ref]: //example.com/map.png",
    "[a](javascript:alert(1))",
    "[a](JaVa&#115;cript:alert(1))",
    "[a](data:text/html,x)",
    "[a](/accounts/logout/)",
    "<javascript:alert(1)>",
    '[a](https://example.com "\\" onmouseover=\\"alert(1)")',
    '```" onclick="alert(1)\nx\n```',
    "```notice\nx\n```",
    "<a href='javascript:alert(1)' data-target=x class=btn>a</a>",
    "<input data-box=7><blockquote data-quote=9>",
    "<svg><style><img src=x onerror=alert(1)>",
    '[[a" onclick="x|<b>]]',
    "![a %%b%%](c%%d.png)",
    "- [ ] <table><td>a",
    "{{note\n",
    "\n}}\n",
    "> [!tip] <i>a\n",
    "---\n- [ ] a\n> b\n---\n",
    "</div></blockquote></li></ul>",
    "| a |\n|:-:|\n| b |",
]


def assert_inert(text):
    for tag in BeautifulSoup(render(text), "html.parser").find_all():
        assert tag.name in TAGS
        assert tag.attrs.keys() <= ATTRIBUTES
        assert tag.get("href", "https://").lower().startswith(("https://", "http://", "mailto:"))
        assert all(name.startswith(CLASSES) for name in tag.get("class", ()))


@pytest.mark.parametrize("text", UNWELCOME)
def test_it_runs_nothing_and_loads_nothing(text):
    assert_inert(text)


@given(st.lists(st.sampled_from([*UNWELCOME, *'[]()<>!*`"\\\n ', "> ", "- "]), max_size=8))
def test_nor_does_any_mixture(pieces):
    assert_inert("".join(pieces))


def test_what_people_write_is_formatted_and_keeps_its_line_breaks():
    html = render("# Quay\n**Fog**,\n3 < 4")
    assert html == '<h2 data-level="1">Quay</h2><p><strong>Fog</strong>,<br>3 &lt; 4</p>'
    link = BeautifulSoup(render("[rules](https://example.com/a)"), "html.parser").a
    assert (link["href"], "noreferrer" in link["rel"]) == ("https://example.com/a", True)


def test_a_table_is_drawn_with_its_alignment():
    assert '<td class="text-end">6</td>' in render("| Roll |\n|--:|\n| 6 |")


@pytest.mark.parametrize(
    "text",
    [
        "|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "a\n" * 100,
        f"[a]: https://example.com/{'x' * 1000}\n\n" + "[a] " * 100,
    ],
    ids=["a table of padded rows", "a repeated address"],
)
def test_a_short_text_cannot_become_a_huge_page(text):
    assert len(render(text)) < 5 * len(text)


def page_of(text, *extensions, **options):
    return BeautifulSoup(render(text, *extensions, **options), "html.parser")


def test_an_obsidian_note_shows_none_of_its_marks():
    page = page_of(
        "> [!read-aloud]+ At the gate\n> Gulls wheel.\n\n> [!tip]\n> Go slowly.\n\n"
        "- [ ] The bell is cracked.\n- [x] Nobody drowned.\n\n"
        "The oil is ==under the stair==.[^oil] ^stair1\n\n[^oil]: It is whale oil. %%Or seal.%%"
    )
    assert page.select_one("blockquote .callout-title").text == "At the gate"
    assert page.select_one(".callout").text.split() == ["Tip", "Go", "slowly."]
    assert [box["aria-label"] for box in page.select(".tick-mark")] == ["Not ticked", "Ticked"]
    assert page.mark.text == "under the stair"
    assert page.select_one(".footnote").text == "1It is whale oil. Or seal."
    assert not set(page.text) & set("[]!=^%>+")


def test_homebrewery_and_typed_html_read_cleanly():
    text = (
        "{{descriptive\nThe hall is **cold**.\n}}\n\\page\n:\n"
        "{{note\nA {{pen,color:red trap}}.\n}}\n"
        '<div class="read-aloud" style="color: red">\nDear <name>, <b>run</b>.\n</div>\n\n'
        "<style>\np { color: red }\n\n</style>\n"
        "<table>\n  <tr><td>1</td>\n  <td>Rats</td></tr>\n</table>"
    )
    page = page_of(text)
    assert [quote.text.strip() for quote in page("blockquote")] == [
        "The hall is cold.",
        "Dear <name>, run.",
    ]
    assert page.aside.text == "A trap."
    assert plain_text(text).endswith("run.\n1\tRats")
    assert not page("br")


@pytest.mark.parametrize("depth", [10, 60])
def test_a_deep_list_hides_nothing(depth):
    items = "".join(f"{'  ' * level}- item{level}\n" for level in range(depth))
    words = plain_text(f"{items}\nThe end.").split()
    assert {f"item{level}" for level in range(depth)} | {"end."} <= set(words)


def test_quotations_nest_only_so_far_since_each_level_reads_the_text_again():
    page = page_of(f"{'>' * 19} Deep\n" + "down\n" * 100)
    assert len(page("blockquote")) == 3
    assert page.text.count("down") == 100
    assert ">" not in page.text


class Shouting(Extension):
    def spans(self, text):
        if (start := text.find("old mill")) >= 0:
            yield Span(start, start + 8, format_html("<u>{}</u>", "OLD MILL"))

    def link(self, link):
        return format_html("<u>{}: {}</u>", *link)

    def picture(self, picture):
        return format_html("<u>{}</u>", picture.words) if picture.source == "map.png" else None


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("An old mill & pond", "An <u>OLD MILL</u> &amp; pond"),
        ("**An old** mill.", "<strong>An <u>OLD MILL</u></strong>."),
        ("An old [[mill]].", "An <u>OLD MILL</u>."),
        ("[[Mill|the old mill]]", "<u>Mill: the old mill</u>"),
        ("[the mill](Old%20Mill.md)", "<u>Old Mill.md: the mill</u>"),
        ("![[map.png|250]]![[map.png|Dunes]]", "<u></u><u>Dunes</u>"),
    ],
)
def test_an_extension_draws_links_pictures_and_spans(text, html):
    assert render(text, Shouting()) == f"<p>{html}</p>"


def test_for_players_an_extension_learns_no_target_and_no_file_is_named():
    text = "[[Ghoul|The nurse]] and [[Ann]]. %%Both lie.%% ![wolf](map.png)![[wolf.png]]"
    assert render(text, Shouting(), for_players=True) == (
        "<p>The nurse and <u>Ann: Ann</u>. <u></u></p>"
    )


@pytest.mark.parametrize(
    "hidden",
    [
        '<span class="gm-only">a <span>slow</span> poison</span>',
        "<b hidden>a slow poison</b>",
        '\n\n<p class="secret">a slow poison</p>\n\n',
        '\n\n<div style="display:none">a slow poison</div>\n\n',
    ],
)
def test_hidden_html_is_drawn_apart_from_the_words_around_it(hidden):
    page = BeautifulSoup(render(f"<span>Tea</span> {hidden} and cake"), "html.parser")
    assert page.select_one(".comment, aside").extract().text.strip() == "a slow poison"
    assert page.get_text(" ").split() == ["Tea", "and", "cake"]


def test_tick_boxes_and_quotations_give_their_source_without_comments():
    document = parse(
        "%%\n> Cut.\n%%\n\n> *Fog* %%a lie%%\n> rolls in.\n\n- [x] It was\n  **Ann**. %%No.%%"
    )
    assert [quote.source for quote in document.quotes if quote.source] == ["*Fog* \nrolls in."]
    assert document.tick_boxes == [("It was **Ann**.", True)]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ('A trap. <div class="descriptive">Fog.</div> It bites.', "Fog."),
        ("<div class='read-aloud'>\n\n<p>Fog.</p>\n\n</div>\nIt bites.", "<p>Fog.</p>"),
        ("{{descriptive\nFog.\n}}\nIt bites.", "Fog."),
        ("> Fog.[^a]\n\n[^a]: It bites.", "Fog."),
        ("> Fog.^[It bites, says [[Ann]].]", "Fog."),
        ("> Fog.\n>\n> > [!warning] A trap\n> > It bites.", "Fog."),
        ("{{descriptive\nFog.\n<aside>\nIt bites.\n</aside>\n}}", "Fog."),
        ("> [!note]\n> It bites.\n> > Fog.", "Fog."),
        ("{{descriptive\nFog.\n\nIt bites.", ""),
        ("- {{descriptive\n  Fog.\n\nIt bites.\n}}", ""),
    ],
)
def test_a_box_to_read_aloud_takes_in_none_of_the_words_around_it(text, source):
    assert parse(text).quotes == [(source,)]
