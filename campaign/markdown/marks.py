"""The marks that both drawing a text and keeping its secrets must recognise."""

import re
from pathlib import PurePosixPath

# A comment that is never closed runs to the end, so a slip of the keyboard hides too much.
# Discord's `||spoiler||` is one too, where its bars cannot be a table's empty cells.
COMMENT = re.compile(
    r"%%(.*?)(?:%%|\Z)|<!--(.*?)(?:-->|\Z)"
    r"|(?<![\w|])\|\|(?=[^\s|])((?:[^|]|\|(?=[^\[\]|\n]*\]\]))+)\|\|"
    r"|(?<!\S)\|\| ([^|\n]+)\|\|(?![^|\n]*\|[ \t]*(?:\n|\Z))",
    re.DOTALL,
)
WIKI_LINK = re.compile(
    r"(?P<embed>!)?\[\[(?P<target>[^\[\]|\n]{1,300}?)(?:\\?\|(?P<words>[^\[\]\n]{0,300}))?\]\]"
)
# What parts a link's page from its heading. The sign in "Room #3" is part of the name.
HEADING_SIGN = re.compile(r"(?<! )#|#(?!\d)")
CALLOUT = re.compile(r"\[!(?P<kind>[^\[\]\n]{1,40})\][-+]?[ \t]*(?P<title>.*)")
INLINE_FOOTNOTE = re.compile(r"\^\[((?:[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\])+)\]")
# Google Docs puts each picture's bytes at the foot of the note, as `[image1]: <data:…>`.
INLINE_PICTURE = re.compile(r"^\[([\w-]{1,40})\]: *<?data:image/(\w+);base64,([\w+/=]+)>?$", re.M)
# Obsidian's `^id` of a paragraph, and Google Docs' `{#id}` of a heading.
BLOCK_ID = re.compile(r"(?<!\S)(?:\^[A-Za-z][\w-]{2,40}|\{#[^\s{}]{1,200}\})[ \t]*$", re.MULTILINE)
CELL_END = re.compile(r"(?<!\\)\|")
WEB_ADDRESS = re.compile("https?://|mailto:", re.IGNORECASE)


def words_inside(comment: re.Match[str]) -> str:
    return "".join(comment.groups(""))


def words_of(wiki_link: re.Match[str]) -> str:
    """What a reader sees of `[[Folder/Page#Heading|words]]`: the words, the heading or the page."""
    page, *headings = HEADING_SIGN.split(wiki_link["target"])
    heading = headings[-1] if headings and not headings[0].startswith("^") else ""
    name = PurePosixPath(page).name.removesuffix(".md")
    return (wiki_link["words"] or "").strip() or heading.strip() or name.strip()
