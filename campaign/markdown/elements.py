"""The few HTML elements that a text is made of, and how typed HTML becomes them.

Whatever a higher app may want to draw is an element with a `data-` attribute, which `document.py`
reads. Nobody can type one: of a typed tag, only the name is kept.
"""

import re
from dataclasses import dataclass, field
from html import escape, unescape

import nh3

from campaign.markdown.marks import INLINE_FOOTNOTE, WEB_ADDRESS
from campaign.markdown.secrecy import FOOTNOTE, HTML_TAG, PRIVATE_NAME, is_hidden

INLINE_TAGS = {"a", "br", "code", "em", "img", "input", "mark", "s", "small", "strong"}
INLINE_TAGS |= {"sub", "sup", "u"}
BLOCK_TAGS = {"aside", "blockquote", "div", "h2", "h3", "hr", "li", "ol", "p", "pre", "ul"}
BLOCK_TAGS |= {"table", "thead", "tbody", "tr", "th", "td", "caption"}
# The page has its own title, so the writer's headings go beneath it.
SAME_AS = {"h1": "h2", "h3": "h2", "h4": "h3", "h5": "h3", "h6": "h3", "summary": "h3"}
SAME_AS |= {"b": "strong", "i": "em", "cite": "em", "del": "s", "strike": "s", "kbd": "code"}
SAME_AS |= dict.fromkeys(["article", "center", "details", "dd", "dl", "dt", "figure"], "div")
SAME_AS |= dict.fromkeys(["figcaption", "footer", "header", "main", "nav", "section"], "div")
# Any other word in angle brackets is taken for the writer's own, as in "Dear <name>".
DROPPED_TAGS = {"abbr", "audio", "big", "body", "button", "col", "colgroup", "embed", "font"}
DROPPED_TAGS |= {"form", "head", "html", "iframe", "input", "ins", "label", "link", "meta"}
DROPPED_TAGS |= {"object", "path", "picture", "script", "source", "span", "style", "svg"}
DROPPED_TAGS |= {"tfoot", "video", "wbr"}
ATTRIBUTES = {
    "*": {"class"},
    "a": {"href", "data-target"},
    "blockquote": {"data-quote"},
    "h2": {"data-level"},
    "h3": {"data-level"},
    "img": {"data-source", "alt"},
    "input": {"data-box"},
    "ol": {"start"},
    "td": {"colspan"},
    "th": {"colspan"},
}
READ_ALOUD = re.compile(r"read.?(?:aloud|out)|descripti|boxed|quote|narrat|flavou?r", re.I)
TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z\d-]*)")

cleaner = nh3.Cleaner(
    tags=INLINE_TAGS | BLOCK_TAGS,
    attributes=ATTRIBUTES,
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)


@dataclass
class Enclosure:
    """A quotation, a Homebrewery block or a `div`. It ends before the line `end`."""

    tag: str
    start: int
    end: int = 0
    level: int = 0  # how many lists and quotations it is inside
    typed_tag: str = ""


