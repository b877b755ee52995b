"""A text, parsed once into the pieces from which it is drawn for any viewer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from html.parser import HTMLParser
from typing import NamedTuple

from campaign.markdown.dialect import to_html
from campaign.markdown.elements import BLOCK_TAGS, Marks
from campaign.markdown.marks import WEB_ADDRESS
from campaign.markdown.secrecy import split


class Link(NamedTuple):
    """`[[target|words]]`, or `[words](target)`."""

    target: str
    words: str

    @property
    def is_external(self) -> bool:
        return bool(WEB_ADDRESS.match(self.target))


class Embed(NamedTuple):
    """`![[source]]`, `![words](source)` or an `img` tag."""

    source: str
    words: str


class TickBox(NamedTuple):
    """`- [ ] source`. The source is Markdown, without its comments."""

    source: str
    is_ticked: bool


class Quote(NamedTuple):
    """Text to read aloud. The source is Markdown, without its comments or its `>` marks."""

    source: str


class Tag(NamedTuple):
    name: str  # with a slash before it, if it closes
    html: str


@dataclass
class Run:
    """The words of one paragraph, heading, item or cell."""

    parts: list[str | Tag | Link | Embed] = field(default_factory=list)
    text: str = ""  # what a reader sees of the parts
    box: TickBox | None = None


@dataclass(frozen=True)
class Document:
    # A `Quote` stands after the last words of its quotation.
    pieces: list[Tag | Run | Quote]

    @property
    def runs(self) -> list[Run]:
        return [piece for piece in self.pieces if isinstance(piece, Run)]

    @property
    def links(self) -> list[Link]:
        """Those that name a page, and not a web address."""
        return [part for part in self._parts() if isinstance(part, Link) and not part.is_external]

    @property
    def pictures(self) -> list[Embed]:
        return [part for part in self._parts() if isinstance(part, Embed)]

    @property
    def tick_boxes(self) -> list[TickBox]:
        return [run.box for run in self.runs if run.box]

    @property
    def quotes(self) -> list[Quote]:
        return [piece for piece in self.pieces if isinstance(piece, Quote)]

    def _parts(self) -> Iterator[object]:
        return (part for run in self.runs for part in run.parts)


def parse(text: str, *, for_players: bool = False) -> Document:
    """The result is shared, so do not change it."""
    return _parse(text, for_players)


@lru_cache(maxsize=64)
def _parse(text: str, for_players: bool) -> Document:
    """Kept, because the Table shows the same notes again after every roll."""
    html, marks = to_html(split(text, to_draw=True).for_players if for_players else text)
    reader = _Reader(marks)
    reader.feed(html)
    reader.close()
    reader.end_run()
    return Document(reader.pieces)


def words_in(part: str | Tag | Link | Embed) -> str:
    if isinstance(part, Tag):
        return "\n" if part.name == "br" else ""
    return part if isinstance(part, str) else part.words if isinstance(part, Link) else ""


class _Reader(HTMLParser):
    def __init__(self, marks: Marks) -> None:
        super().__init__()
        self.marks = marks
        self.pieces: list[Tag | Run | Quote] = []
        self.run = Run()
        self.link: Link | None = None
        self.quotes: list[str | None] = []  # the numbers of those that are open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag == "a":
            self.link = Link(values.get("href") or values.get("data-target", ""), "")
        elif tag == "img":
            self.run.parts.append(Embed(values.get("data-source", ""), values.get("alt", "")))
        elif tag == "input":
            self.run.box = TickBox(*self.marks.tick_boxes[int(values["data-box"])])
        else:
            if tag == "blockquote":
                self.quotes.append(values.pop("data-quote", None))
            attributes = "".join(f' {name}="{escape(value)}"' for name, value in values.items())
            self._add(Tag(tag, f"<{tag}{attributes}>"))

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._end_link()
            return
        if tag == "blockquote" and (number := self.quotes.pop()) and not self.quotes:
            self.end_run()
            self.pieces.append(Quote(self.marks.source_of(int(number))))
        self._add(Tag(f"/{tag}", f"</{tag}>"))

    def handle_data(self, data: str) -> None:
        if self.link:
            self.link = self.link._replace(words=self.link.words + data)
        else:
            self.run.parts.append(data)

    def end_run(self) -> None:
        self._end_link()
        run, self.run = self.run, Run()
        run.text = "".join(map(words_in, run.parts))
        if run.text.strip() or run.box or any(isinstance(part, Embed) for part in run.parts):
            self.pieces.append(run)
        else:
            self.pieces += [
                part for part in run.parts if isinstance(part, Tag) and part.name != "br"
            ]

    def _end_link(self) -> None:
        if self.link and self.link.words:
            self.run.parts.append(self.link if self.link.target else self.link.words)
        self.link = None

    def _add(self, tag: Tag) -> None:
        if tag.name.lstrip("/") not in BLOCK_TAGS:
            self.run.parts.append(tag)
            return
        self.end_run()
        if tag.name == "/p" and self.pieces[-1:] == [Tag("p", "<p>")]:
            self.pieces.pop()  # typed HTML and comments leave empty paragraphs
        else:
            self.pieces.append(tag)
