"""The one Markdown pipeline, for forms, imports, pages, search and Discord.

`split` parts what players may read from what the GM has marked as their own. `render`,
`plain_text` and `parse` take a whole text or, with `for_players=True`, only the players' part.
A higher app adds its links, pictures and buttons with an `Extension`.
"""

from campaign.markdown.document import Document, Embed, Link, Quote, TickBox, parse
from campaign.markdown.rendering import Extension, Span, plain_text, render
from campaign.markdown.secrecy import Split, for_players, marked_lines, split, split_links

__all__ = [
    "Document",
    "Embed",
    "Extension",
    "Link",
    "Quote",
    "Span",
    "Split",
    "TickBox",
    "for_players",
    "marked_lines",
    "parse",
    "plain_text",
    "render",
    "split",
    "split_links",
]