@dataclass
class Marks:
    """What a parse finds besides the HTML. An element's `data-` number is its place here."""

    # With the comments taken out, since these lines may be read to players.
    lines: list[str]
    tick_boxes: list[tuple[str, bool]] = field(default_factory=list)  # words, and whether ticked
    quotes: list[Enclosure] = field(default_factory=list)
    asides: list[Enclosure] = field(default_factory=list)
    open_boxes: list[Enclosure] = field(default_factory=list)
    open_spans: list[str] = field(default_factory=list)  # what closes each
    quote_depth: int = 0

    def add_quote(self, quote: Enclosure) -> int:
        self.quotes.append(quote)
        return len(self.quotes) - 1

    def source_of(self, number: int) -> str:
        """It is empty if the quotation's end is unclear, as it might then hold the GM's words."""
        quote = self.quotes[number]
        lines = self.lines[quote.start : quote.end]
        for aside in self._asides_in(quote):
            first, end = aside.start - quote.start, (aside.end or quote.end) - quote.start
            lines[first:end] = [""] * len(lines[first:end])
        text = "\n".join(re.sub(r"^[ \t]*(?:[-*+] +)?(?:> ?)+", "", line) for line in lines)
        if quote.typed_tag:
            inside = text.partition(quote.typed_tag)[2]
            text = inside[: max(0, inside.rfind(f"</{quote.typed_tag[1:4]}"))]
        text = INLINE_FOOTNOTE.sub("", text)
        # A footnote that stands outside the quotation is not read out, so its mark goes too.
        own = {label for label, colon in FOOTNOTE.findall(text) if colon}
        return FOOTNOTE.sub(lambda mark: mark[0] if mark[1] in own else "", text).strip()

    def _asides_in(self, quote: Enclosure) -> list[Enclosure]:
        return [aside for aside in self.asides if quote.start <= aside.start < quote.end]

    def open_box(self, kind: str, line: int, level: int, typed_tag: str = "") -> str:
        if READ_ALOUD.search(kind) and not PRIVATE_NAME.search(kind):
            self.open_boxes.append(Enclosure("blockquote", line, level=level, typed_tag=typed_tag))
            return f'<blockquote data-quote="{self.add_quote(self.open_boxes[-1])}">'
        is_aside = re.search(r"note|monster|sidebar|tip|warning", kind) or PRIVATE_NAME.search(kind)
        self.open_boxes.append(Enclosure("aside" if is_aside else "div", line))
        if is_aside:
            self.asides.append(self.open_boxes[-1])
        return '<aside class="callout">' if is_aside else "<div>"

    def close_box(self, line: int, level: int) -> str:
        if not self.open_boxes:
            return ""
        box = self.open_boxes.pop()
        box.end = line if level == box.level else 0
        return f"</{box.tag}>"

    def open_span(self, hides: bool) -> str:
        self.open_spans.append("</small>" if hides else "")
        return "<small class=comment>" if hides else ""

    def close_span(self) -> str:
        return self.open_spans.pop() if self.open_spans else ""


def name_of(typed_tag: str) -> str:
    name = tag[2].lower() if (tag := TAG.match(typed_tag)) else ""
    return SAME_AS.get(name, name)


def element_for(typed_tag: str, marks: Marks, line: int, level: int) -> str:
    """Keeps what a typed tag means, and none of its attributes.

    What it hides is drawn as an aside or a comment, which keeps those words out of a selection.
    """
    name, closes = name_of(typed_tag), typed_tag.startswith("</")
    hides = bool((tag := HTML_TAG.match(typed_tag)) and is_hidden(tag))
    if name in ("div", "aside", "blockquote"):
        if closes:
            return marks.close_box(line + 1, level)
        kind = f"{name} {_attribute(typed_tag, 'class')}".replace("aside", "note")
        return marks.open_box(f"{kind} note" if hides else kind, line, level, typed_tag)
    if name in ("span", "font"):
        return marks.close_span() if closes else marks.open_span(hides)
    if name == "img":
        return picture(_attribute(typed_tag, "src"), _attribute(typed_tag, "alt"))
    if name == "a" and not closes:
        return link(_attribute(typed_tag, "href"))
    if name in DROPPED_TAGS:
        return ""
    if name not in BLOCK_TAGS | INLINE_TAGS:
        return escape(typed_tag)
    if hides:
        return f"<{name} class=comment>"
    if (span := _attribute(typed_tag, "colspan")).isdecimal():
        return f"<{name} colspan={span}>"
    return f"</{name}>" if closes else f"<{name}>"


def link(address: str) -> str:
    """Anything but a web address is the name of a note, as Notion and Obsidian export links."""
    attribute = "href" if WEB_ADDRESS.match(address) else "data-target"
    return f'<a {attribute}="{escape(address)}">'


def picture(source: str, words: str) -> str:
    words = re.sub(r"(?:^|\|)\d+(?:x\d+)?$", "", words)  # Obsidian's size
    return f'<img data-source="{escape(source)}" alt="{escape(words)}">'


def _attribute(tag: str, name: str) -> str:
    value = re.search(rf"""\s{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", tag, re.I)
    return unescape("".join(value.groups(""))) if value else ""
