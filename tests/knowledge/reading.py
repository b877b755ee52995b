"""What the tests of knowledge read off the GM's pages."""

from tests.helpers import soup

TEXTS = {band: f"The {band}." for band in ("answer", "clue", "lead", "falsehood")}


def marks(table):
    """The grid's cells in words, such as "Quill: Answer"."""
    return [mark["title"] for mark in soup(table.get(table.gm, "rolls:facts")).select("td .mark")]


def listed(table, **query):
    return [
        link.text for link in soup(table.get(table.gm, "rolls:facts", **query)).select("tbody th a")
    ]
