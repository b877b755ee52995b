"""Draws a text as HTML that can run nothing and load nothing from elsewhere, or as plain words."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaign.markdown.document import Embed, Link, Quote, Run, Tag, TickBox, parse, words_in
from campaign.markdown.marks import WEB_ADDRESS


class Span(NamedTuple):
    """`html` is drawn in place of the words from `start` up to `end`."""

    start: int
    end: int
    html: SafeString


class Extension:
    """What a higher app adds to a text as it is drawn. Override any of these methods.

    The first extension that does not answer None draws a thing, and where two spans overlap the
    earlier extension's is kept.
    """

    def link(self, link: Link) -> SafeString | None:
        """Asked of a link that names a page. By default it is only its words."""
        return None

    def picture(self, picture: Embed) -> SafeString | None:
        """By default it is only named, since nothing may be loaded from elsewhere."""
        return None

    def spans(self, text: str) -> Iterable[Span]:
        """Given the plain words of each paragraph, heading, item or cell.

        A span may take in a link along with other words, but is dropped if it cuts into one.
        """
        return ()

    def tick_box(self, box: TickBox, words: SafeString) -> SafeString | None:
        """The whole line, given its words as drawn."""
        return None

    def after_quote(self, quote: Quote) -> SafeString | None:
        """What goes inside a quotation, after its last words."""
        return None


class _UnnamedPictures(Extension):
    """A picture's words are often its file's name, which can tell a secret."""

    def __init__(self, extensions: Sequence[Extension]) -> None:
        self.extensions = extensions

    def picture(self, picture: Embed) -> SafeString | None:
        if WEB_ADDRESS.match(picture.source):
            return None
        return _ask(self.extensions, "picture", Embed(picture.source, "")) or SafeString()


def render(text: str, *extensions: Extension, for_players: bool = False) -> SafeString:
    """`for_players` leaves out the GM's marked text, links' targets and files' names."""
    html = []
    if for_players:
        extensions = (_UnnamedPictures(extensions), *extensions)
    for piece in parse(text, for_players=for_players).pieces:
        if isinstance(piece, Tag):
            html.append(piece.html)
        elif isinstance(piece, Run):
            html.append(_run(piece, extensions))
        else:
            html.append(_ask(extensions, "after_quote", piece) or "")
    return mark_safe("".join(html))


def plain_text(text: str, *, for_players: bool = False, addresses: bool = False) -> str:
    """The words that a page shows, with no marks. With `addresses`, web links give theirs."""
    words: list[str] = []
    numbers: list[int | None] = []  # of the next item in each open list
    for piece in parse(text, for_players=for_players).pieces:
        if isinstance(piece, Run):
            line = "".join(_plain_part(part, addresses) for part in piece.parts).strip()
            box = ("☑ " if piece.box.is_ticked else "☐ ") if piece.box else ""
            words.append(f"{box}{line}\n")
        elif isinstance(piece, Tag):
            words.append(_plain_tag(piece, numbers))
    lines = "".join(words).replace("\n\t", "\t").replace("\t\n", "\n")
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def _plain_part(part: str | Tag | Link | Embed, addresses: bool) -> str:
    if isinstance(part, Embed) and WEB_ADDRESS.match(part.source):
        part = Link(part.source, part.words or part.source)
    if addresses and isinstance(part, Link) and part.is_external and part.target != part.words:
        return f"{part.words} ({part.target})"
    return words_in(part)


def _plain_tag(tag: Tag, numbers: list[int | None]) -> str:
    if tag.name in ("ul", "ol"):
        start = re.search(r"\d+", tag.html)
        numbers.append(None if tag.name == "ul" else int(start[0]) if start else 1)
    elif tag.name in ("/ul", "/ol"):
        numbers.pop()
        return "" if numbers else "\n"
    elif tag.name == "li" and numbers and (number := numbers[-1]) is not None:
        numbers[-1] = number + 1
        return f"{number}. "
    elif tag.html == "<li>":
        return "• "
    return {"/p": "\n", "/table": "\n", "/td": "\t", "/th": "\t", "/tr": "\n"}.get(tag.name, "")


def _ask(extensions: Sequence[Extension], method: str, *arguments: Any) -> SafeString | None:
    answers = (getattr(extension, method)(*arguments) for extension in extensions)
    return next((answer for answer in answers if answer is not None), None)


def _run(run: Run, extensions: Sequence[Extension]) -> str:
    words = mark_safe("".join(_parts(run, _spans(run, extensions), extensions)))
    if not run.box:
        return words
    label = "Ticked" if run.box.is_ticked else "Not ticked"
    return _ask(extensions, "tick_box", run.box, words) or format_html(
        '<span class="tick-mark{}" role="img" aria-label="{}"></span><span>{}</span>',
        " is-ticked" if run.box.is_ticked else "",
        label,
        words,
    )


def _spans(run: Run, extensions: Sequence[Extension]) -> list[Span]:
    """In order, with none that overlaps another or cuts into a link."""
    offered = [span for extension in extensions for span in extension.spans(run.text)]
    if not offered:
        return []
    links, inside_links, place = set(), set[int](), 0
    for part in run.parts:
        start, place = place, place + len(words_in(part))
        if isinstance(part, Link):
            links.add((start, place))
            inside_links.update(range(start + 1, place))
    kept: list[Span] = []
    for span in offered:
        index = bisect_left(kept, span)
        overlaps = any(
            other.start < span.end and span.start < other.end
            for other in kept[max(0, index - 1) : index + 1]
        )
        if not (overlaps or span[:2] in links or inside_links.intersection(span[:2])):
            kept.insert(index, span)
    return kept


def _parts(run: Run, spans: list[Span], extensions: Sequence[Extension]) -> Iterator[str]:
    """A span can begin in bold and end outside it, so every tag is kept and only words give way."""
    waiting, place, drawn_to = spans[::-1], 0, 0
    for part in run.parts:
        start, place = place, place + len(words_in(part))
        while waiting and waiting[-1].start < place:
            span = waiting.pop()
            yield escape(run.text[max(start, drawn_to) : span.start], quote=False)
            yield span.html
            drawn_to = span.end
        if isinstance(part, str):
            yield escape(run.text[max(start, drawn_to) : place], quote=False)
        elif isinstance(part, Embed):
            html = _ask(extensions, "picture", part)
            yield _named_picture(part) if html is None else html
        elif drawn_to <= start or start == place:
            yield part.html if isinstance(part, Tag) else _link(part, extensions)


def _link(link: Link, extensions: Sequence[Extension]) -> str:
    if link.is_external:
        return format_html('<a href="{}" rel="nofollow noopener noreferrer">{}</a>', *link)
    return _ask(extensions, "link", link) or escape(link.words)


def _named_picture(picture: Embed) -> str:
    if WEB_ADDRESS.match(picture.source):
        return _link(Link(picture.source, picture.words or "A picture"), ())
    name = picture.words or PurePosixPath(picture.source).name[:100]
    return format_html('<small class="missing-picture">{}</small>', name)
