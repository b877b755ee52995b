import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from campaign.templatetags.markdown import markdown

TAGS = {"p", "br", "hr", "em", "strong", "s", "a", "h2", "h3", "ul", "ol", "li", "blockquote"}
TAGS |= {"code", "pre", "table", "thead", "tbody", "tr", "th", "td"}
ATTRIBUTES = {"href", "rel", "title", "start", "class"}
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
    "| a |\n|:-:|\n| b |",
]


def assert_inert(text):
    for tag in BeautifulSoup(markdown(text), "html.parser").find_all():
        assert tag.name in TAGS
        assert tag.attrs.keys() <= ATTRIBUTES
        assert tag.get("href", "https://").lower().startswith(("https://", "http://", "mailto:"))
        assert all(name.startswith(("language-", "text-")) for name in tag.get("class", ()))


@pytest.mark.parametrize("text", UNWELCOME)
def test_it_runs_nothing_and_loads_nothing(text):
    assert_inert(text)


@given(st.lists(st.sampled_from([*UNWELCOME, *'[]()<>!*`"\\\n ', "> ", "- "]), max_size=8))
def test_nor_does_any_mixture(pieces):
    assert_inert("".join(pieces))


def test_what_people_write_is_formatted_and_keeps_its_line_breaks():
    assert markdown("# Quay\n**Fog**,\n3 < 4") == (
        "<h2>Quay</h2>\n<p><strong>Fog</strong>,<br />\n3 &lt; 4</p>\n"
    )
    link = BeautifulSoup(markdown("[rules](https://example.com/a)"), "html.parser").a
    assert (link["href"], "noreferrer" in link["rel"]) == ("https://example.com/a", True)


def test_a_table_is_drawn_with_its_alignment():
    assert '<td class="text-end">6</td>' in markdown("| Roll |\n|--:|\n| 6 |")


@pytest.mark.parametrize(
    "text",
    [
        "|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "a\n" * 100,
        f"[a]: https://example.com/{'x' * 1000}\n\n" + "[a] " * 100,
    ],
    ids=["a table of padded rows", "a repeated address"],
)
def test_a_short_text_cannot_become_a_huge_page(text):
    assert len(markdown(text)) < 5 * len(text)
